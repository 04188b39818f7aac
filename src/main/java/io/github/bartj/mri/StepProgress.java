package io.github.bartj.mri;

import io.github.bartj.array.ComplexArray;
import io.github.bartj.internal.parallel.Cancellation;
import io.github.bartj.newton.Inversion;
import io.github.bartj.solve.Progress;
import java.util.function.Consumer;

/** A Gauss-Newton step, as a user's listener sees it. */
final class StepProgress implements Progress {
  private final Inversion.Step step;
  private final int iterations;
  private volatile boolean stopped;

  private StepProgress(Inversion.Step step, int iterations) {
    this.step = step;
    this.iterations = iterations;
  }

  /** Tells the listener, and returns whether to go on. */
  static boolean report(Inversion.Step step, int iterations, Consumer<Progress> listener) {
    StepProgress progress = new StepProgress(step, iterations);
    Cancellation.report("the solver", _ -> listener.accept(progress), 0);
    return !progress.stopped;
  }

  @Override
  public int iteration() {
    return step.done();
  }

  @Override
  public int iterations() {
    return iterations;
  }

  @Override
  public double residual() {
    return step.residual();
  }

  @Override
  public ComplexArray estimate() {
    return step.x();
  }

  @Override
  public void stop() {
    stopped = true;
  }
}
