package io.github.bartj.solve;

import io.github.bartj.array.ArrayMath;
import io.github.bartj.array.ComplexArray;
import io.github.bartj.array.Shape;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The options that all solvers share. A solver changes neither its operator nor the data, and
 * allocates nothing per iteration. Interrupting its thread cancels it with a {@link
 * java.util.concurrent.CancellationException}.
 *
 * @param <S> the solver's own type, which its setters return
 */
public abstract class Solver<S extends Solver<S>> {
  final Shape shape;
  int iterations = 30;
  double tolerance;
  Consumer<Progress> listener = _ -> {};
  @Nullable ComplexArray initial;

  Solver(Shape shape) {
    this.shape = shape;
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

  /** Starts from a copy of this estimate instead of from zero. */
  public S startFrom(ComplexArray estimate) {
    estimate.shape().require(shape, "the starting estimate");
    initial = estimate;
    return self();
  }

  /** Calls the listener on the solving thread after each iteration. */
  public S onIteration(Consumer<Progress> newListener) {
    listener = newListener;
    return self();
  }

  /** Runs to the end. */
  public Solution solve() {
    try (Iterations run = start()) {
      boolean more = true;
      while (more) {
        more = run.step();
      }
      return run.solution();
    }
  }

  /** Prepares a run for the caller to step through and to close. */
  public abstract Iterations start();

  /** Sets the array to the starting estimate, and returns it. */
  final ComplexArray initialise(ComplexArray estimate) {
    if (initial == null) {
      return estimate.fill(0, 0);
    }
    ArrayMath.requireFinite(estimate.copyFrom(initial), "the starting estimate");
    return estimate;
  }

  static int requireCount(int count, String name) {
    if (count < 1) {
      throw new IllegalArgumentException(name + " must be at least 1, but is " + count);
    }
    return count;
  }

  static double requirePositive(double value, String name) {
    if (!(value > 0 && Double.isFinite(value))) {
      throw new IllegalArgumentException(name + " must be finite and above 0, but is " + value);
    }
    return value;
  }

  @SuppressWarnings("unchecked")
  final S self() {
    return (S) this;
  }
}
