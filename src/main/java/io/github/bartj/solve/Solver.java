package io.github.bartj.solve;

import io.github.bartj.array.ArrayMath;
import io.github.bartj.array.ComplexArray;
import io.github.bartj.internal.memory.Workspace;
import io.github.bartj.linop.LinearOperator;
import java.util.function.Consumer;
import java.util.function.ToDoubleFunction;
import org.jspecify.annotations.Nullable;

/**
 * The options that all solvers of ½‖A x - y‖² + g(x) share. A solver changes neither the operator
 * nor the data, and allocates nothing per iteration. Interrupting its thread cancels it with a
 * {@link java.util.concurrent.CancellationException}.
 *
 * @param <S> the solver's own type, which its setters return
 */
public abstract class Solver<S extends Solver<S>> {
  final LinearOperator operator;
  int iterations = 30;
  double tolerance;
  Consumer<Progress> listener = _ -> {};

  private final ComplexArray data;
  private ToDoubleFunction<ComplexArray> dataScale = _ -> 1;
  private @Nullable ComplexArray initial;

  Solver(LinearOperator operator, ComplexArray data) {
    data.shape().require(operator.outputShape(), "the data");
    this.operator = operator;
    this.data = data;
  }

  /** Sets the most iterations; the default is 30. */
  public S iterations(int count) {
    if (count < 0) {
      throw new IllegalArgumentException("the number of iterations is negative: " + count);
    }
    iterations = count;
    return self();
  }

  /** Stops early once {@link Progress#residual} is at most this; the default is 0. */
  public S tolerance(double relative) {
    if (!(relative >= 0)) {
      throw new IllegalArgumentException("the tolerance must be 0 or more, but is " + relative);
    }
    tolerance = relative;
    return self();
  }

  /** Starts from a copy of this estimate, which is scaled as the data is, instead of from zero. */
  public S startFrom(ComplexArray estimate) {
    estimate.shape().require(operator.inputShape(), "the starting estimate");
    initial = estimate;
    return self();
  }

  /** Solves for the data times a factor that is chosen from Aᴴy, without copying the data. */
  public S scaleData(ToDoubleFunction<ComplexArray> factor) {
    dataScale = factor;
    return self();
  }

  /** Calls the listener on the solving thread after each iteration. */
  public S onIteration(Consumer<Progress> newListener) {
    listener = newListener;
    return self();
  }

  /** Runs to the end. */
  public final Solution solve() {
    try (Iterations run = start()) {
      boolean more = true;
      while (more) {
        more = run.step();
      }
      return run.solution();
    }
  }

  /** Prepares a run for the caller to step through and to close. */
  public final Iterations start() {
    try (Workspace owner = new Workspace()) {
      ComplexArray target = owner.own(operator.applyAdjoint(data));
      if (!Double.isFinite(ArrayMath.norm(target))) {
        ArrayMath.requireFinite(data, "the data");
        ArrayMath.requireFinite(target, "the adjoint of the data");
      }
      double factor = requirePositive(dataScale.applyAsDouble(target), "the data's factor");
      double norm = ArrayMath.norm(ArrayMath.scale(target, target, factor));
      ComplexArray estimate = owner.own(target.like(target.shape()));
      if (initial == null) {
        estimate.fill(0, 0);
      } else {
        ArrayMath.requireFinite(
            ArrayMath.scale(estimate, initial, factor), "the starting estimate");
      }
      Method method = method(target, estimate, initial != null, owner);
      return new Iterations(this, method, norm, owner.handOver());
    }
  }

  /**
   * Sets up the method for AᴴA x = target. It may overwrite both arrays, which the owner closes.
   */
  abstract Method method(ComplexArray target, ComplexArray estimate, boolean warm, Workspace owner);

  static double requirePositive(double value, String name) {
    if (!(value > 0 && Double.isFinite(value))) {
      throw new IllegalArgumentException(name + " must be finite and above 0, but is " + value);
    }
    return value;
  }

  @SuppressWarnings("unchecked")
  private S self() {
    return (S) this;
  }
}
