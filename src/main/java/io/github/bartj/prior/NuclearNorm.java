package io.github.bartj.prior;

import io.github.bartj.array.Axis;
import io.github.bartj.array.ComplexArray;
import io.github.bartj.array.Shape;
import io.github.bartj.internal.memory.Rehearsable;

/** The term λ ‖X‖*, where X is the whole array, with its columns along the axes of a bit mask. */
record NuclearNorm(double lambda, int columnAxes) implements Prior, Rehearsable {
  @Override
  public Proximal plan(ComplexArray example) {
    Shape shape = example.shape();
    if (shape.only(Axis.fromMask(columnAxes)).elements() == 1) {
      throw new IllegalArgumentException(
          "the nuclear norm needs several columns, but the unknown ("
              + shape
              + ") has size 1 along the axes given");
    }
    return new MatrixShrinkage(shape, columnAxes, lambda);
  }
}
