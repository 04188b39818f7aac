package io.github.bartj.solve;

import io.github.bartj.array.ArrayMath;
import io.github.bartj.array.ComplexArray;
import io.github.bartj.internal.memory.Workspace;
import io.github.bartj.linop.LinearOperator;
import io.github.bartj.prior.Prior;
import io.github.bartj.prior.Priors;
import io.github.bartj.prior.Proximal;

/**
 * Minimises ½‖A x - y‖² + g(x) by the accelerated proximal gradient method of Beck and Teboulle.
 * Its residual is the gradient of the first term, which does not vanish at the minimum.
 */
public final class Fista extends Solver<Fista> {
  private Prior prior = Priors.l2(0);
  private double step = 0.95;
  private boolean relative = true;

  private Fista(LinearOperator operator, ComplexArray data) {
    super(operator, data);
  }

  /** Returns a solver for the operator A and the data y, with g = 0. */
  public static Fista of(LinearOperator operator, ComplexArray data) {
    return new Fista(operator, data);
  }

  /** Sets g. */
  public Fista prior(Prior newPrior) {
    prior = newPrior;
    return this;
  }

  /** Sets the step itself, which converges if it is at most 1 / ‖A‖². */
  public Fista step(double size) {
    step = requirePositive(size, "the step");
    relative = false;
    return this;
  }

  /** Sets the step to this fraction of 1 / ‖A‖², found by power iteration. The default is 0.95. */
  public Fista relativeStep(double fraction) {
    step = requirePositive(fraction, "the step");
    relative = true;
    return this;
  }

  @Override
  Method method(ComplexArray target, ComplexArray estimate, boolean warm, Workspace owner) {
    return new Run(target, estimate, owner);
  }

  private final class Run implements Method {
    private final ComplexArray target;
    private final ComplexArray gradient;
    private final Proximal proximal;
    private final double size;
    private ComplexArray estimate;
    private ComplexArray previous;
    private double momentum = 1;

    Run(ComplexArray target, ComplexArray estimate, Workspace owner) {
      this.target = target;
      this.estimate = estimate;
      proximal = owner.own(prior.plan(estimate));
      double eigenvalue = relative ? PowerIteration.largestEigenvalue(operator, estimate) : 1;
      size = eigenvalue > 0 ? step / eigenvalue : step;
      gradient = owner.own(target.like(target.shape()));
      // As in BART, so that the same iteration gets the same random shift.
      proximal.apply(estimate, estimate, size);
      previous = owner.own(estimate.copy());
    }

    @Override
    public double advance() {
      double next = (1 + Math.sqrt(1 + 4 * momentum * momentum)) / 2;
      double overshoot = (momentum - 1) / next;
      momentum = next;
      ComplexArray point =
          ArrayMath.combine(previous, 1 + overshoot, estimate, -overshoot, previous);
      ArrayMath.combine(gradient, 1, operator.applyNormal(point, gradient), -1, target);
      double residual = ArrayMath.norm(gradient);
      ArrayMath.combine(point, -size, gradient, 1, point);
      proximal.apply(point, point, size);
      previous = estimate;
      estimate = point;
      return residual;
    }

    @Override
    public ComplexArray estimate() {
      return estimate;
    }
  }
}
