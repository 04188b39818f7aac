package io.github.bartj.solve;

import io.github.bartj.array.ComplexArray;
import io.github.bartj.internal.kernel.Sweep;
import io.github.bartj.internal.memory.Workspace;
import io.github.bartj.internal.provider.Kernels;
import io.github.bartj.prior.Prior;
import io.github.bartj.prior.Proximal;

/** One run of {@link Ist}, or with momentum of {@link Fista}. */
final class ProximalGradient implements Method {
  /** A gradient this many times the data's and the first one comes from a step too large. */
  private static final double RUNAWAY = 1e3;

  private final SteppedSolver<?> solver;
  private final boolean accelerated;
  private final Sweep sweep;
  private final ComplexArray target;
  private final ComplexArray gradient;
  private final Proximal proximal;
  private final double size;
  private ComplexArray estimate;
  private ComplexArray previous;
  private double momentum = 1;
  private double mostSquares = Double.NaN;

  ProximalGradient(
      SteppedSolver<?> solver,
      Prior prior,
      boolean accelerated,
      ComplexArray target,
      Workspace owner) {
    this.solver = solver;
    this.accelerated = accelerated;
    this.target = target;
    proximal = owner.own(prior.plan(target));
    sweep = owner.own(Kernels.sweep(target));
    gradient = owner.own(target.like(target.shape()));
    size = solver.stepFor(solver.operator::applyNormal, gradient);
    estimate = solver.initialise(owner.own(target.like(target.shape())));
    // As in BART, so that the same iteration gets the same random shift.
    proximal.apply(estimate, estimate, size);
    previous = accelerated ? owner.own(estimate.copy()) : estimate;
  }

  @Override
  public double advance() {
    ComplexArray point = previous;
    if (accelerated) {
      double next = (1 + Math.sqrt(1 + 4 * momentum * momentum)) / 2;
      double overshoot = (momentum - 1) / next;
      momentum = next;
      sweep.set(point, -overshoot, previous).add(point, 1 + overshoot, estimate).flush();
    }
    solver.operator.applyNormal(point, gradient);
    double squares =
        sweep.add(gradient, -1, target).add(point, -size, gradient).dot(gradient, gradient);
    proximal.apply(point, point, size);
    previous = estimate;
    estimate = point;
    if (Double.isNaN(mostSquares)) {
      mostSquares = RUNAWAY * RUNAWAY * Math.max(squares, sweep.dot(target, target));
    }
    return squares > mostSquares ? Double.POSITIVE_INFINITY : Math.sqrt(squares);
  }

  @Override
  public ComplexArray estimate() {
    return estimate;
  }
}
