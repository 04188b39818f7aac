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

/** The kernels of {@link LaneSvd}, on columns that are lane blocks. A scalar is a vector. */
final class LaneColumns {
  /** The rows that {@link #mix} computes at once. */
  static final int TILE = 4;

  /** Squares of the error, relative to the matrix, that is ignored, and that needs a new sweep. */
  private static final float SLIGHT = 1e-12f;

  private static final float GROSS = 1e-8f;

  private LaneColumns() {}

  /** Stores the sum of conj(x) y. */
  static void dot(long out, long first, long second, int count) {
    FloatVector real = FloatVector.zero(F);
    FloatVector imaginary = FloatVector.zero(F);
    for (int i = 0; i < count; i++) {
      long x = (first + (long) i * PAIR) & ADDRESS;
      long y = (second + (long) i * PAIR) & ADDRESS;
      FloatVector xr = fromMemorySegment(F, ALL, x, LE);
      FloatVector xi = fromMemorySegment(F, ALL, x + BYTES, LE);
      FloatVector yr = fromMemorySegment(F, ALL, y, LE);
      FloatVector yi = fromMemorySegment(F, ALL, y + BYTES, LE);
      real = real.add(xr.fma(yr, xi.mul(yi)));
      imaginary = imaginary.add(xr.mul(yi).sub(xi.mul(yr)));
    }
    real.intoMemorySegment(ALL, out, LE);
    imaginary.intoMemorySegment(ALL, out + BYTES, LE);
  }

  /** Stores ‖x‖², ‖y‖², and the sum of conj(x) y. */
  static void products(long out, long first, long second, int count) {
    FloatVector xx = FloatVector.zero(F);
    FloatVector yy = FloatVector.zero(F);
    FloatVector real = FloatVector.zero(F);
    FloatVector imaginary = FloatVector.zero(F);
    for (int i = 0; i < count; i++) {
      long x = (first + (long) i * PAIR) & ADDRESS;
      long y = (second + (long) i * PAIR) & ADDRESS;
      FloatVector xr = fromMemorySegment(F, ALL, x, LE);
      FloatVector xi = fromMemorySegment(F, ALL, x + BYTES, LE);
      FloatVector yr = fromMemorySegment(F, ALL, y, LE);
      FloatVector yi = fromMemorySegment(F, ALL, y + BYTES, LE);
      xx = xx.add(xr.fma(xr, xi.mul(xi)));
      yy = yy.add(yr.fma(yr, yi.mul(yi)));
      real = real.add(xr.fma(yr, xi.mul(yi)));
      imaginary = imaginary.add(xr.mul(yi).sub(xi.mul(yr)));
    }
    xx.intoMemorySegment(ALL, out, LE);
    yy.intoMemorySegment(ALL, out + BYTES, LE);
    real.intoMemorySegment(ALL, out + PAIR, LE);
    imaginary.intoMemorySegment(ALL, out + PAIR + BYTES, LE);
  }

  /** Adds the magnitude of the sum of x y, both scaled, to two sums. */
  static void addSize(long sum, long otherSum, long first, long second, long scales, int count) {
    FloatVector real = FloatVector.zero(F);
    FloatVector imaginary = FloatVector.zero(F);
    for (int i = 0; i < count; i++) {
      long x = (first + (long) i * PAIR) & ADDRESS;
      long y = (second + (long) i * PAIR) & ADDRESS;
      FloatVector xr = fromMemorySegment(F, ALL, x, LE);
      FloatVector xi = fromMemorySegment(F, ALL, x + BYTES, LE);
      FloatVector yr = fromMemorySegment(F, ALL, y, LE);
      FloatVector yi = fromMemorySegment(F, ALL, y + BYTES, LE);
      real = real.add(xr.mul(yr).sub(xi.mul(yi)));
      imaginary = imaginary.add(xr.fma(yi, xi.mul(yr)));
    }
    FloatVector scale = fromMemorySegment(F, ALL, scales, LE);
    FloatVector a = real.mul(scale).mul(scale);
    FloatVector b = imaginary.mul(scale).mul(scale);
    FloatVector size = a.fma(a, b.mul(b)).sqrt();
    fromMemorySegment(F, ALL, sum, LE).add(size).intoMemorySegment(ALL, sum, LE);
    fromMemorySegment(F, ALL, otherSum, LE).add(size).intoMemorySegment(ALL, otherSum, LE);
  }

  /** A bit for each lane whose value is below the square of its threshold. */
  static int belowSquare(long values, long thresholds) {
    FloatVector threshold = fromMemorySegment(F, ALL, thresholds, LE);
    return (int) fromMemorySegment(F, ALL, values, LE).lt(threshold.mul(threshold)).toLong();
  }

  /** x -= conj(factor) y. */
  static void subtract(long first, long second, long factor, int count) {
    FloatVector minusReal = fromMemorySegment(F, ALL, factor, LE).neg();
    FloatVector imaginary = fromMemorySegment(F, ALL, factor + BYTES, LE);
    FloatVector minusImaginary = imaginary.neg();
    for (int i = 0; i < count; i++) {
      long x = (first + (long) i * PAIR) & ADDRESS;
      long y = (second + (long) i * PAIR) & ADDRESS;
      FloatVector xr = fromMemorySegment(F, ALL, x, LE);
      FloatVector xi = fromMemorySegment(F, ALL, x + BYTES, LE);
      FloatVector yr = fromMemorySegment(F, ALL, y, LE);
      FloatVector yi = fromMemorySegment(F, ALL, y + BYTES, LE);
      yr.fma(minusReal, yi.fma(minusImaginary, xr)).intoMemorySegment(ALL, x, LE);
      yi.fma(minusReal, yr.fma(imaginary, xi)).intoMemorySegment(ALL, x + BYTES, LE);
    }
  }

  /** Multiplies by a real factor. */
  static void scale(long out, long in, long factor, int count) {
    FloatVector real = fromMemorySegment(F, ALL, factor, LE);
    for (int i = 0; i < 2 * count; i++) {
      long at = (long) i * BYTES;
      fromMemorySegment(F, ALL, (in + at) & ADDRESS, LE)
          .mul(real)
          .intoMemorySegment(ALL, (out + at) & ADDRESS, LE);
    }
  }

  /** Stores the root of a square, and replaces the square by the root's inverse, or by 0. */
  static void rootAndInverse(long root, long square, float negligible) {
    FloatVector squared = fromMemorySegment(F, ALL, square, LE);
    FloatVector norm = squared.sqrt();
    norm.intoMemorySegment(ALL, root, LE);
    broadcast(F, 1f)
        .div(norm)
        .blend(FloatVector.zero(F), squared.lt(broadcast(F, negligible)))
        .intoMemorySegment(ALL, square, LE);
  }

  /** Replaces σ² by the root of max(0, 1 - t / σ) / σ². */
  static void shrinkageRoots(long square, long thresholds) {
    FloatVector value = fromMemorySegment(F, ALL, square, LE).sqrt();
    FloatVector threshold = fromMemorySegment(F, ALL, thresholds, LE);
    value
        .sub(threshold)
        .div(value)
        .sqrt()
        .div(value)
        .blend(FloatVector.zero(F), value.lt(threshold))
        .intoMemorySegment(ALL, square, LE);
  }

  /**
   * From the {@link #products} of two columns: 0 if they are orthogonal enough, 1 if a rotation
   * will make them so for good, else 2. Their cosine spoils the result in proportion to the longer
   * one, and hardly at all where they are far below the threshold.
   */
  static int obliquity(long products, long thresholds) {
    FloatVector xx = fromMemorySegment(F, ALL, products, LE);
    FloatVector yy = fromMemorySegment(F, ALL, products + BYTES, LE);
    FloatVector gr = fromMemorySegment(F, ALL, products + PAIR, LE);
    FloatVector gi = fromMemorySegment(F, ALL, products + PAIR + BYTES, LE);
    FloatVector threshold = fromMemorySegment(F, ALL, thresholds, LE);
    FloatVector harm = gr.fma(gr, gi.mul(gi)).mul(xx.add(yy));
    FloatVector size = threshold.fma(threshold, xx).mul(threshold.fma(threshold, yy));
    int gross = size.mul(broadcast(F, GROSS)).lt(harm).anyTrue() ? 1 : 0;
    return gross + (size.mul(broadcast(F, SLIGHT)).lt(harm).anyTrue() ? 1 : 0);
  }

  /** Replaces the {@link #products} by the cosine, and in place of the last by the complex sine. */
  static void rotation(long products) {
    FloatVector half =
        fromMemorySegment(F, ALL, products + BYTES, LE)
            .sub(fromMemorySegment(F, ALL, products, LE))
            .mul(broadcast(F, 0.5f));
    FloatVector gr = fromMemorySegment(F, ALL, products + PAIR, LE);
    FloatVector gi = fromMemorySegment(F, ALL, products + PAIR + BYTES, LE);
    FloatVector one = broadcast(F, 1f);
    FloatVector square = gr.fma(gr, gi.mul(gi));
    FloatVector size =
        one.div(half.fma(half, square).sqrt().add(half.abs()).add(broadcast(F, 1e-18f)));
    FloatVector tangent = size.blend(size.neg(), half.lt(FloatVector.zero(F)));
    FloatVector cosine = one.div(size.mul(size).fma(square, one).sqrt());
    cosine.intoMemorySegment(ALL, products, LE);
    gr.mul(tangent).mul(cosine).intoMemorySegment(ALL, products + PAIR, LE);
    gi.mul(tangent).mul(cosine).intoMemorySegment(ALL, products + PAIR + BYTES, LE);
  }

  /** Sets x to c x - conj(s) y, and y to s x + c y. */
  static void rotate(long first, long second, long rotation, int count) {
    FloatVector c = fromMemorySegment(F, ALL, rotation, LE);
    FloatVector sr = fromMemorySegment(F, ALL, rotation + PAIR, LE);
    FloatVector si = fromMemorySegment(F, ALL, rotation + PAIR + BYTES, LE);
    FloatVector minusSr = sr.neg();
    FloatVector minusSi = si.neg();
    for (int i = 0; i < count; i++) {
      long x = (first + (long) i * PAIR) & ADDRESS;
      long y = (second + (long) i * PAIR) & ADDRESS;
      FloatVector xr = fromMemorySegment(F, ALL, x, LE);
      FloatVector xi = fromMemorySegment(F, ALL, x + BYTES, LE);
      FloatVector yr = fromMemorySegment(F, ALL, y, LE);
      FloatVector yi = fromMemorySegment(F, ALL, y + BYTES, LE);
      yr.fma(minusSr, yi.fma(minusSi, xr.mul(c))).intoMemorySegment(ALL, x, LE);
      yi.fma(minusSr, yr.fma(si, xi.mul(c))).intoMemorySegment(ALL, x + BYTES, LE);
      xr.fma(sr, xi.fma(minusSi, yr.mul(c))).intoMemorySegment(ALL, y, LE);
      xi.fma(sr, xr.fma(si, yi.mul(c))).intoMemorySegment(ALL, y + BYTES, LE);
    }
  }

  /**
   * Sets a tile of a column to the weighted sum of the tiles of columns {@code gap} bytes apart.
   */
  static void mix(long out, long tiles, long gap, long weights, long step, float sign, int count) {
    FloatVector plus = broadcast(F, sign);
    FloatVector ar = FloatVector.zero(F);
    FloatVector ai = FloatVector.zero(F);
    FloatVector br = FloatVector.zero(F);
    FloatVector bi = FloatVector.zero(F);
    FloatVector cr = FloatVector.zero(F);
    FloatVector ci = FloatVector.zero(F);
    FloatVector dr = FloatVector.zero(F);
    FloatVector di = FloatVector.zero(F);
    for (int i = 0; i < count; i++) {
      long x = (tiles + i * gap) & ADDRESS;
      long w = (weights + i * step) & ADDRESS;
      FloatVector wr = fromMemorySegment(F, ALL, w, LE);
      FloatVector wi = fromMemorySegment(F, ALL, w + BYTES, LE).mul(plus);
      FloatVector minusWi = wi.neg();
      FloatVector xr = fromMemorySegment(F, ALL, x, LE);
      FloatVector xi = fromMemorySegment(F, ALL, x + BYTES, LE);
      ar = xr.fma(wr, xi.fma(minusWi, ar));
      ai = xi.fma(wr, xr.fma(wi, ai));
      xr = fromMemorySegment(F, ALL, x + PAIR, LE);
      xi = fromMemorySegment(F, ALL, x + PAIR + BYTES, LE);
      br = xr.fma(wr, xi.fma(minusWi, br));
      bi = xi.fma(wr, xr.fma(wi, bi));
      xr = fromMemorySegment(F, ALL, x + 2L * PAIR, LE);
      xi = fromMemorySegment(F, ALL, x + 2L * PAIR + BYTES, LE);
      cr = xr.fma(wr, xi.fma(minusWi, cr));
      ci = xi.fma(wr, xr.fma(wi, ci));
      xr = fromMemorySegment(F, ALL, x + 3L * PAIR, LE);
      xi = fromMemorySegment(F, ALL, x + 3L * PAIR + BYTES, LE);
      dr = xr.fma(wr, xi.fma(minusWi, dr));
      di = xi.fma(wr, xr.fma(wi, di));
    }
    long to = out & ADDRESS;
    ar.intoMemorySegment(ALL, to, LE);
    ai.intoMemorySegment(ALL, to + BYTES, LE);
    br.intoMemorySegment(ALL, to + PAIR, LE);
    bi.intoMemorySegment(ALL, to + PAIR + BYTES, LE);
    cr.intoMemorySegment(ALL, to + 2L * PAIR, LE);
    ci.intoMemorySegment(ALL, to + 2L * PAIR + BYTES, LE);
    dr.intoMemorySegment(ALL, to + 3L * PAIR, LE);
    di.intoMemorySegment(ALL, to + 3L * PAIR + BYTES, LE);
  }
}
