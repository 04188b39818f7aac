package io.github.bartj.solve;

import io.github.bartj.array.ArrayMath;
import io.github.bartj.array.ComplexArray;
import io.github.bartj.internal.memory.Workspace;
import io.github.bartj.linop.LinearOperator;
import io.github.bartj.prior.L2Prior;

/** Minimises ½‖A x - y‖² + ½ λ ‖x‖² by conjugate gradients on the normal equations. */
public final class ConjugateGradient extends Solver<ConjugateGradient> {
  private double lambda;

  private ConjugateGradient(LinearOperator operator, ComplexArray data) {
    super(operator, data);
  }

  /** Returns a solver for the operator A and the data y, with λ = 0. */
  public static ConjugateGradient of(LinearOperator operator, ComplexArray data) {
    return new ConjugateGradient(operator, data);
  }

  /** Sets λ. */
  public ConjugateGradient prior(L2Prior prior) {
    lambda = prior.lambda();
    return this;
  }

  @Override
  Method method(ComplexArray target, ComplexArray estimate, boolean warm, Workspace owner) {
    return new Run(target, estimate, warm, owner);
  }

  private final class Run implements Method {
    private final double weight = lambda;
    private final ComplexArray estimate;
    private final ComplexArray residual;
    private final ComplexArray direction;
    private final ComplexArray product;
    private double squaredResidual;
    private boolean exhausted;

    Run(ComplexArray target, ComplexArray estimate, boolean warm, Workspace owner) {
      this.estimate = estimate;
      residual = target;
      product = owner.own(target.like(target.shape()));
      if (warm) {
        ArrayMath.combine(residual, 1, target, -1, system(estimate));
      }
      direction = owner.own(residual.copy());
      squaredResidual = ArrayMath.realDot(residual, residual);
      exhausted = squaredResidual == 0;
    }

    @Override
    public double advance() {
      double curvature = ArrayMath.realDot(direction, system(direction));
      if (curvature <= 0) {
        exhausted = true; // Only rounding error is left.
        return Math.sqrt(squaredResidual);
      }
      double step = squaredResidual / curvature;
      ArrayMath.combine(estimate, step, direction, 1, estimate);
      ArrayMath.combine(residual, -step, product, 1, residual);
      double previous = squaredResidual;
      squaredResidual = ArrayMath.realDot(residual, residual);
      exhausted = squaredResidual == 0;
      ArrayMath.combine(direction, squaredResidual / previous, direction, 1, residual);
      return Math.sqrt(squaredResidual);
    }

    @Override
    public ComplexArray estimate() {
      return estimate;
    }

    @Override
    public boolean isExhausted() {
      return exhausted;
    }

    private ComplexArray system(ComplexArray x) {
      operator.applyNormal(x, product);
      return weight == 0 ? product : ArrayMath.combine(product, weight, x, 1, product);
    }
  }
}
