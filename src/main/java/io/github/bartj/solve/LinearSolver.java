package io.github.bartj.solve;

import io.github.bartj.array.ArrayMath;
import io.github.bartj.array.ComplexArray;
import io.github.bartj.internal.memory.Ledger;
import io.github.bartj.internal.memory.Workspace;
import io.github.bartj.linop.LinearOperator;
import java.util.function.ToDoubleFunction;

/**
 * A solver of ½‖A x - y‖² + g(x). Its residual is relative to ‖Aᴴy‖.
 *
 * @param <S> the solver's own type, which its setters return
 */
public abstract class LinearSolver<S extends LinearSolver<S>> extends Solver<S> {
  final LinearOperator operator;

  private final ComplexArray data;
  private ToDoubleFunction<ComplexArray> dataScale = _ -> 1;

  LinearSolver(LinearOperator operator, ComplexArray data) {
    super(operator.inputShape());
    data.shape().require(operator.outputShape(), "the data");
    this.operator = operator;
    this.data = data;
  }

  /**
   * Solves for the data times a factor that is chosen from Aᴴy, without copying the data. The
   * function is called before the run reads the starting estimate or any other option.
   */
  public S scaleData(ToDoubleFunction<ComplexArray> factor) {
    dataScale = factor;
    return self();
  }

  @Override
  public final Iterations start() {
    try (var _ = Ledger.phase("solver set-up", LinearSolver.class);
        Workspace owner = new Workspace()) {
      ComplexArray target = owner.own(operator.applyAdjoint(data));
      double norm = ArrayMath.norm(target);
      if (!Double.isFinite(norm)) {
        ArrayMath.requireFinite(data, "the data");
        ArrayMath.requireFinite(target, "the adjoint of the data");
      }
      double factor = requirePositive(dataScale.applyAsDouble(target), "the data's factor");
      if (factor != 1) {
        norm = ArrayMath.norm(ArrayMath.scale(target, target, factor));
      }
      return new Iterations(this, method(target, owner), norm, owner.handOver());
    }
  }

  /** Sets up the method for AᴴA x = target. It may overwrite that array, which the owner closes. */
  abstract Method method(ComplexArray target, Workspace owner);
}
