package io.github.bartj.solve;

import io.github.bartj.array.ArrayMath;
import io.github.bartj.array.ComplexArray;
import io.github.bartj.internal.memory.Ledger;
import io.github.bartj.internal.memory.Workspace;
import io.github.bartj.linop.LinearOperator;
import io.github.bartj.newton.ConjugateSteps;
import io.github.bartj.newton.Linearisation;
import io.github.bartj.newton.NewtonSteps;
import io.github.bartj.newton.Schedule;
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
  private Schedule schedule = Schedule.HALVING;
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
    schedule = new Schedule(first, divisor, least, 0);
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

  private final class Run implements Method, Linearisation {
    private final ComplexArray misfit;
    private final ComplexArray estimate;
    private final NewtonSteps steps;
    private final ComplexArray measured;
    private @Nullable LinearOperator derivative;

    Run(Workspace owner) {
      measured = owner.own(data.contiguous());
      misfit = owner.own(data.like(data.shape()));
      estimate = initialise(owner.own(data.like(shape)));
      steps =
          new NewtonSteps(
              this,
              new ConjugateSteps.Rule(innerIterations, innerTolerance, false)
                  .plan(this, estimate, owner),
              schedule,
              estimate,
              reference == null ? null : owner.own(data.like(shape)).copyFrom(reference),
              owner);
    }

    @Override
    public double moveTo(ComplexArray x, ComplexArray descent) {
      model.evaluate(x, misfit);
      ArrayMath.combine(misfit, -1, misfit, 1, measured);
      derivative = model.derivative();
      derivative.applyAdjoint(misfit, descent);
      return ArrayMath.norm(misfit);
    }

    @Override
    public void normal(ComplexArray in, ComplexArray out) {
      Objects.requireNonNull(derivative).applyNormal(in, out);
    }

    @Override
    public double advance() {
      return steps.advance();
    }

    @Override
    public ComplexArray estimate() {
      return estimate;
    }
  }
}
