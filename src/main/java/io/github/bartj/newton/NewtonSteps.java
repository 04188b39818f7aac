package io.github.bartj.newton;

import io.github.bartj.array.ArrayMath;
import io.github.bartj.array.ComplexArray;
import io.github.bartj.internal.memory.Workspace;
import org.jspecify.annotations.Nullable;

/** The iteratively regularised Gauss-Newton method. */
public final class NewtonSteps {
  private final Linearisation problem;
  private final InnerSolver inner;
  private final Schedule schedule;
  private final ComplexArray estimate;
  private final ComplexArray descent;
  private final ComplexArray offset;
  private final @Nullable ComplexArray reference;
  private double alpha;
  private int done;
  private int innerIterations;

  /**
   * Begins at the estimate, which it changes only at the end of each step.
   *
   * @param reference x₀, towards which the penalty pulls; absent for zero
   */
  public NewtonSteps(
      Linearisation problem,
      InnerSolver inner,
      Schedule schedule,
      ComplexArray estimate,
      @Nullable ComplexArray reference,
      Workspace owner) {
    this.problem = problem;
    this.inner = inner;
    this.schedule = schedule;
    this.estimate = estimate;
    descent = owner.own(estimate.like(estimate.shape()));
    offset = owner.own(estimate.like(estimate.shape()));
    this.reference = reference;
    alpha = schedule.first();
  }

  /** Takes a step. Returns the norm of the residual before it, or NaN if the step diverged. */
  public double advance() {
    double residual = problem.moveTo(estimate, descent);
    addReference(offset, estimate, -1);
    innerIterations = inner.solve(done++, alpha, offset, descent);
    addReference(estimate, offset, 1);
    alpha = schedule.after(alpha);
    return innerIterations < 0 ? Double.NaN : residual;
  }

  /** Begins the course of α anew, from the present estimate. */
  void restart() {
    alpha = schedule.first();
    done = 0;
  }

  int innerIterations() {
    return innerIterations;
  }

  private void addReference(ComplexArray out, ComplexArray in, double sign) {
    if (reference == null) {
      out.copyFrom(in);
    } else {
      ArrayMath.combine(out, 1, in, sign, reference);
    }
  }
}
