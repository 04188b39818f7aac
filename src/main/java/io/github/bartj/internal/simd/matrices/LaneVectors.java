package io.github.bartj.internal.simd.matrices;

import static io.github.bartj.internal.memory.Raw.ALL;
import static io.github.bartj.internal.simd.Lanes.ADDRESS;
import static io.github.bartj.internal.simd.Lanes.BYTES;
import static io.github.bartj.internal.simd.Lanes.F;
import static io.github.bartj.internal.simd.Lanes.LE;
import static io.github.bartj.internal.simd.Lanes.PAIR;
import static jdk.incubator.vector.FloatVector.broadcast;
import static jdk.incubator.vector.FloatVector.fromMemorySegment;

import jdk.incubator.vector.FloatVector;
import jdk.incubator.vector.VectorOperators;

/**
 * Linear algebra on small vectors and matrices, of which each lane of a lane block holds its own.
 */
final class LaneVectors {
  /** A matrix is stored in panels of this many rows, column after column. */
  static final int PANEL = 4;

  /** Its reciprocal root is finite, and no squared norm that matters is below it. */
  private static final float TINY = 1e-30f;

  private LaneVectors() {}

  /** The byte offset of an element in a matrix with this many columns. */
  static long element(int row, int column, int columns) {
    return ((long) (row / PANEL * columns + column) * PANEL + row % PANEL) * PAIR;
  }

  /** Sets {@link #PANEL} elements of out to one panel times x. */
  static void multiplyPanel(long out, long panel, long x, int columns) {
    FloatVector r0 = FloatVector.zero(F);
    FloatVector i0 = r0;
    FloatVector r1 = r0;
    FloatVector i1 = r0;
    FloatVector r2 = r0;
    FloatVector i2 = r0;
    FloatVector r3 = r0;
    FloatVector i3 = r0;
    for (int column = 0; column < columns; column++) {
      long at = (x + (long) column * PAIR) & ADDRESS;
      long a = (panel + (long) column * PANEL * PAIR) & ADDRESS;
      FloatVector real = fromMemorySegment(F, ALL, at, LE);
      FloatVector imaginary = fromMemorySegment(F, ALL, at + BYTES, LE);
      FloatVector negated = imaginary.neg();
      FloatVector p = fromMemorySegment(F, ALL, a, LE);
      FloatVector q = fromMemorySegment(F, ALL, a + BYTES, LE);
      r0 = q.fma(negated, p.fma(real, r0));
      i0 = q.fma(real, p.fma(imaginary, i0));
      p = fromMemorySegment(F, ALL, a + 2L * BYTES, LE);
      q = fromMemorySegment(F, ALL, a + 3L * BYTES, LE);
      r1 = q.fma(negated, p.fma(real, r1));
      i1 = q.fma(real, p.fma(imaginary, i1));
      p = fromMemorySegment(F, ALL, a + 4L * BYTES, LE);
      q = fromMemorySegment(F, ALL, a + 5L * BYTES, LE);
      r2 = q.fma(negated, p.fma(real, r2));
      i2 = q.fma(real, p.fma(imaginary, i2));
      p = fromMemorySegment(F, ALL, a + 6L * BYTES, LE);
      q = fromMemorySegment(F, ALL, a + 7L * BYTES, LE);
      r3 = q.fma(negated, p.fma(real, r3));
      i3 = q.fma(real, p.fma(imaginary, i3));
    }
    long to = out & ADDRESS;
    r0.intoMemorySegment(ALL, to, LE);
    i0.intoMemorySegment(ALL, to + BYTES, LE);
    r1.intoMemorySegment(ALL, to + 2L * BYTES, LE);
    i1.intoMemorySegment(ALL, to + 3L * BYTES, LE);
    r2.intoMemorySegment(ALL, to + 4L * BYTES, LE);
    i2.intoMemorySegment(ALL, to + 5L * BYTES, LE);
    r3.intoMemorySegment(ALL, to + 6L * BYTES, LE);
    i3.intoMemorySegment(ALL, to + 7L * BYTES, LE);
  }

  /** out = kept out + sign factor x, for a factor of one element. */
  static void addScaled(long out, float kept, float sign, long factor, long x, int count) {
    FloatVector fr = fromMemorySegment(F, ALL, factor & ADDRESS, LE).mul(sign);
    FloatVector fi = fromMemorySegment(F, ALL, (factor + BYTES) & ADDRESS, LE).mul(sign);
    FloatVector keep = broadcast(F, kept);
    for (int i = 0; i < count; i++) {
      long from = (x + (long) i * PAIR) & ADDRESS;
      long to = (out + (long) i * PAIR) & ADDRESS;
      FloatVector xr = fromMemorySegment(F, ALL, from, LE);
      FloatVector xi = fromMemorySegment(F, ALL, from + BYTES, LE);
      fromMemorySegment(F, ALL, to, LE)
          .fma(keep, fr.mul(xr).sub(fi.mul(xi)))
          .intoMemorySegment(ALL, to, LE);
      fromMemorySegment(F, ALL, to + BYTES, LE)
          .fma(keep, fr.fma(xi, fi.mul(xr)))
          .intoMemorySegment(ALL, to + BYTES, LE);
    }
  }

  /**
   * Sets unit = x / ‖x‖, and the real parts of one element to ‖x‖. Returns whether unit has moved
   * by more than the root of {@code settled} in any lane.
   */
  static boolean normalise(long unit, long norm, long x, int count, float settled) {
    FloatVector real = FloatVector.zero(F);
    FloatVector imaginary = real;
    for (int i = 0; i < count; i++) {
      long at = (x + (long) i * PAIR) & ADDRESS;
      FloatVector xr = fromMemorySegment(F, ALL, at, LE);
      FloatVector xi = fromMemorySegment(F, ALL, at + BYTES, LE);
      real = xr.fma(xr, real);
      imaginary = xi.fma(xi, imaginary);
    }
    FloatVector length = real.add(imaginary).add(TINY).sqrt();
    length.intoMemorySegment(ALL, norm & ADDRESS, LE);
    FloatVector scale = broadcast(F, 1).div(length);
    FloatVector moved = FloatVector.zero(F);
    for (int i = 0; i < count; i++) {
      long from = (x + (long) i * PAIR) & ADDRESS;
      long to = (unit + (long) i * PAIR) & ADDRESS;
      FloatVector xr = fromMemorySegment(F, ALL, from, LE).mul(scale);
      FloatVector xi = fromMemorySegment(F, ALL, from + BYTES, LE).mul(scale);
      FloatVector dr = xr.sub(fromMemorySegment(F, ALL, to, LE));
      FloatVector di = xi.sub(fromMemorySegment(F, ALL, to + BYTES, LE));
      moved = moved.add(dr.fma(dr, di.mul(di)));
      xr.intoMemorySegment(ALL, to, LE);
      xi.intoMemorySegment(ALL, to + BYTES, LE);
    }
    return moved.compare(VectorOperators.GT, settled).anyTrue();
  }
}
