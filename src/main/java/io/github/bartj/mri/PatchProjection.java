package io.github.bartj.mri;

import static io.github.bartj.internal.backend.LinearAlgebra.bytes;

import io.github.bartj.array.ArrayMath;
import io.github.bartj.array.Axis;
import io.github.bartj.array.ComplexArray;
import io.github.bartj.array.Shape;
import io.github.bartj.internal.backend.LinearAlgebra;
import io.github.bartj.internal.backend.LinearAlgebra.Form;
import io.github.bartj.internal.memory.Rounds;
import io.github.bartj.internal.memory.View;
import io.github.bartj.internal.memory.Workspace;
import io.github.bartj.internal.parallel.Cancellation;
import java.util.Arrays;
import java.util.function.BiConsumer;

/**
 * Projects each patch of k-space onto the main singular vectors of all patches, and averages them
 * where they overlap. The vectors come from the small Gram matrix, and the patches exist only a few
 * layers at a time.
 */
final class PatchProjection {
  private static final LinearAlgebra BLAS = LinearAlgebra.THREADED;
  private static final int SIDE = 6;
  private static final int ROWS_AT_A_TIME = 1024;

  private final Shape kernel;
  private final Shape positions;
  private final Axis last;
  private final int layers;
  private final int columns;
  private final int rank;
  private final ComplexArray patches;
  private final ComplexArray shares;
  private final long gram;
  private final long values;
  private final long vectors;
  private final long coefficients;

  PatchProjection(Shape kspace, double share, Workspace owner) {
    long[] sizes = Arrays.copyOf(kspace.sizes(), 3);
    kernel = Shape.of(Arrays.stream(sizes).map(size -> Math.min(size, SIDE)).toArray());
    positions = Shape.of(Arrays.stream(sizes).map(size -> Math.max(1, size - SIDE + 1)).toArray());
    last = Axis.of(positions.rank() - 1);
    long layer = positions.without(last).elements();
    layers = Math.clamp(ROWS_AT_A_TIME / layer, 1, (int) positions.size(last));
    int rows = Math.toIntExact(layer * layers);
    columns = Math.toIntExact(kernel.elements() * kspace.size(Axis.COIL));
    // BART counts in single precision.
    rank = (int) Math.ceil((float) share * (float) Math.min(positions.elements(), columns));
    patches = owner.own(ComplexArray.allocate(Shape.of((long) rows * columns)));
    gram = owner.allocate(bytes(columns, columns));
    values = owner.allocate((long) columns * Float.BYTES);
    vectors = owner.allocate(bytes(columns, rank));
    coefficients = owner.allocate(bytes(rows, rank));
    shares = owner.own(ComplexArray.zeros(Shape.of(sizes)));
    ComplexArray one = owner.own(ComplexArray.ones(Shape.of()));
    for (long offset = 0; offset < kernel.elements(); offset++) {
      ComplexArray covered = window(shares, offset, 0, positions.size(last));
      ArrayMath.combine(covered, 1, covered, 1, one);
    }
    ArrayMath.reciprocal(shares, shares);
  }

  void apply(ComplexArray in, ComplexArray out) {
    long matrix = View.of(patches).address();
    long chunks = Math.ceilDiv(positions.size(last), layers);
    for (long chunk : Rounds.of(chunks)) {
      int rows = pair(in, chunk, (window, column) -> column.copyFrom(window));
      BLAS.herk(Form.ADJOINT, columns, rows, 1, matrix, rows, chunk == 0 ? 0 : 1, gram, columns);
    }
    BLAS.largestEigenpairs(columns, gram, rank, values, vectors);
    out.fill(0, 0);
    for (long chunk : Rounds.of(chunks)) {
      int rows = pair(in, chunk, (window, column) -> column.copyFrom(window));
      BLAS.gemm(
          Form.PLAIN,
          Form.PLAIN,
          rows,
          rank,
          columns,
          1,
          matrix,
          rows,
          vectors,
          columns,
          0,
          coefficients,
          rows);
      BLAS.gemm(
          Form.PLAIN,
          Form.ADJOINT,
          rows,
          columns,
          rank,
          1,
          coefficients,
          rows,
          vectors,
          columns,
          0,
          matrix,
          rows);
      var _ = pair(out, chunk, (window, column) -> ArrayMath.combine(window, 1, window, 1, column));
    }
    ArrayMath.multiply(out, out, shares);
  }

  /** Pairs each shifted window of some layers with its columns, and returns the number of rows. */
  private int pair(ComplexArray kspace, long chunk, BiConsumer<ComplexArray, ComplexArray> action) {
    Cancellation.check("SAKE");
    long first = chunk * layers;
    long count = Math.min(layers, positions.size(last) - first);
    for (long offset = 0; offset < kernel.elements(); offset++) {
      ComplexArray window = window(kspace, offset, first, count);
      long size = window.shape().elements();
      action.accept(
          window,
          patches.range(Axis.READ, offset * size, (offset + 1) * size).reshape(window.shape()));
    }
    return (int) positions.with(last, count).elements();
  }

  private ComplexArray window(ComplexArray kspace, long offset, long first, long count) {
    long[] shift = Arrays.copyOf(kernel.indices(offset), 3);
    ComplexArray window = kspace;
    for (Axis axis : Axis.spatial()) {
      long from = shift[axis.index()] + (axis == last ? first : 0);
      window = window.range(axis, from, from + (axis == last ? count : positions.size(axis)));
    }
    return window;
  }
}
