package io.github.bartj.solve;

import io.github.bartj.array.ComplexArray;
import io.github.bartj.internal.kernel.Sweep;
import io.github.bartj.internal.memory.Workspace;
import io.github.bartj.internal.provider.Kernels;
import io.github.bartj.prior.L2Prior;
import io.github.bartj.prior.Prior;
import io.github.bartj.prior.Proximal;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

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
  private final Stability stability;

  /** Room to check a step that is not known to be stable. */
  private final @Nullable ComplexArray probe;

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
    BiConsumer<ComplexArray, ComplexArray> normal = solver.operator::applyNormal;
    SteppedSolver.Choice step =
        solver.stepFor(normal, at -> limit(prior, accelerated, at), gradient);
    size = step.size();
    stability = new Stability(normal, limit(prior, accelerated, size));
    probe = step.proven() ? null : owner.own(target.like(target.shape()));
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

  @Override
  public void requireStable() {
    if (probe != null) {
      stability.require(size, gradient, target, probe);
    }
  }

  /**
   * An error that changes sign in each iteration grows once the step overshoots it by its own size,
   * or with full momentum by a third of that. An l2 term damps it.
   */
  private static double limit(Prior prior, boolean accelerated, double step) {
    double damping = prior instanceof L2Prior l2 ? 1 + step * l2.lambda() : 1;
    return 1 + damping / (accelerated ? 3 : 1);
  }
}
