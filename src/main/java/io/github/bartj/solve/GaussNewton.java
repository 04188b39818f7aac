package io.github.bartj.solve;

import io.github.bartj.array.ArrayMath;
import io.github.bartj.array.ComplexArray;
import io.github.bartj.internal.kernel.Sweep;
import io.github.bartj.internal.memory.Ledger;
import io.github.bartj.internal.memory.Workspace;
import io.github.bartj.internal.provider.Kernels;
import io.github.bartj.linop.LinearOperator;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Solves F(x) = y by the iteratively regularised Gauss-Newton method, as BART does. Each iteration
 * adds to x the h that minimises ‖F(x) + F′(x) h - y‖² + α ‖x + h - x₀‖², found by conjugate
 * gradients, and then lowers α. So the number of iterations, 8 by default, sets the regularisation.
 * The residual is ‖y - F(x)‖ / ‖y‖ before the iteration.
 */
public final class GaussNewton extends Solver<GaussNewton> {
  private final NonlinearModel model;
  private final ComplexArray data;
  private @Nullable ComplexArray reference;
  private double firstAlpha = 1;
  private double leastAlpha;
  private double reduction = 2;
  private int innerIterations = 100;
  private double innerTolerance = 0.1;

  private GaussNewton(NonlinearModel model, ComplexArray data) {
    super(model.inputShape());
    data.shape().require(model.outputShape(), "the data");
    this.model = model;
    this.data = data;
    iterations = 8;
  }

  /** Returns a solver for the model F and the data y. Most models need {@link #startFrom}. */
  public static GaussNewton of(NonlinearModel model, ComplexArray data) {
    return new GaussNewton(model, data);
  }

  /** Sets x₀; the default is zero. */
  public GaussNewton reference(ComplexArray expected) {
    expected.shape().require(shape, "the reference");
    reference = expected;
    return this;
  }

  /**
   * Sets the course of α; the default is 1, 2 and 0.
   *
   * @param first α in the first iteration
   * @param divisor what the distance from α to the least value is divided by after each iteration
   * @param least the value that α approaches
   */
  public GaussNewton regularisation(double first, double divisor, double least) {
    if (!(first >= 0 && least >= 0 && Double.isFinite(first + least))) {
      throw new IllegalArgumentException(
          "α must be finite and not negative, but goes from " + first + " to " + least);
    }
    reduction = requirePositive(divisor, "the divisor of α");
    firstAlpha = first;
    leastAlpha = least;
    return this;
  }

  /** Sets the most conjugate gradient steps in one iteration; the default is 100. */
  public GaussNewton innerIterations(int count) {
    innerIterations = requireCount(count, "the number of inner iterations");
    return this;
  }

  /** Ends the conjugate gradients at this fraction of their first residual; the default is 0.1. */
  public GaussNewton innerTolerance(double relative) {
    innerTolerance = requirePositive(relative, "the inner tolerance");
    return this;
  }

  @Override
  public Iterations start() {
    ArrayMath.requireFinite(data, "the data");
    try (var _ = Ledger.phase("solver set-up", GaussNewton.class);
        Workspace owner = new Workspace()) {
      return new Iterations(this, new Run(owner), ArrayMath.norm(data), owner.handOver());
    }
  }

  private final class Run implements Method {
    private final Sweep sweep;
    private final ComplexArray measured;
    private final ComplexArray misfit;
    private final ComplexArray estimate;
    private final ComplexArray update;
    private final ComplexArray gradient;
    private final @Nullable ComplexArray expected;
    private final ConjugateDirections steps;
    private @Nullable LinearOperator derivative;
    private double alpha = firstAlpha;

    Run(Workspace owner) {
      measured = owner.own(data.contiguous());
      misfit = owner.own(data.like(data.shape()));
      estimate = initialise(owner.own(data.like(shape)));
      update = owner.own(data.like(shape));
      gradient = owner.own(data.like(shape));
      expected = reference == null ? null : owner.own(data.like(shape)).copyFrom(reference);
      sweep = owner.own(Kernels.sweep(estimate));
      ComplexArray direction = owner.own(data.like(shape));
      ComplexArray product = owner.own(data.like(shape));
      Runnable system =
          () -> {
            Objects.requireNonNull(derivative).applyNormal(direction, product);
            sweep.add(product, alpha, direction);
          };
      steps = new ConjugateDirections(sweep, update, gradient, direction, product, system);
    }

    @Override
    public double advance() {
      model.evaluate(estimate, misfit);
      double squares = sweep.set(misfit, -1, misfit).add(misfit, 1, measured).dot(misfit, misfit);
      derivative = model.derivative();
      derivative.applyAdjoint(misfit, gradient);
      update.fill(0, 0);
      sweep.add(gradient, -alpha, estimate);
      if (expected != null) {
        sweep.add(gradient, alpha, expected);
      }
      steps.solve(innerIterations, innerTolerance * steps.restart(0));
      sweep.add(estimate, 1, update).flush();
      alpha = (alpha - leastAlpha) / reduction + leastAlpha;
      return Double.isFinite(steps.residualNorm()) ? Math.sqrt(squares) : Double.NaN;
    }

    @Override
    public ComplexArray estimate() {
      return estimate;
    }
  }
}
