package io.github.bartj.mri.espirit;

import static io.github.bartj.internal.backend.LinearAlgebra.bytes;

import io.github.bartj.array.ArrayMath;
import io.github.bartj.array.Axis;
import io.github.bartj.array.Complex;
import io.github.bartj.array.ComplexArray;
import io.github.bartj.array.Shape;
import io.github.bartj.internal.backend.DominantSubspace;
import io.github.bartj.internal.backend.LinearAlgebra;
import io.github.bartj.internal.backend.LinearAlgebra.Form;
import io.github.bartj.internal.kernel.EigenMaps;
import io.github.bartj.internal.memory.Ledger;
import io.github.bartj.internal.memory.Raw;
import io.github.bartj.internal.memory.View;
import io.github.bartj.internal.memory.Viewed;
import io.github.bartj.internal.memory.Workspace;
import io.github.bartj.internal.parallel.Pool;
import java.util.Arrays;

/**
 * The first half of ESPIRiT. Each patch of the calibration region is a column of a matrix; the
 * projector onto that matrix's dominant space, averaged over patch positions, is a convolution.
 *
 * <p>A patch's elements are ordered by its earlier axes, then the coil, then its last axis. Patches
 * that slide along the last axis share most of their products, which makes the covariance cheap.
 */
public final class CalibrationMatrix {
  private static final LinearAlgebra BLAS = LinearAlgebra.THREADED;

  private final Shape kernel;
  private final Shape positions;
  private final int last;
  private final int coils;
  private final int rows;
  private final int columns;

  public CalibrationMatrix(Shape region, Shape kernel) {
    this.kernel = kernel;
    long[] counts = new long[3];
    Arrays.setAll(counts, axis -> region.size(axis) - kernel.size(axis) + 1);
    positions = Shape.of(counts);
    last = region.only(Axis.spatial()).rank() - 1;
    coils = Math.toIntExact(region.size(Axis.COIL));
    rows = Math.toIntExact(kernel.elements() * coils);
    columns = Math.toIntExact(positions.elements());
  }

  /**
   * Returns the convolution as {@link EigenMaps.Problem#series} describes it.
   *
   * @param region contiguous, and of about unit norm
   * @param threshold the least eigenvalue of the covariance to keep, relative to the largest
   */
  public ComplexArray series(ComplexArray region, double threshold, Runnable checkpoint) {
    try (var _ = Ledger.phase("calibration matrix", CalibrationMatrix.class);
        Workspace owner = new Workspace()) {
      DominantSubspace subspace = new DominantSubspace(Math.min(rows, columns), owner);
      long projector = subspace.matrix();
      long vectors = subspace.vectors();
      int count;
      if (rows <= columns) {
        covariance(region, subspace.matrix());
        count = subspace.solve(threshold, checkpoint);
      } else {
        // With many coils there are fewer patches than elements, and their Gram matrix is smaller.
        long all = View.of(owner.own(patches(region, kernel.size(last)))).address();
        BLAS.gemm(
            Form.ADJOINT,
            Form.PLAIN,
            columns,
            columns,
            rows,
            1,
            all,
            rows,
            all,
            rows,
            0,
            subspace.matrix(),
            columns);
        count = subspace.solve(threshold, checkpoint);
        vectors = owner.allocate(bytes(rows, columns));
        for (int i = 0; i < count; i++) {
          float scale = (float) (1 / Math.sqrt(subspace.value(i)));
          long column = subspace.vectors() + bytes(columns, i);
          for (long at = column; at < column + bytes(columns, 1); at += Float.BYTES) {
            Raw.setFloat(at, scale * Raw.getFloat(at));
          }
        }
        BLAS.gemm(
            Form.PLAIN,
            Form.PLAIN,
            rows,
            count,
            columns,
            1,
            all,
            rows,
            subspace.vectors(),
            columns,
            0,
            vectors,
            rows);
        projector = owner.allocate(bytes(rows, rows));
      }
      checkpoint.run();
      BLAS.herk(Form.PLAIN, rows, count, 1f / kernel.elements(), vectors, rows, 0, projector, rows);
      return onRealBasis(owner.own(sumDiagonals(projector)));
    }
  }

  /** The patches of this extent along the last axis, at every position where they fit. */
  private ComplexArray patches(ComplexArray region, long extent) {
    View view = View.of(region);
    long[] sizes = new long[8];
    long[] strides = new long[sizes.length];
    for (int axis = 0; axis < 3; axis++) {
      sizes[axis] = axis == last ? 1 : kernel.size(axis);
      sizes[5 + axis] = axis == last ? view.size(axis) - extent + 1 : positions.size(axis);
      strides[axis] = view.stride(axis);
      strides[5 + axis] = view.stride(axis);
    }
    sizes[3] = coils;
    strides[3] = view.stride(3);
    sizes[4] = extent;
    strides[4] = view.stride(last);
    return Viewed.array(
            ComplexArray.class, new View(view.buffer(), view.address(), sizes, strides), false)
        .copy();
  }

  /** Each block follows from the one before on its diagonal: one layer leaves and one enters. */
  private void covariance(ComplexArray region, long matrix) {
    try (ComplexArray flat = patches(region, 1)) {
      long layers = View.of(flat).address();
      Pool.alone(
          () -> {
            slideBlocks(layers, matrix);
            mirror(matrix);
          });
    }
  }

  private void slideBlocks(long layers, long matrix) {
    int extent = (int) kernel.size(last);
    int slides = (int) positions.size(last);
    int height = rows / extent;
    int width = columns / slides;
    long layer = bytes(height, width);
    for (int column = 0; column < extent; column++) {
      for (int row = column; row < extent; row++) {
        long block = matrix + bytes(height, row) + bytes(rows, height * column);
        long left = layers + row * layer;
        long right = layers + column * layer;
        if (column == 0) {
          addProducts(block, height, width * slides, 1, left, right, 0);
        } else {
          for (int i = 0; i < height; i++) {
            long to = block + bytes(rows, i);
            Raw.copy(to, to - bytes(rows + 1, height), bytes(height, 1));
          }
          addProducts(block, height, width, -1, left - layer, right - layer, 1);
          addProducts(
              block,
              height,
              width,
              1,
              left + (slides - 1) * layer,
              right + (slides - 1) * layer,
              1);
        }
      }
    }
  }

  private void addProducts(
      long block, int height, int count, float sign, long left, long right, float kept) {
    BLAS.gemm(
        Form.PLAIN,
        Form.ADJOINT,
        height,
        height,
        count,
        sign,
        left,
        height,
        right,
        height,
        kept,
        block,
        rows);
  }

  private void mirror(long matrix) {
    int tile = 8;
    for (int first = 0; first < rows; first += tile) {
      for (int row = first; row < rows; row++) {
        for (int column = first; column < Math.min(first + tile, row); column++) {
          long from = matrix + bytes(rows, column) + bytes(row, 1);
          Raw.setComplex(
              matrix + bytes(rows, row) + bytes(column, 1),
              Raw.getFloat(from),
              -Raw.getFloat(from + Float.BYTES));
        }
      }
    }
  }

  /** Sums a lower triangle by pair of coils and by distance, and adds the mirror image. */
  private ComplexArray sumDiagonals(long projector) {
    Shape shape =
        Shape.of(
            coils, coils, 2 * kernel.size(0) - 1, 2 * kernel.size(1) - 1, 2 * kernel.size(2) - 1);
    try (ComplexArray half = ComplexArray.zeros(shape)) {
      View sums = View.of(half);
      long[] ofRow = new long[rows];
      long[] ofColumn = new long[rows];
      long inner = kernel.elements() / kernel.size(last);
      for (int i = 0; i < rows; i++) {
        long coil = i / inner % coils;
        long[] place = Arrays.copyOf(kernel.indices(i % inner + inner * (i / inner / coils)), 3);
        ofRow[i] = coil * sums.stride(0);
        ofColumn[i] = sums.address() + coil * sums.stride(1);
        for (int axis = 0; axis < 3; axis++) {
          ofRow[i] += place[axis] * sums.stride(2 + axis);
          ofColumn[i] += (kernel.size(axis) - 1 - place[axis]) * sums.stride(2 + axis);
        }
      }
      Pool.alone(
          () -> {
            for (int column = 0; column < rows; column++) {
              long source = projector + bytes(rows, column);
              Raw.setFloat(source + bytes(column, 1), Raw.getFloat(source + bytes(column, 1)) / 2);
              addColumn(ofColumn[column], ofRow, source, column);
            }
          });
      ComplexArray mirrored =
          half.transpose(Axis.of(0), Axis.of(1)).flip(Axis.of(2)).flip(Axis.of(3)).flip(Axis.of(4));
      ComplexArray whole = ArrayMath.conjugate(half.like(shape), mirrored);
      return ArrayMath.combine(whole, 1, whole, 1, half);
    }
  }

  private static void addColumn(long target, long[] offsets, long source, int first) {
    for (int row = first; row < offsets.length; row++) {
      long to = target + offsets[row];
      long from = source + bytes(row, 1);
      Raw.setComplex(
          to,
          Raw.getFloat(to) + Raw.getFloat(from),
          Raw.getFloat(to + Float.BYTES) + Raw.getFloat(from + Float.BYTES));
    }
  }

  /**
   * Turns the factors of exp(idθ) and exp(−idθ) into those of cos dθ and sin dθ, in their places.
   */
  private ComplexArray onRealBasis(ComplexArray series) {
    for (Axis axis : kernel.axes()) {
      Axis along = Axis.of(axis.index() + 2);
      long size = kernel.size(axis);
      ComplexArray positive = series.range(along, size, 2 * size - 1);
      ComplexArray negative = series.range(along, 0, size - 1).flip(along);
      try (ComplexArray difference = ArrayMath.subtract(positive, negative)) {
        ArrayMath.combine(positive, 2, positive, -1, difference);
        ArrayMath.scale(negative, difference, new Complex(0, 1));
      }
    }
    return series.share();
  }
}
