package io.github.bartj.solve;

import io.github.bartj.array.ComplexArray;
import io.github.bartj.linop.LinearOperator;
import java.util.function.BiConsumer;
import java.util.function.DoubleFunction;

/**
 * A solver whose step must suit the norm of its operator: it converges if the step is at most 1 /
 * L, where each solver says what L is. A run whose step proves too large throws an {@link
 * ArithmeticException}.
 *
 * @param <S> the solver's own type, which its setters return
 */
public abstract class SteppedSolver<S extends SteppedSolver<S>> extends LinearSolver<S> {
  private static final double SAFE_FRACTION = 0.95;

  /** Power iteration finds L from below. */
  private static final double MARGIN = 1.03;

  private enum Kind {
    FIXED,
    RELATIVE,
    PREFERRED
  }

  /** A step, and whether it is known to be stable, so that the run needs no check. */
  record Choice(double size, boolean proven) {}

  private double step = SAFE_FRACTION;
  private Kind kind = Kind.RELATIVE;
  private double bound = Double.NaN;

  SteppedSolver(LinearOperator operator, ComplexArray data) {
    super(operator, data);
  }

  /** Sets the step itself. */
  public S step(double size) {
    step = requirePositive(size, "the step");
    kind = Kind.FIXED;
    return self();
  }

  /** Sets the step to this fraction of 1 / L, found by power iteration. The default is 0.95. */
  public S relativeStep(double fraction) {
    step = requirePositive(fraction, "the step");
    kind = Kind.RELATIVE;
    return self();
  }

  /** Takes this step if the method is stable with it, and else 0.95 / L. */
  public S preferredStep(double size) {
    step = requirePositive(size, "the step");
    kind = Kind.PREFERRED;
    return self();
  }

  /** Gives a number that L does not exceed, to take in place of the result of power iteration. */
  public S eigenvalueBound(double most) {
    bound = requirePositive(most, "the bound on the eigenvalue");
    return self();
  }

  /**
   * Chooses the step. It may overwrite the room.
   *
   * @param normal the map whose largest eigenvalue is L
   * @param stability the method's condition at a given step
   */
  final Choice stepFor(
      BiConsumer<ComplexArray, ComplexArray> normal,
      DoubleFunction<Stability> stability,
      ComplexArray room) {
    if (kind == Kind.RELATIVE) {
      return new Choice(step / largest(normal, room), step <= 1);
    }
    Stability condition = stability.apply(step);
    if (kind == Kind.FIXED || step * bound <= condition.limit()) {
      return new Choice(step, step * bound <= condition.limit());
    }
    double critical = largest(condition.map(), room);
    if (step * critical * MARGIN <= condition.limit()) {
      return new Choice(step, step * critical <= 1);
    }
    double value = condition.map().equals(normal) ? critical : largest(normal, room);
    return new Choice(SAFE_FRACTION / value, true);
  }

  private double largest(BiConsumer<ComplexArray, ComplexArray> map, ComplexArray room) {
    return Double.isNaN(bound) ? PowerIteration.eigenvalue(map, room) : bound;
  }
}
