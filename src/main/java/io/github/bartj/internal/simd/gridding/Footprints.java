package io.github.bartj.internal.simd.gridding;

import static io.github.bartj.internal.memory.Raw.ALL;
import static io.github.bartj.internal.simd.Lanes.ADDRESS;
import static io.github.bartj.internal.simd.Lanes.BYTES;
import static io.github.bartj.internal.simd.Lanes.F;
import static io.github.bartj.internal.simd.Lanes.LE;
import static java.lang.foreign.ValueLayout.JAVA_FLOAT_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_INT_UNALIGNED;
import static jdk.incubator.vector.FloatVector.broadcast;
import static jdk.incubator.vector.FloatVector.fromMemorySegment;

import jdk.incubator.vector.FloatVector;

/**
 * The inner loops of gridding: between a run of sorted samples and the rows of one plane. The
 * columns are written out because the compiler unrolls no loop this short; each test on their
 * number goes the same way every time.
 */
final class Footprints {
  private static final int UNROLLED = 8;

  /** Weights are loaded for all unrolled columns, also past the end of the last record. */
  static final int OVERREAD = UNROLLED * Float.BYTES;

  private final int width;
  private final int rowWeights;
  private final int depthWeights;
  private final int recordBytes;
  private final long pitch;

  Footprints(GridAxis[] axes, int recordBytes, long pitch) {
    width = axes[0].width;
    rowWeights = SortedSamples.weightsOffset(axes, 1);
    depthWeights = SortedSamples.weightsOffset(axes, 2);
    this.recordBytes = recordBytes;
    this.pitch = pitch;
  }

  /**
   * Adds the values to the cells, or the cells to the values, for the kernel's rows from {@code
   * fromTap} up to {@code toTap} in its plane {@code depthTap}. {@code row} is the first of those.
   */
  void apply(
      boolean spread,
      long records,
      long values,
      int count,
      long row,
      int fromTap,
      int toTap,
      int depthTap) {
    int fromRow = rowWeights + fromTap * Float.BYTES;
    int toRow = rowWeights + toTap * Float.BYTES;
    int depth = depthWeights + depthTap * Float.BYTES;
    for (int column = 0; column < width; column += UNROLLED) {
      long start = row + (long) column * BYTES;
      int weights = (1 + column) * Float.BYTES;
      if (spread) {
        spread(records, values, count, start, fromRow, toRow, depth, weights, width - column);
      } else {
        interpolate(records, values, count, start, fromRow, toRow, depth, weights, width - column);
      }
    }
  }

  private void spread(
      long records,
      long values,
      int count,
      long row,
      int fromRow,
      int toRow,
      int depthWeight,
      int columnWeights,
      int columns) {
    for (int i = 0; i < count; i++) {
      long record = (records + (long) i * recordBytes) & ADDRESS;
      long x = (record + columnWeights) & ADDRESS;
      long first = row + ALL.get(JAVA_INT_UNALIGNED, record);
      long at = (values + (long) i * BYTES) & ADDRESS;
      FloatVector depth =
          broadcast(F, ALL.get(JAVA_FLOAT_UNALIGNED, (record + depthWeight) & ADDRESS));
      FloatVector value = fromMemorySegment(F, ALL, at, LE).mul(depth);
      FloatVector v0 = value.mul(broadcast(F, ALL.get(JAVA_FLOAT_UNALIGNED, x)));
      FloatVector v1 = value.mul(broadcast(F, ALL.get(JAVA_FLOAT_UNALIGNED, x + 4)));
      FloatVector v2 = value.mul(broadcast(F, ALL.get(JAVA_FLOAT_UNALIGNED, x + 8)));
      FloatVector v3 = value.mul(broadcast(F, ALL.get(JAVA_FLOAT_UNALIGNED, x + 12)));
      FloatVector v4 = value.mul(broadcast(F, ALL.get(JAVA_FLOAT_UNALIGNED, x + 16)));
      FloatVector v5 = value.mul(broadcast(F, ALL.get(JAVA_FLOAT_UNALIGNED, x + 20)));
      FloatVector v6 = value.mul(broadcast(F, ALL.get(JAVA_FLOAT_UNALIGNED, x + 24)));
      FloatVector v7 = value.mul(broadcast(F, ALL.get(JAVA_FLOAT_UNALIGNED, x + 28)));
      for (long y = record + fromRow, q = first; y < record + toRow; y += Float.BYTES, q += pitch) {
        FloatVector weight = broadcast(F, ALL.get(JAVA_FLOAT_UNALIGNED, y & ADDRESS));
        long p = q & ADDRESS;
        v0.fma(weight, fromMemorySegment(F, ALL, p, LE)).intoMemorySegment(ALL, p, LE);
        if (columns > 1) {
          v1.fma(weight, fromMemorySegment(F, ALL, p + BYTES, LE))
              .intoMemorySegment(ALL, p + BYTES, LE);
        }
        if (columns > 2) {
          v2.fma(weight, fromMemorySegment(F, ALL, p + 2L * BYTES, LE))
              .intoMemorySegment(ALL, p + 2L * BYTES, LE);
        }
        if (columns > 3) {
          v3.fma(weight, fromMemorySegment(F, ALL, p + 3L * BYTES, LE))
              .intoMemorySegment(ALL, p + 3L * BYTES, LE);
        }
        if (columns > 4) {
          v4.fma(weight, fromMemorySegment(F, ALL, p + 4L * BYTES, LE))
              .intoMemorySegment(ALL, p + 4L * BYTES, LE);
          if (columns > 5) {
            v5.fma(weight, fromMemorySegment(F, ALL, p + 5L * BYTES, LE))
                .intoMemorySegment(ALL, p + 5L * BYTES, LE);
          }
          if (columns > 6) {
            v6.fma(weight, fromMemorySegment(F, ALL, p + 6L * BYTES, LE))
                .intoMemorySegment(ALL, p + 6L * BYTES, LE);
          }
          if (columns > 7) {
            v7.fma(weight, fromMemorySegment(F, ALL, p + 7L * BYTES, LE))
                .intoMemorySegment(ALL, p + 7L * BYTES, LE);
          }
        }
      }
    }
  }

  private void interpolate(
      long records,
      long values,
      int count,
      long row,
      int fromRow,
      int toRow,
      int depthWeight,
      int columnWeights,
      int columns) {
    for (int i = 0; i < count; i++) {
      long record = (records + (long) i * recordBytes) & ADDRESS;
      long x = (record + columnWeights) & ADDRESS;
      long first = row + ALL.get(JAVA_INT_UNALIGNED, record);
      long at = (values + (long) i * BYTES) & ADDRESS;
      FloatVector depth =
          broadcast(F, ALL.get(JAVA_FLOAT_UNALIGNED, (record + depthWeight) & ADDRESS));
      FloatVector w0 = broadcast(F, ALL.get(JAVA_FLOAT_UNALIGNED, x));
      FloatVector w1 = broadcast(F, ALL.get(JAVA_FLOAT_UNALIGNED, x + 4));
      FloatVector w2 = broadcast(F, ALL.get(JAVA_FLOAT_UNALIGNED, x + 8));
      FloatVector w3 = broadcast(F, ALL.get(JAVA_FLOAT_UNALIGNED, x + 12));
      FloatVector w4 = broadcast(F, ALL.get(JAVA_FLOAT_UNALIGNED, x + 16));
      FloatVector w5 = broadcast(F, ALL.get(JAVA_FLOAT_UNALIGNED, x + 20));
      FloatVector w6 = broadcast(F, ALL.get(JAVA_FLOAT_UNALIGNED, x + 24));
      FloatVector w7 = broadcast(F, ALL.get(JAVA_FLOAT_UNALIGNED, x + 28));
      FloatVector total = FloatVector.zero(F);
      for (long y = record + fromRow, q = first; y < record + toRow; y += Float.BYTES, q += pitch) {
        FloatVector weight = broadcast(F, ALL.get(JAVA_FLOAT_UNALIGNED, y & ADDRESS));
        long p = q & ADDRESS;
        FloatVector sum = fromMemorySegment(F, ALL, p, LE).mul(w0);
        if (columns > 1) {
          sum = fromMemorySegment(F, ALL, p + BYTES, LE).fma(w1, sum);
        }
        if (columns > 2) {
          sum = fromMemorySegment(F, ALL, p + 2L * BYTES, LE).fma(w2, sum);
        }
        if (columns > 3) {
          sum = fromMemorySegment(F, ALL, p + 3L * BYTES, LE).fma(w3, sum);
        }
        if (columns > 4) {
          sum = fromMemorySegment(F, ALL, p + 4L * BYTES, LE).fma(w4, sum);
          if (columns > 5) {
            sum = fromMemorySegment(F, ALL, p + 5L * BYTES, LE).fma(w5, sum);
          }
          if (columns > 6) {
            sum = fromMemorySegment(F, ALL, p + 6L * BYTES, LE).fma(w6, sum);
          }
          if (columns > 7) {
            sum = fromMemorySegment(F, ALL, p + 7L * BYTES, LE).fma(w7, sum);
          }
        }
        total = sum.fma(weight, total);
      }
      total.fma(depth, fromMemorySegment(F, ALL, at, LE)).intoMemorySegment(ALL, at, LE);
    }
  }
}
