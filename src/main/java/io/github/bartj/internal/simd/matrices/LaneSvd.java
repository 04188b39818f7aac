package io.github.bartj.internal.simd.matrices;

import static io.github.bartj.internal.simd.Lanes.BYTES;
import static io.github.bartj.internal.simd.Lanes.LANES;
import static io.github.bartj.internal.simd.Lanes.PAIR;

import io.github.bartj.internal.memory.Raw;
import io.github.bartj.internal.memory.Workspace;
import io.github.bartj.internal.simd.Runs;

/**
 * Soft thresholding of the singular values of a tall matrix A in each lane.
 *
 * <p>Gram-Schmidt gives A = Q R. One-sided Jacobi rotations turn the columns of Rᴴ into V Σ. The
 * result is A V max(0, 1 - t / Σ) Vᴴ. Going through AᴴA instead would lose the singular values
 * below 3e-4 of the largest, which is where small thresholds act.
 */
final class LaneSvd {
  private static final int MOST_SWEEPS = 30;
  private static final long PRODUCTS = 4L * BYTES;

  /** A column whose squared norm is below this, in a matrix of norm 1, is rounding error. */
  private static final float NEGLIGIBLE = 1e-20f;

  /** A threshold that leaves nothing of a matrix of norm 1. */
  private static final float ABOVE_ALL = 2;

  /** The columns of A, as lane blocks {@link #stride} bytes apart. */
  final long input;

  /** The columns of the result, and before that those of Q. */
  final long output;

  final long stride;

  private final int rows;
  private final int columns;
  private final long smallStride;
  private final long factor;
  private final long projector;
  private final long products;
  private final long scales;
  private final long thresholds;
  private final float[] norms = new float[LANES];

  LaneSvd(int rows, int columns, Workspace owner) {
    this.rows = rows;
    this.columns = columns;
    stride = strideFor(rows);
    smallStride = strideFor(columns);
    input = owner.allocateZeros(columns * stride);
    output = owner.allocateZeros(columns * stride);
    factor = owner.allocateZeros(columns * smallStride);
    projector = owner.allocateZeros(columns * smallStride);
    products = owner.allocateZeros(columns * PRODUCTS + PAIR);
    scales = products + columns * PRODUCTS;
    thresholds = scales + BYTES;
  }

  void shrink(float threshold, boolean screened) {
    normalise(threshold);
    int alive = lanesAlive();
    if (screened) {
      alive = screen(alive);
    }
    if (alive == 0) {
      Raw.clear(output, columns * stride);
      return;
    }
    triangulate();
    boolean settled = false;
    for (int sweep = 0; sweep < MOST_SWEEPS && !settled; sweep++) {
      settled = sweep();
    }
    for (int i = 0; i < columns; i++) {
      long column = factor + i * smallStride;
      LaneColumns.products(products, column, column, columns);
      LaneColumns.shrinkageRoots(products, thresholds);
      LaneColumns.scale(column, column, products, columns);
    }
    multiply(projector, factor, smallStride, columns, factor, PAIR, smallStride, -1);
    multiply(output, input, stride, rows, projector, smallStride, PAIR, 1);
  }

  /** Whole tiles, and an odd number of elements, so that columns fall into different cache sets. */
  private static long strideFor(int length) {
    return ((long) Math.ceilDiv(length, LaneColumns.TILE) * LaneColumns.TILE + 1) * PAIR;
  }

  /** Scales to norm 1, so that no product of squares overflows. */
  private void normalise(float threshold) {
    for (int i = 0; i < columns; i++) {
      LaneColumns.products(products, input + i * stride, input + i * stride, rows);
      for (int lane = 0; lane < LANES; lane++) {
        norms[lane] = (i == 0 ? 0 : norms[lane]) + Raw.getFloat(products + 4L * lane);
      }
    }
    for (int lane = 0; lane < LANES; lane++) {
      float scale = (float) (1 / Math.sqrt(norms[lane] + Float.MIN_NORMAL));
      Raw.setFloat(scales + 4L * lane, scale);
      Raw.setFloat(thresholds + 4L * lane, Math.clamp(threshold * scale, 1e-7f, ABOVE_ALL));
    }
  }

  /** A bit for each lane whose norm is above its threshold, so that something may be left. */
  private int lanesAlive() {
    int alive = 0;
    for (int lane = 0; lane < LANES; lane++) {
      alive |= Raw.getFloat(thresholds + 4L * lane) >= 1 ? 0 : 1 << lane;
    }
    return alive;
  }

  /** Clears the lanes whose ‖AᵀA‖∞ is below t², and returns the others. Most pass at once. */
  private int screen(int alive) {
    int doubtful = alive;
    Runs.clear(products, columns);
    for (int i = 0; i < columns && doubtful != 0; i++) {
      long sum = products + (long) i * BYTES;
      for (int j = i; j < columns && doubtful != 0; j++) {
        long mirrored = j == i ? projector : products + (long) j * BYTES;
        LaneColumns.addSize(sum, mirrored, input + i * stride, input + j * stride, scales, rows);
        doubtful &= LaneColumns.belowSquare(sum, thresholds);
      }
    }
    for (int rest = doubtful; rest != 0; rest &= rest - 1) {
      Raw.setFloat(thresholds + 4L * Integer.numberOfTrailingZeros(rest), ABOVE_ALL);
    }
    return alive & ~doubtful;
  }

  private void triangulate() {
    for (int j = 0; j < columns; j++) {
      long column = output + j * stride;
      LaneColumns.scale(column, input + j * stride, scales, rows);
      for (int i = 0; i < j; i++) {
        long entry = factor + i * smallStride + (long) j * PAIR;
        LaneColumns.dot(entry, column, output + i * stride, rows);
        LaneColumns.subtract(column, output + i * stride, entry, rows);
      }
      Runs.clear(factor + j * smallStride, 2 * (j + 1));
      LaneColumns.products(products, column, column, rows);
      LaneColumns.rootAndInverse(factor + j * smallStride + (long) j * PAIR, products, NEGLIGIBLE);
      LaneColumns.scale(column, column, products, rows);
    }
  }

  /**
   * Rotates each pair of columns once, and tells whether that is enough. Pairs with the same sum of
   * indices are independent, so their square roots and divisions can overlap.
   */
  private boolean sweep() {
    boolean settled = true;
    for (int sum = 1; sum < 2 * columns - 2; sum++) {
      int first = Math.max(0, sum - columns + 1);
      long needed = 0;
      for (int p = first; 2 * p < sum; p++) {
        LaneColumns.products(products + p * PRODUCTS, column(p), column(sum - p), columns);
      }
      for (int p = first; 2 * p < sum; p++) {
        int obliquity = LaneColumns.obliquity(products + p * PRODUCTS, thresholds);
        settled &= obliquity < 2;
        if (obliquity > 0) {
          needed |= 1L << (p - first);
          LaneColumns.rotation(products + p * PRODUCTS);
        }
      }
      for (; needed != 0; needed &= needed - 1) {
        int p = first + Long.numberOfTrailingZeros(needed);
        LaneColumns.rotate(column(p), column(sum - p), products + p * PRODUCTS, columns);
      }
    }
    return settled;
  }

  private long column(int index) {
    return factor + index * smallStride;
  }

  /** out = a b, where b is square, lies at any strides, and has this sign of imaginary parts. */
  private void multiply(
      long out, long a, long gap, int length, long b, long across, long down, float sign) {
    for (int row = 0; row < length; row += LaneColumns.TILE) {
      long tile = (long) row * PAIR;
      for (int k = 0; k < columns; k++) {
        LaneColumns.mix(out + k * gap + tile, a + tile, gap, b + k * across, down, sign, columns);
      }
    }
  }
}
