package io.github.bartj.solve;

import io.github.bartj.array.ComplexArray;
import io.github.bartj.internal.Divergence;
import io.github.bartj.internal.memory.Ledger;
import io.github.bartj.internal.memory.Workspace;
import io.github.bartj.internal.parallel.Cancellation;
import java.util.function.Consumer;

/** One run of a solver, which the caller steps through. Closing it frees its working memory. */
public final class Iterations implements Progress, AutoCloseable {
  private final Method method;
  private final int limit;
  private final double tolerance;
  private final Consumer<Progress> listener;
  private final double reference;
  private final Workspace workspace;
  private int done;
  private double residual = 1;
  private volatile boolean stopped;

  Iterations(Solver<?> options, Method method, double reference, Workspace workspace) {
    this.method = method;
    this.limit = options.iterations;
    this.tolerance = options.tolerance;
    this.listener = options.listener;
    this.reference = reference > 0 ? reference : 1;
    this.workspace = workspace;
  }

  /** Does one iteration and returns true, or returns false because the run is over. */
  public boolean step() {
    workspace.checkOpen();
    if (stopped || done == Ledger.rounds(limit) || method.isExhausted()) {
      return false;
    }
    Cancellation.check("the solver");
    try (var _ = Ledger.phase("iterations", Iterations.class)) {
      residual = method.advance() / reference;
    }
    done++;
    if (Ledger.skipsWork()) {
      return true;
    }
    if (!Double.isFinite(residual)) {
      throw new Divergence(
          "the solver diverged at iteration "
              + done
              + ": its step is too large for this operator, or the operator is not finite");
    }
    if (tolerance > 0 && residual <= tolerance) {
      stopped = true;
    }
    listener.accept(this);
    return true;
  }

  /**
   * Returns the result so far. Its estimate outlives this run, and further steps may change it.
   *
   * @throws ArithmeticException if the run has diverged
   */
  public Solution solution() {
    if (done > 0) {
      method.requireStable();
    }
    return new Solution(estimate().share(), done, residual);
  }

  @Override
  public int iteration() {
    return done;
  }

  @Override
  public int iterations() {
    return limit;
  }

  @Override
  public double residual() {
    return residual;
  }

  @Override
  public double reference() {
    return reference;
  }

  @Override
  public double fraction() {
    return Math.min(1, Math.max((double) done / limit, method.spentFraction()));
  }

  @Override
  public ComplexArray estimate() {
    return method.estimate();
  }

  @Override
  public void stop() {
    stopped = true;
  }

  @Override
  public void close() {
    workspace.close();
  }
}
