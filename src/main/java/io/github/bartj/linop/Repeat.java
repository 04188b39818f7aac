package io.github.bartj.linop;

import io.github.bartj.array.ArrayMath;
import io.github.bartj.array.ComplexArray;
import io.github.bartj.array.Shape;

/** Repeats an array along axes of size 1. The adjoint sums along them. */
final class Repeat extends LinearOperator {
  private final WorkingArray one = own(new WorkingArray(Shape.of(), array -> array.fill(1, 0)));

  Repeat(Shape input, Shape output) {
    super(input, output);
    input.requireBroadcastsTo(output, "the input", "the output");
  }

  @Override
  protected void forward(ComplexArray in, ComplexArray out) {
    out.copyFrom(in);
  }

  @Override
  protected void backward(ComplexArray in, ComplexArray out) {
    ArrayMath.multiply(out, in, one.like(in));
  }

  @Override
  protected void gram(ComplexArray in, ComplexArray out) {
    ArrayMath.scale(out, in, (double) outputShape().elements() / inputShape().elements());
  }
}
