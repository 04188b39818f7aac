package io.github.bartj.solve;

import io.github.bartj.array.ComplexArray;
import io.github.bartj.internal.Divergence;
import io.github.bartj.linop.LinearOperator;
import java.util.function.BiConsumer;
import java.util.function.DoubleUnaryOperator;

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

  /**
   * Takes this step if the method is stable with it, and else 0.95 / L. Where only the run shows
   * that, {@link #solve} runs again.
   */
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

  @Override
  public final Solution solve() {
    try {
      return super.solve();
    } catch (Divergence e) {
      if (kind != Kind.PREFERRED) {
        throw e;
      }
      return relativeStep(SAFE_FRACTION).solve();
    }
  }

  /**
   * Chooses the step. It may overwrite the room.
   *
   * @param normal the map whose largest eigenvalue is L
   * @param limit for a step, the largest product with L that is stable; NaN if only a run can tell
   */
  final Choice stepFor(
      BiConsumer<ComplexArray, ComplexArray> normal, DoubleUnaryOperator limit, ComplexArray room) {
    if (kind == Kind.RELATIVE) {
      return new Choice(step / largest(normal, room), step <= 1);
    }
    double most = limit.applyAsDouble(step);
    if (kind == Kind.FIXED || Double.isNaN(most) || step * bound <= most) {
      return new Choice(step, step * bound <= most);
    }
    double value = largest(normal, room);
    return step * value * MARGIN <= most
        ? new Choice(step, step * value <= 1)
        : new Choice(SAFE_FRACTION / value, true);
  }

  private double largest(BiConsumer<ComplexArray, ComplexArray> map, ComplexArray room) {
    return Double.isNaN(bound) ? PowerIteration.eigenvalue(map, room) : bound;
  }
}
