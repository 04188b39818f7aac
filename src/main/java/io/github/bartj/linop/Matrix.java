package io.github.bartj.linop;

import io.github.bartj.array.ArrayMath;
import io.github.bartj.array.Axis;
import io.github.bartj.array.ComplexArray;
import io.github.bartj.array.Shape;
import io.github.bartj.internal.backend.LinearAlgebra;
import io.github.bartj.internal.backend.LinearAlgebra.Form;
import io.github.bartj.internal.memory.View;

/** A matrix times each line of a host array, by BLAS. */
final class Matrix extends LinearOperator {
  private final ComplexArray matrix;
  private final ComplexArray conjugate;
  private final int rows;
  private final int columns;
  private final int inner;
  private final int outer;

  private Matrix(ComplexArray matrix, Shape input, Shape output, long inner, long outer) {
    super(input, output);
    this.matrix = own(matrix.contiguous());
    this.inner = (int) inner;
    this.outer = (int) outer;
    conjugate = ArrayMath.conjugate(own(matrix.like(matrix.shape())), matrix);
    rows = (int) matrix.size(Axis.READ);
    columns = (int) matrix.size(Axis.PHASE1);
  }

  /** Where BLAS cannot reach the array, the result is a product summed along the axis. */
  static LinearOperator along(Axis axis, ComplexArray matrix, Shape shape) {
    long rows = matrix.size(Axis.READ);
    long columns = shape.size(axis);
    long inner = Differences.elementsBelow(shape, axis);
    long outer = shape.elements() / inner / columns;
    Shape output = shape.with(axis, rows);
    boolean fitsBlas = Math.max(shape.elements(), output.elements()) <= Integer.MAX_VALUE;
    if (fitsBlas && matrix.device().isHost()) {
      return new Matrix(matrix, shape, output, inner, outer);
    }
    try (ComplexArray packed = matrix.contiguous()) {
      LinearOperator product =
          new Multiply(
              packed.reshape(Shape.of(1, rows, columns)),
              Shape.of(inner, 1, columns, outer),
              Shape.of(inner, rows, 1, outer),
              false);
      return new Reshaped(product, shape, output);
    }
  }

  @Override
  protected void forward(ComplexArray in, ComplexArray out) {
    if (inner == 1) {
      fromLeft(Form.PLAIN, rows, columns, address(in), address(out));
    } else {
      fromRight(Form.TRANSPOSED, matrix, rows, columns, address(in), address(out));
    }
  }

  @Override
  protected void backward(ComplexArray in, ComplexArray out) {
    if (inner == 1) {
      fromLeft(Form.ADJOINT, columns, rows, address(in), address(out));
    } else {
      fromRight(Form.PLAIN, conjugate, columns, rows, address(in), address(out));
    }
  }

  private void fromLeft(Form form, int to, int from, long in, long out) {
    LinearAlgebra.THREADED.gemm(
        form, Form.PLAIN, to, outer, from, 1, address(matrix), rows, in, from, 0, out, to);
  }

  private void fromRight(Form form, ComplexArray factor, int to, int from, long in, long out) {
    for (long block = 0; block < outer; block++) {
      long offset = block * inner * View.ELEMENT;
      LinearAlgebra.THREADED.gemm(
          Form.PLAIN,
          form,
          inner,
          to,
          from,
          1,
          in + offset * from,
          inner,
          address(factor),
          rows,
          0,
          out + offset * to,
          inner);
    }
  }

  private static long address(ComplexArray array) {
    if (!array.device().isHost()) {
      throw new IllegalArgumentException(
          "the matrix is on the host but the array is on "
              + array.device()
              + "; move one with to()");
    }
    return View.of(array).address();
  }
}
