package io.github.bartj.solve;

import io.github.bartj.array.ComplexArray;
import io.github.bartj.array.Shape;
import io.github.bartj.linop.LinearOperator;

/** A differentiable map F from parameters to data, for {@link GaussNewton}. */
public interface NonlinearModel {
  /** Returns the shape of x. */
  Shape inputShape();

  /** Returns the shape of F(x). */
  Shape outputShape();

  /**
   * Sets out = F(x). Both are contiguous. The solver leaves x as it is for as long as it uses the
   * derivative there.
   */
  void evaluate(ComplexArray x, ComplexArray out);

  /**
   * Returns the derivative of F at the x of the last {@link #evaluate}. The model owns it, and may
   * return the same operator each time. Only its adjoint and its normal map are used.
   */
  LinearOperator derivative();
}
