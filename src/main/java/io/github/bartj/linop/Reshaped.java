package io.github.bartj.linop;

import io.github.bartj.array.ComplexArray;
import io.github.bartj.array.Shape;

/** Another operator on the same elements, seen with other shapes. */
final class Reshaped extends LinearOperator {
  private final LinearOperator inner;
  private final ViewCache inputs;
  private final ViewCache outputs;

  Reshaped(LinearOperator operator, Shape input, Shape output) {
    super(input, output);
    inner = adopt(operator);
    inputs = ViewCache.single(x -> x.reshape(operator.inputShape()));
    outputs = ViewCache.single(y -> y.reshape(operator.outputShape()));
  }

  @Override
  public String explain() {
    return inputShape() + " -> " + outputShape() + " as " + inner.explain();
  }

  @Override
  protected void forward(ComplexArray in, ComplexArray out) {
    inner.run(Direction.FORWARD, inputs.first(in), outputs.first(out));
  }

  @Override
  protected void backward(ComplexArray in, ComplexArray out) {
    inner.run(Direction.ADJOINT, outputs.first(in), inputs.first(out));
  }

  @Override
  protected void gram(ComplexArray in, ComplexArray out) {
    inner.run(Direction.NORMAL, inputs.first(in), inputs.first(out));
  }
}
