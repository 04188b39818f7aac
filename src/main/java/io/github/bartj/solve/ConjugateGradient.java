package io.github.bartj.solve;

import io.github.bartj.array.ComplexArray;
import io.github.bartj.internal.kernel.Sweep;
import io.github.bartj.internal.memory.Workspace;
import io.github.bartj.internal.provider.Kernels;
import io.github.bartj.linop.LinearOperator;
import io.github.bartj.newton.ConjugateDirections;
import io.github.bartj.prior.L2Prior;

/**
 * Minimises ½‖A x - y‖² + ½ λ ‖x‖² by conjugate gradients on the normal equations. Its residual is
 * the gradient.
 */
public final class ConjugateGradient extends LinearSolver<ConjugateGradient> {
  private double lambda;

  private ConjugateGradient(LinearOperator operator, ComplexArray data) {
    super(operator, data);
  }

  /** Returns a solver for the operator A and the data y, with λ = 0. */
  public static ConjugateGradient of(LinearOperator operator, ComplexArray data) {
    return new ConjugateGradient(operator, data);
  }

  /**
   * Returns a solver of (M + λ) x = b, for an operator M that is Hermitian and not negative. The
   * residual is relative to ‖b‖.
   */
  public static ConjugateGradient ofSystem(LinearOperator matrix, ComplexArray rightSide) {
    matrix.outputShape().require(matrix.inputShape(), "the matrix's output");
    return new ConjugateGradient(new GivenSystem(matrix), rightSide);
  }

  /** Sets λ. */
  public ConjugateGradient prior(L2Prior prior) {
    lambda = prior.lambda();
    return this;
  }

  @Override
  Method method(ComplexArray target, Workspace owner) {
    double weight = lambda;
    Sweep sweep = owner.own(Kernels.sweep(target));
    ComplexArray estimate = initialise(owner.own(target.like(shape)));
    ComplexArray direction = owner.own(target.like(shape));
    ComplexArray product = owner.own(target.like(shape));
    Runnable system =
        () -> {
          operator.applyNormal(direction, product);
          if (weight != 0) {
            sweep.add(product, weight, direction);
          }
        };
    ConjugateDirections steps =
        new ConjugateDirections(sweep, estimate, target, direction, product, system);
    double size = Math.sqrt(sweep.dot(target, target));
    if (initial != null) {
      steps.subtractEstimate();
    }
    steps.restart(size);
    return new Run(steps, estimate);
  }

  /** Stands for an A with AᴴA = M, of which the solver needs only that and Aᴴy = b. */
  private static final class GivenSystem extends LinearOperator {
    private final LinearOperator matrix;

    GivenSystem(LinearOperator matrix) {
      super(matrix.inputShape(), matrix.inputShape());
      this.matrix = matrix;
    }

    @Override
    protected void forward(ComplexArray in, ComplexArray out) {
      out.copyFrom(in);
    }

    @Override
    protected void backward(ComplexArray in, ComplexArray out) {
      out.copyFrom(in);
    }

    @Override
    protected void gram(ComplexArray in, ComplexArray out) {
      matrix.apply(in, out);
    }
  }

  private record Run(ConjugateDirections steps, ComplexArray estimate) implements Method {
    @Override
    public double advance() {
      return steps.step();
    }

    @Override
    public boolean isExhausted() {
      return steps.isExhausted();
    }
  }
}
