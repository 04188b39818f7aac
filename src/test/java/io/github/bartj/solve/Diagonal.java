package io.github.bartj.solve;

import io.github.bartj.array.ArrayMath;
import io.github.bartj.array.ComplexArray;
import io.github.bartj.linop.LinearOperator;

/** Multiplies by whatever an array holds at the time. */
final class Diagonal extends LinearOperator {
  private final ComplexArray factors;

  Diagonal(ComplexArray factors) {
    super(factors.shape(), factors.shape());
    this.factors = factors;
  }

  @Override
  protected void forward(ComplexArray in, ComplexArray out) {
    ArrayMath.multiply(out, in, factors);
  }

  @Override
  protected void backward(ComplexArray in, ComplexArray out) {
    ArrayMath.multiplyConjugate(out, in, factors);
  }
}
