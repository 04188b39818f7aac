package io.github.bartj.linop;

import io.github.bartj.array.ArrayMath;
import io.github.bartj.array.Complex;
import io.github.bartj.array.ComplexArray;

/** Identities that hold for every operator. */
final class Adjoints {
  private Adjoints() {}

  /** Returns the gap between ⟨A x, y⟩ and ⟨x, Aᴴ y⟩, relative to their size. */
  static double mismatch(LinearOperator operator) {
    ComplexArray x = ComplexArray.random(operator.inputShape(), 11);
    ComplexArray image = operator.apply(x);
    ComplexArray noise = ComplexArray.random(operator.outputShape(), 12);
    ComplexArray y =
        ArrayMath.combine(noise, 1, image, ArrayMath.norm(image) / ArrayMath.norm(noise), noise);
    Complex left = ArrayMath.dot(image, y);
    Complex right = ArrayMath.dot(x, operator.applyAdjoint(y));
    return Math.hypot(left.real() - right.real(), left.imaginary() - right.imaginary())
        / left.abs();
  }

  /** Returns the error of the normal map against its two steps. */
  static double normalError(LinearOperator operator) {
    ComplexArray x = ComplexArray.random(operator.inputShape(), 13);
    return ArrayMath.nrmse(operator.applyAdjoint(operator.apply(x)), operator.applyNormal(x));
  }
}
