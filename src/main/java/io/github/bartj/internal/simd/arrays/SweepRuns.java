package io.github.bartj.internal.simd.arrays;

import static io.github.bartj.internal.memory.Raw.ALL;
import static io.github.bartj.internal.simd.Lanes.ADDRESS;
import static io.github.bartj.internal.simd.Lanes.BYTES;
import static io.github.bartj.internal.simd.Lanes.F;
import static io.github.bartj.internal.simd.Lanes.LE;
import static io.github.bartj.internal.simd.Lanes.SWAP;
import static jdk.incubator.vector.FloatVector.broadcast;
import static jdk.incubator.vector.FloatVector.fromMemorySegment;

import jdk.incubator.vector.FloatVector;

/** The kernels that a sweep needs beyond {@link Runs}. */
final class SweepRuns {
  private SweepRuns() {}

  /** The weighted sum of four runs. */
  static void sum(long out, float[] weights, long[] runs, int vectors) {
    FloatVector a = broadcast(F, weights[0]);
    FloatVector b = broadcast(F, weights[1]);
    FloatVector c = broadcast(F, weights[2]);
    FloatVector d = broadcast(F, weights[3]);
    long w = runs[0];
    long x = runs[1];
    long y = runs[2];
    long z = runs[3];
    for (int i = 0; i < vectors; i++) {
      long at = (long) i * BYTES;
      FloatVector sum = fromMemorySegment(F, ALL, (w + at) & ADDRESS, LE).mul(a);
      sum = fromMemorySegment(F, ALL, (x + at) & ADDRESS, LE).fma(b, sum);
      sum = fromMemorySegment(F, ALL, (y + at) & ADDRESS, LE).fma(c, sum);
      sum = fromMemorySegment(F, ALL, (z + at) & ADDRESS, LE).fma(d, sum);
      sum.intoMemorySegment(ALL, (out + at) & ADDRESS, LE);
    }
  }

  /** Adds the square of each float. */
  static void addSquares(long sums, long x, int vectors) {
    for (int i = 0; i < vectors; i++) {
      long at = (long) i * BYTES;
      FloatVector u = fromMemorySegment(F, ALL, (x + at) & ADDRESS, LE);
      u.fma(u, fromMemorySegment(F, ALL, (sums + at) & ADDRESS, LE))
          .intoMemorySegment(ALL, (sums + at) & ADDRESS, LE);
    }
  }

  /** Turns sums of squares into the fraction that soft thresholding keeps, in both parts. */
  static void keptFractions(long sums, float threshold, int vectors) {
    FloatVector limit = broadcast(F, threshold);
    FloatVector one = broadcast(F, 1f);
    FloatVector tiny = broadcast(F, Float.MIN_NORMAL);
    for (int i = 0; i < vectors; i++) {
      long at = (sums + (long) i * BYTES) & ADDRESS;
      FloatVector squares = fromMemorySegment(F, ALL, at, LE);
      FloatVector kept = one.sub(limit.div(squares.add(squares.rearrange(SWAP)).sqrt().add(tiny)));
      kept.blend(FloatVector.zero(F), kept.lt(FloatVector.zero(F))).intoMemorySegment(ALL, at, LE);
    }
  }

  /** out = (base + gain kept) x. */
  static void weigh(long out, long x, long kept, float base, float gain, int vectors) {
    FloatVector offset = broadcast(F, base);
    FloatVector slope = broadcast(F, gain);
    for (int i = 0; i < vectors; i++) {
      long at = (long) i * BYTES;
      fromMemorySegment(F, ALL, (kept + at) & ADDRESS, LE)
          .fma(slope, offset)
          .mul(fromMemorySegment(F, ALL, (x + at) & ADDRESS, LE))
          .intoMemorySegment(ALL, (out + at) & ADDRESS, LE);
    }
  }
}
