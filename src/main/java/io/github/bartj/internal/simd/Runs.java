package io.github.bartj.internal.simd;

import static io.github.bartj.internal.memory.Raw.ALL;
import static io.github.bartj.internal.simd.Lanes.BYTES;
import static io.github.bartj.internal.simd.Lanes.CONJUGATE;
import static io.github.bartj.internal.simd.Lanes.F;
import static io.github.bartj.internal.simd.Lanes.IMAGINARY_TWICE;
import static io.github.bartj.internal.simd.Lanes.KEEP_REAL;
import static io.github.bartj.internal.simd.Lanes.LANES;
import static io.github.bartj.internal.simd.Lanes.LE;
import static io.github.bartj.internal.simd.Lanes.REAL_TWICE;
import static io.github.bartj.internal.simd.Lanes.SWAP;
import static jdk.incubator.vector.FloatVector.broadcast;
import static jdk.incubator.vector.FloatVector.fromMemorySegment;

import io.github.bartj.internal.memory.Raw;
import jdk.incubator.vector.FloatVector;
import jdk.incubator.vector.VectorOperators;

/** Element-wise kernels on runs of interleaved complex numbers that fill whole vectors. */
public final class Runs {
  private Runs() {}

  public static void copy(long out, long x, int vectors) {
    for (int i = 0; i < vectors; i++) {
      long at = (long) i * BYTES;
      fromMemorySegment(F, ALL, x + at, LE).intoMemorySegment(ALL, out + at, LE);
    }
  }

  public static void fill(long out, float real, float imaginary, int vectors) {
    FloatVector value =
        broadcast(F, imaginary).blend(real, KEEP_REAL.compare(VectorOperators.NE, 0));
    for (int i = 0; i < vectors; i++) {
      value.intoMemorySegment(ALL, out + (long) i * BYTES, LE);
    }
  }

  public static void clear(long out, int vectors) {
    for (int i = 0; i < vectors; i++) {
      FloatVector.zero(F).intoMemorySegment(ALL, out + (long) i * BYTES, LE);
    }
  }

  public static void scale(long out, long x, float real, float imaginary, int vectors) {
    FloatVector straight = broadcast(F, real);
    FloatVector crossed = CONJUGATE.mul(broadcast(F, -imaginary));
    for (int i = 0; i < vectors; i++) {
      long at = (long) i * BYTES;
      FloatVector u = fromMemorySegment(F, ALL, x + at, LE);
      u.fma(straight, u.rearrange(SWAP).mul(crossed)).intoMemorySegment(ALL, out + at, LE);
    }
  }

  public static void combine(long out, float a, long x, float b, long y, int vectors) {
    FloatVector first = broadcast(F, a);
    FloatVector second = broadcast(F, b);
    for (int i = 0; i < vectors; i++) {
      long at = (long) i * BYTES;
      fromMemorySegment(F, ALL, x + at, LE)
          .fma(first, fromMemorySegment(F, ALL, y + at, LE).mul(second))
          .intoMemorySegment(ALL, out + at, LE);
    }
  }

  /** out = x y, where the sign is that of y's imaginary part. */
  public static void multiply(long out, long x, long y, float sign, int vectors) {
    FloatVector signs = CONJUGATE.mul(broadcast(F, -sign));
    for (int i = 0; i < vectors; i++) {
      long at = (long) i * BYTES;
      FloatVector u = fromMemorySegment(F, ALL, x + at, LE);
      FloatVector v = fromMemorySegment(F, ALL, y + at, LE);
      FloatVector crossed = u.rearrange(SWAP).mul(v.rearrange(IMAGINARY_TWICE));
      crossed.fma(signs, u.mul(v.rearrange(REAL_TWICE))).intoMemorySegment(ALL, out + at, LE);
    }
  }

  public static void multiplyAdd(long out, long x, long y, float sign, int vectors) {
    FloatVector signs = CONJUGATE.mul(broadcast(F, -sign));
    for (int i = 0; i < vectors; i++) {
      long at = (long) i * BYTES;
      FloatVector u = fromMemorySegment(F, ALL, x + at, LE);
      FloatVector v = fromMemorySegment(F, ALL, y + at, LE);
      FloatVector crossed = u.rearrange(SWAP).mul(v.rearrange(IMAGINARY_TWICE));
      FloatVector product = crossed.fma(signs, u.mul(v.rearrange(REAL_TWICE)));
      product.add(fromMemorySegment(F, ALL, out + at, LE)).intoMemorySegment(ALL, out + at, LE);
    }
  }

  /** The sum of the products of the floats; {@code spare} is room for one vector. */
  public static double dot(long x, long y, long spare, int vectors) {
    FloatVector sum = FloatVector.zero(F);
    for (int i = 0; i < vectors; i++) {
      long at = (long) i * BYTES;
      sum =
          sum.add(fromMemorySegment(F, ALL, x + at, LE).mul(fromMemorySegment(F, ALL, y + at, LE)));
    }
    sum.intoMemorySegment(ALL, spare, LE);
    double total = 0;
    for (int lane = 0; lane < LANES; lane++) {
      total += Raw.getFloat(spare + (long) lane * Float.BYTES);
    }
    return total;
  }

  /** Replaces the first vector by the sum of all. */
  public static void fold(long x, int vectors) {
    FloatVector sum = FloatVector.zero(F);
    for (int i = 0; i < vectors; i++) {
      sum = sum.add(fromMemorySegment(F, ALL, x + (long) i * BYTES, LE));
    }
    sum.intoMemorySegment(ALL, x, LE);
  }

  public static void softThreshold(long out, long x, float threshold, int vectors) {
    FloatVector limit = broadcast(F, threshold);
    FloatVector one = broadcast(F, 1f);
    FloatVector tiny = broadcast(F, Float.MIN_NORMAL);
    for (int i = 0; i < vectors; i++) {
      long at = (long) i * BYTES;
      FloatVector u = fromMemorySegment(F, ALL, x + at, LE);
      FloatVector squares = u.mul(u);
      FloatVector kept = one.sub(limit.div(squares.add(squares.rearrange(SWAP)).sqrt().add(tiny)));
      u.mul(kept.blend(FloatVector.zero(F), kept.lt(FloatVector.zero(F))))
          .intoMemorySegment(ALL, out + at, LE);
    }
  }

  /** Multiplies the real parts by one factor and the imaginary parts by another. */
  public static void scaleParts(long out, long x, float real, float imaginary, int vectors) {
    FloatVector factors =
        broadcast(F, imaginary).blend(real, KEEP_REAL.compare(VectorOperators.NE, 0));
    for (int i = 0; i < vectors; i++) {
      long at = (long) i * BYTES;
      fromMemorySegment(F, ALL, x + at, LE).mul(factors).intoMemorySegment(ALL, out + at, LE);
    }
  }

  public static void magnitude(long out, long x, int vectors) {
    for (int i = 0; i < vectors; i++) {
      long at = (long) i * BYTES;
      FloatVector u = fromMemorySegment(F, ALL, x + at, LE);
      FloatVector scale = u.abs().add(u.abs().rearrange(SWAP)).add(broadcast(F, Float.MIN_NORMAL));
      FloatVector unit = u.div(scale); // so that the squares neither overflow nor vanish
      FloatVector squares = unit.mul(unit);
      squares
          .add(squares.rearrange(SWAP))
          .sqrt()
          .mul(scale)
          .mul(KEEP_REAL)
          .intoMemorySegment(ALL, out + at, LE);
    }
  }

  public static void realRoot(long out, long x, int vectors) {
    for (int i = 0; i < vectors; i++) {
      long at = (long) i * BYTES;
      FloatVector root = fromMemorySegment(F, ALL, x + at, LE).sqrt();
      root.blend(0f, KEEP_REAL.eq(0f)).intoMemorySegment(ALL, out + at, LE);
    }
  }

  public static void reciprocal(long out, long x, int vectors) {
    for (int i = 0; i < vectors; i++) {
      long at = (long) i * BYTES;
      FloatVector u = fromMemorySegment(F, ALL, x + at, LE);
      FloatVector scale = u.abs().add(u.abs().rearrange(SWAP));
      FloatVector unit = u.div(scale);
      FloatVector squares = unit.mul(unit);
      FloatVector inverse =
          unit.mul(CONJUGATE).div(squares.add(squares.rearrange(SWAP)).mul(scale));
      inverse.blend(0f, scale.eq(0f)).intoMemorySegment(ALL, out + at, LE);
    }
  }

  public static void imaginaryPart(long out, long x, int vectors) {
    for (int i = 0; i < vectors; i++) {
      long at = (long) i * BYTES;
      FloatVector swapped = fromMemorySegment(F, ALL, x + at, LE).rearrange(SWAP);
      swapped.blend(0f, KEEP_REAL.eq(0f)).intoMemorySegment(ALL, out + at, LE);
    }
  }

  /** Of the real parts. With a sign of -1 it is the minimum. */
  public static void maximum(long out, long x, long y, float sign, int vectors) {
    for (int i = 0; i < vectors; i++) {
      long at = (long) i * BYTES;
      FloatVector u = fromMemorySegment(F, ALL, x + at, LE).mul(sign);
      FloatVector larger = u.max(fromMemorySegment(F, ALL, y + at, LE).mul(sign)).mul(sign);
      larger.blend(0f, KEEP_REAL.eq(0f)).intoMemorySegment(ALL, out + at, LE);
    }
  }

  /** Writes 1 where x is less than y, and {@code ifEqual} where they are equal. */
  public static void less(long out, long x, long y, float ifEqual, int vectors) {
    FloatVector equal = KEEP_REAL.mul(ifEqual);
    for (int i = 0; i < vectors; i++) {
      long at = (long) i * BYTES;
      FloatVector u = fromMemorySegment(F, ALL, x + at, LE);
      FloatVector v = fromMemorySegment(F, ALL, y + at, LE);
      FloatVector.zero(F)
          .blend(KEEP_REAL, u.lt(v))
          .blend(equal, u.eq(v))
          .intoMemorySegment(ALL, out + at, LE);
    }
  }

  public static void positiveParts(long out, long x, int vectors) {
    for (int i = 0; i < vectors; i++) {
      long at = (long) i * BYTES;
      FloatVector u = fromMemorySegment(F, ALL, x + at, LE);
      u.blend(0f, u.lt(0f)).intoMemorySegment(ALL, out + at, LE);
    }
  }

  public static void indicator(long out, long x, int vectors) {
    for (int i = 0; i < vectors; i++) {
      long at = (long) i * BYTES;
      FloatVector size = fromMemorySegment(F, ALL, x + at, LE).abs();
      KEEP_REAL
          .blend(0f, size.add(size.rearrange(SWAP)).eq(0f))
          .intoMemorySegment(ALL, out + at, LE);
    }
  }
}
