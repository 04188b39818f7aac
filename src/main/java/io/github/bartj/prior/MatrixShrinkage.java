package io.github.bartj.prior;

import static io.github.bartj.internal.backend.LinearAlgebra.THREADED;
import static io.github.bartj.internal.backend.LinearAlgebra.bytes;

import io.github.bartj.array.ArrayMath;
import io.github.bartj.array.Axis;
import io.github.bartj.array.ComplexArray;
import io.github.bartj.array.Device;
import io.github.bartj.array.Shape;
import io.github.bartj.internal.backend.LinearAlgebra.Form;
import io.github.bartj.internal.kernel.Squares;
import io.github.bartj.internal.memory.Raw;
import io.github.bartj.internal.memory.View;
import io.github.bartj.internal.memory.Viewed;
import io.github.bartj.internal.parallel.Pool;

/**
 * Lowers the singular values σ of one large matrix X, taken in its tall form. The result is X V
 * diag(1 - threshold / σ) Vᴴ, which needs only the short singular vectors V.
 */
final class MatrixShrinkage extends InPlaceProximal {
  /**
   * The eigenvectors of XᴴX are several times faster to find than a decomposition of X, but lose
   * the small values. They serve where the threshold is at least this part of the norm.
   */
  private static final double LEAST_FOR_SQUARES = 2e-3;

  private final double lambda;
  private final int rows;
  private final int columns;
  private final ComplexArray matrix;
  private final ComplexArray product;
  private final long values;
  private final long vectors;
  private final long square;

  MatrixShrinkage(Shape shape, int columnAxes, double lambda) {
    super(shape, Device.cpu());
    if (shape.elements() > 1 << 30) {
      throw new IllegalArgumentException(
          "the nuclear norm takes up to 2^30 elements, not " + shape);
    }
    this.lambda = lambda;
    Shape across = shape.only(Axis.fromMask(columnAxes));
    Shape down = shape.without(across.axes());
    boolean tall = down.elements() >= across.elements();
    rows = (int) Math.max(down.elements(), across.elements());
    columns = (int) Math.min(down.elements(), across.elements());
    matrix = asMatrix(shape, tall ? down : across);
    product = asMatrix(shape, tall ? down : across);
    values = workspace.allocate((long) columns * Float.BYTES);
    vectors = workspace.allocate(bytes(columns, columns));
    square = workspace.allocate(bytes(columns, columns));
  }

  @Override
  boolean needsHost() {
    return true;
  }

  @Override
  double normWeight() {
    return lambda;
  }

  @Override
  void update(ComplexArray x, double step) {
    double threshold = lambda * step;
    double norm = ArrayMath.norm(x);
    if (threshold == 0 || !Double.isFinite(norm)) {
      return;
    }
    long in = View.of(matrix.copyFrom(x)).address();
    long out = View.of(product).address();
    boolean squared = Squares.areSafe(threshold) && threshold >= LEAST_FOR_SQUARES * norm;
    if (squared) {
      THREADED.herk(Form.ADJOINT, columns, rows, 1, in, rows, 0, square, columns);
      THREADED.eigenpairs(columns, square, values, vectors);
    } else {
      THREADED.svd(rows, columns, in, values, out, vectors);
      matrix.copyFrom(x);
    }
    Pool.alone(() -> weigh(threshold, squared));
    Form first = squared ? Form.PLAIN : Form.ADJOINT;
    Form second = squared ? Form.ADJOINT : Form.PLAIN;
    THREADED.gemm(
        first, second, columns, columns, columns, 1, vectors, columns, vectors, columns, 0, square,
        columns);
    THREADED.gemm(
        Form.PLAIN, Form.PLAIN, rows, columns, columns, 1, in, rows, square, columns, 0, out, rows);
    x.copyFrom(product);
  }

  /**
   * Multiplies each vector by the root of its factor. Eigenvectors are columns, the others rows.
   */
  private void weigh(double threshold, boolean squared) {
    for (int k = 0; k < columns; k++) {
      double value = Math.max(0, Raw.getFloat(values + (long) k * Float.BYTES));
      float root =
          (float) Math.sqrt(Math.max(0, 1 - threshold / (squared ? Math.sqrt(value) : value)));
      for (int i = 0; i < columns; i++) {
        long at =
            vectors + (squared ? bytes(columns, k) + bytes(1, i) : bytes(columns, i) + bytes(1, k));
        Raw.setComplex(at, root * Raw.getFloat(at), root * Raw.getFloat(at + Float.BYTES));
      }
    }
  }

  /** A new array of this shape, in whose memory the axes of a column come first. */
  private ComplexArray asMatrix(Shape shape, Shape column) {
    long[] down = View.packedStrides(column.sizes());
    long[] strides = View.packedStrides(shape.without(column.axes()).sizes());
    for (int axis = 0; axis < strides.length; axis++) {
      strides[axis] = column.size(axis) > 1 ? down[axis] : strides[axis] * rows;
    }
    View packed = View.of(workspace.own(ComplexArray.allocate(shape)));
    return Viewed.array(
        ComplexArray.class,
        new View(packed.buffer(), packed.address(), shape.sizes(), strides),
        false);
  }
}
