package io.github.bartj.newton;

import io.github.bartj.array.ComplexArray;
import io.github.bartj.internal.kernel.Sweep;
import io.github.bartj.internal.parallel.Cancellation;

/** The steps of conjugate gradients for M x = b, which every solver with a linear system shares. */
public final class ConjugateDirections {
  /** Below this fraction of the right side, a residual may be nothing but rounding error. */
  private static final double ROUNDING = 2e-6;

  /** Below this fraction of it, a step cannot change the estimate. */
  private static final double NEGLIGIBLE = 1e-12;

  private final Sweep sweep;
  private final ComplexArray estimate;
  private final ComplexArray residual;
  private final ComplexArray direction;
  private final ComplexArray product;
  private final Runnable system;
  private double rightSideNorm;
  private double squaredResidual;
  private boolean exhausted;

  /**
   * Takes arrays that the caller owns.
   *
   * @param residual b - M estimate, which the steps keep up to date
   * @param system sets product = M direction, and may leave steps waiting in the sweep
   */
  public ConjugateDirections(
      Sweep sweep,
      ComplexArray estimate,
      ComplexArray residual,
      ComplexArray direction,
      ComplexArray product,
      Runnable system) {
    this.sweep = sweep;
    this.estimate = estimate;
    this.residual = residual;
    this.direction = direction;
    this.product = product;
    this.system = system;
  }

  /** Turns a residual that holds b into that of an estimate that is not zero. */
  public void subtractEstimate() {
    sweep.set(direction, 1, estimate).flush();
    system.run();
    sweep.add(residual, -1, product).flush();
  }

  /** Forgets the earlier directions, and returns the norm of the residual. */
  public double restart(double normOfRightSide) {
    rightSideNorm = normOfRightSide;
    squaredResidual = sweep.set(direction, 1, residual).dot(residual, residual);
    exhausted = squaredResidual == 0;
    return residualNorm();
  }

  /** Steps until the residual is this small, but at least once; returns the number of steps. */
  public int solve(int mostSteps, double smallEnough) {
    int steps = 0;
    while (steps < mostSteps && !exhausted) {
      Cancellation.check("the solver");
      steps++;
      if (!(step() > smallEnough)) {
        break;
      }
    }
    return steps;
  }

  /** Returns the norm of the new residual. */
  public double step() {
    system.run();
    double curvature = sweep.dot(direction, product);
    if (curvature <= 0) {
      exhausted = true; // Only rounding error is left.
      return residualNorm();
    }
    double previous = squaredResidual;
    double length = previous / curvature;
    double next = sweep.add(residual, -length, product).dot(residual, residual);
    if (next > previous && residualNorm() <= ROUNDING * rightSideNorm) {
      // The direction is rounding error that a singular M cannot remove, and the step would amplify
      // it.
      sweep.add(residual, length, product).flush();
      exhausted = true;
      return residualNorm();
    }
    squaredResidual = next;
    exhausted = residualNorm() <= NEGLIGIBLE * rightSideNorm;
    sweep.add(estimate, length, direction);
    sweep.set(direction, squaredResidual / previous, direction).add(direction, 1, residual).flush();
    return residualNorm();
  }

  public double residualNorm() {
    return Math.sqrt(squaredResidual);
  }

  public boolean isExhausted() {
    return exhausted;
  }
}
