package io.github.bartj.linop;

import io.github.bartj.array.ComplexArray;
import io.github.bartj.array.Shape;
import java.util.function.BiConsumer;

/** An operator given as two functions of (in, out). */
final class Lambdas extends LinearOperator {
  private final String name;
  private final BiConsumer<ComplexArray, ComplexArray> forward;
  private final BiConsumer<ComplexArray, ComplexArray> adjoint;
  private final boolean complexLinear;

  Lambdas(
      String name,
      Shape input,
      Shape output,
      BiConsumer<ComplexArray, ComplexArray> forward,
      BiConsumer<ComplexArray, ComplexArray> adjoint,
      boolean complexLinear) {
    super(input, output);
    this.name = name;
    this.forward = forward;
    this.adjoint = adjoint;
    this.complexLinear = complexLinear;
  }

  @Override
  public String explain() {
    return name + " " + inputShape() + " -> " + outputShape();
  }

  @Override
  protected void forward(ComplexArray in, ComplexArray out) {
    forward.accept(in, out);
  }

  @Override
  protected void backward(ComplexArray in, ComplexArray out) {
    adjoint.accept(in, out);
  }

  @Override
  boolean isComplexLinear() {
    return complexLinear;
  }
}
