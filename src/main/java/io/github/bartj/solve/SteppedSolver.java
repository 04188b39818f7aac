package io.github.bartj.solve;

import io.github.bartj.array.ComplexArray;
import io.github.bartj.linop.LinearOperator;
import java.util.function.BiConsumer;

/**
 * A solver whose step must suit the norm of its operator: it converges if the step is at most 1 /
 * L, where each solver says what L is.
 *
 * @param <S> the solver's own type, which its setters return
 */
public abstract class SteppedSolver<S extends SteppedSolver<S>> extends LinearSolver<S> {
  private double step = 0.95;
  private boolean relative = true;

  SteppedSolver(LinearOperator operator, ComplexArray data) {
    super(operator, data);
  }

  /** Sets the step itself. */
  public S step(double size) {
    step = requirePositive(size, "the step");
    relative = false;
    return self();
  }

  /** Sets the step to this fraction of 1 / L, found by power iteration. The default is 0.95. */
  public S relativeStep(double fraction) {
    step = requirePositive(fraction, "the step");
    relative = true;
    return self();
  }

  /** The step, where L is the largest eigenvalue of the map. It may overwrite the room. */
  final double stepFor(BiConsumer<ComplexArray, ComplexArray> normal, ComplexArray room) {
    return relative ? step / PowerIteration.eigenvalue(normal, room) : step;
  }
}
