package io.github.bartj.linop;

import io.github.bartj.array.ArrayMath;
import io.github.bartj.array.Axis;
import io.github.bartj.array.ComplexArray;
import io.github.bartj.array.Shape;
import io.github.bartj.internal.memory.View;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Multiplication by an array, summed over the axes that only the input has. */
final class Multiply extends LinearOperator {
  final ComplexArray factor;

  /** Whether the shapes were guessed from the factor, and may follow a neighbour's. */
  final boolean adapts;

  private @Nullable WorkingArray squares;
  private ViewCache turned = ViewCache.single(x -> x);

  Multiply(ComplexArray factor, Shape input, Shape output, boolean adapts) {
    super(input, output);
    factor.shape().requireBroadcastsTo(input.broadcast(output), "the factor", "the operator");
    this.factor = own(factor.share());
    this.adapts = adapts;
    planSquares();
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
    if (squares == null) {
      super.gram(in, out);
    } else {
      ArrayMath.multiply(turned.first(out), in, squares.like(in));
    }
  }

  @Override
  boolean worksInPlace() {
    return isDiagonal();
  }

  /**
   * Plans AᴴA as one product. Without a sum it is a diagonal. With a sum along one axis it is a
   * small matrix at each position, whose rows lie along a spare axis; that pays if the output is
   * larger.
   */
  private void planSquares() {
    Axis[] summed = inputShape().without(outputShape().axes()).axes();
    Shape repeats = outputShape().without(inputShape().axes());
    Axis spare = Axis.values()[View.AXES - 1];
    boolean matrices =
        summed.length == 1
            && factor.size(summed[0]) > 1
            && factor.size(summed[0]) <= repeats.elements()
            && inputShape().broadcast(outputShape()).size(spare) == 1;
    if (summed.length > 0 && !matrices) {
      return;
    }
    UnaryOperator<ComplexArray> turn = matrices ? x -> x.transpose(summed[0], spare) : x -> x;
    ComplexArray repeated = factor.broadcast(repeats.broadcast(factor.shape()));
    ComplexArray other = turn.apply(repeated);
    Shape shape = repeated.shape().broadcast(other.shape()).without(repeats.axes());
    squares =
        own(new WorkingArray(shape, sums -> ArrayMath.multiplyConjugate(sums, repeated, other)));
    turned = ViewCache.single(turn);
  }
}
