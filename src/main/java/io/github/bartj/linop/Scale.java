package io.github.bartj.linop;

import io.github.bartj.array.ArrayMath;
import io.github.bartj.array.Complex;
import io.github.bartj.array.ComplexArray;
import io.github.bartj.array.Shape;

/** Multiplication by one number. */
final class Scale extends LinearOperator {
  final Complex factor;
  private final Complex conjugate;

  Scale(Shape shape, Complex factor) {
    super(shape, shape);
    if (!Float.isFinite((float) factor.abs())) {
      throw new IllegalArgumentException("an operator's factor is not finite: " + factor);
    }
    this.factor = factor;
    conjugate = new Complex(factor.real(), -factor.imaginary());
  }

  @Override
  protected void forward(ComplexArray in, ComplexArray out) {
    ArrayMath.scale(out, in, factor);
  }

  @Override
  protected void backward(ComplexArray in, ComplexArray out) {
    ArrayMath.scale(out, in, conjugate);
  }

  @Override
  protected void gram(ComplexArray in, ComplexArray out) {
    ArrayMath.scale(out, in, factor.abs() * factor.abs());
  }

  @Override
  boolean worksInPlace() {
    return true;
  }

  @Override
  boolean isIsometry() {
    return (float) factor.abs() == 1;
  }
}
