package io.github.bartj.linop;

import io.github.bartj.array.ArrayMath;
import io.github.bartj.array.Axis;
import io.github.bartj.array.ComplexArray;
import io.github.bartj.array.Shape;
import io.github.bartj.internal.memory.View;

/** Multiplication by an array, summed over the axes that only the input has. */
final class Multiply extends LinearOperator {
  final ComplexArray factor;

  /** Whether the shapes were guessed from the factor, and may follow a neighbour's. */
  final boolean adapts;

  private final WorkingArray squares;

  Multiply(ComplexArray factor, Shape input, Shape output, boolean adapts) {
    super(input, output);
    factor.shape().requireBroadcastsTo(input.broadcast(output), "the factor", "the operator");
    this.factor = own(factor.share());
    this.adapts = adapts;
    squares = own(new WorkingArray(factor.shape().only(input.axes()), this::addUpSquares));
  }

  /** This product of arrays of another shape. */
  Multiply from(Shape input) {
    factor.shape().without(Axis.COIL).requireBroadcastsTo(input, "the factor", "its input");
    Shape all = input.broadcast(factor.shape());
    return new Multiply(factor, input, all.without(factor.shape().only(Axis.MAPS).axes()), false);
  }

  /** This product with results of another shape. */
  Multiply onto(Shape output) {
    factor.shape().without(Axis.MAPS).requireBroadcastsTo(output, "the factor", "its output");
    Shape all = output.broadcast(factor.shape());
    return new Multiply(factor, all.without(factor.shape().only(Axis.COIL).axes()), output, false);
  }

  boolean isDiagonal() {
    return inputShape().equals(outputShape());
  }

  @Override
  public String explain() {
    return super.explain() + " by " + factor.shape();
  }

  @Override
  protected void forward(ComplexArray in, ComplexArray out) {
    ArrayMath.multiply(out, in, factor);
  }

  @Override
  protected void backward(ComplexArray in, ComplexArray out) {
    ArrayMath.multiplyConjugate(out, in, factor);
  }

  @Override
  protected void gram(ComplexArray in, ComplexArray out) {
    if (sums()) {
      super.gram(in, out);
    } else {
      ArrayMath.multiply(out, in, squares.like(in));
    }
  }

  @Override
  boolean worksInPlace() {
    return isDiagonal();
  }

  private boolean sums() {
    for (int axis = 0; axis < View.AXES; axis++) {
      if (inputShape().size(axis) > outputShape().size(axis)) {
        return true;
      }
    }
    return false;
  }

  private void addUpSquares(ComplexArray sums) {
    ComplexArray repeated =
        factor.broadcast(outputShape().without(inputShape().axes()).broadcast(factor.shape()));
    ArrayMath.multiplyConjugate(sums, repeated, repeated);
  }
}
