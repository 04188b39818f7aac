package io.github.bartj.internal.simd.fft;

import static io.github.bartj.internal.memory.Raw.ALL;
import static io.github.bartj.internal.simd.Lanes.ADDRESS;
import static io.github.bartj.internal.simd.Lanes.BYTES;
import static io.github.bartj.internal.simd.Lanes.F;
import static io.github.bartj.internal.simd.Lanes.LE;
import static io.github.bartj.internal.simd.Lanes.PAIR;
import static jdk.incubator.vector.FloatVector.broadcast;
import static jdk.incubator.vector.FloatVector.fromMemorySegment;

import jdk.incubator.vector.FloatVector;
import org.jspecify.annotations.Nullable;

/** The pass of {@link Butterflies} for any odd radix, as a direct sum over symmetric pairs. */
final class OddButterfly {
  private final int radix;
  private final int half;

  /** For each two pairs of outputs and each pair of inputs: two cosines and two sines. */
  private final float[] roots;

  OddButterfly(int radix) {
    this.radix = radix;
    half = radix / 2;
    roots = new float[4 * half * Math.ceilDiv(half, 2)];
    for (int k = 1; k <= half + half % 2; k++) {
      for (int n = 1; n <= half; n++) {
        double angle = 2 * Math.PI * (k * n % radix) / radix;
        int at = 4 * ((k - 1) / 2 * half + n - 1) + 2 * ((k - 1) % 2);
        roots[at] = (float) Math.cos(angle);
        roots[at + 1] = (float) Math.sin(angle);
      }
    }
  }

  /** {@code spare} is room for as many elements as the radix. */
  void pass(
      long block, int count, long step, long stride, float @Nullable [] twiddles, long spare) {
    for (int j = 0; j < count; j++) {
      long p = block + j * step;
      fold(p, stride, spare);
      for (int k = 1; k <= half; k += 2) {
        outputs(p, stride, spare, k);
      }
      if (twiddles != null) {
        turn(p + stride, stride, twiddles, 2 * (radix - 1) * j);
      }
    }
  }

  /** Writes output 0, and keeps input 0 and each pair's sum and difference. */
  private void fold(long p, long stride, long spare) {
    FloatVector totalR = fromMemorySegment(F, ALL, p, LE);
    FloatVector totalI = fromMemorySegment(F, ALL, p + BYTES, LE);
    totalR.intoMemorySegment(ALL, spare, LE);
    totalI.intoMemorySegment(ALL, spare + BYTES, LE);
    for (int n = 1; n <= half; n++) {
      long low = (p + n * stride) & ADDRESS;
      long high = (p + (radix - n) * stride) & ADDRESS;
      long to = (spare + (2L * n - 1) * PAIR) & ADDRESS;
      FloatVector lowR = fromMemorySegment(F, ALL, low, LE);
      FloatVector lowI = fromMemorySegment(F, ALL, low + BYTES, LE);
      FloatVector highR = fromMemorySegment(F, ALL, high, LE);
      FloatVector highI = fromMemorySegment(F, ALL, high + BYTES, LE);
      FloatVector sumR = lowR.add(highR);
      FloatVector sumI = lowI.add(highI);
      sumR.intoMemorySegment(ALL, to, LE);
      sumI.intoMemorySegment(ALL, to + BYTES, LE);
      lowR.sub(highR).intoMemorySegment(ALL, to + PAIR, LE);
      lowI.sub(highI).intoMemorySegment(ALL, to + PAIR + BYTES, LE);
      totalR = totalR.add(sumR);
      totalI = totalI.add(sumI);
    }
    totalR.intoMemorySegment(ALL, p, LE);
    totalI.intoMemorySegment(ALL, p + BYTES, LE);
  }

  /** Writes outputs k and k + 1 and their mirrors. Past the middle, k + 1 is k's mirror again. */
  private void outputs(long p, long stride, long spare, int k) {
    FloatVector evenR = fromMemorySegment(F, ALL, spare, LE);
    FloatVector evenI = fromMemorySegment(F, ALL, spare + BYTES, LE);
    FloatVector nextEvenR = evenR;
    FloatVector nextEvenI = evenI;
    FloatVector oddR = FloatVector.zero(F);
    FloatVector oddI = oddR;
    FloatVector nextOddR = oddR;
    FloatVector nextOddI = oddR;
    int first = 2 * (k - 1) * half;
    for (int n = 0; n < half; n++) {
      long from = (spare + (2L * n + 1) * PAIR) & ADDRESS;
      FloatVector sumR = fromMemorySegment(F, ALL, from, LE);
      FloatVector sumI = fromMemorySegment(F, ALL, from + BYTES, LE);
      FloatVector diffR = fromMemorySegment(F, ALL, from + PAIR, LE);
      FloatVector diffI = fromMemorySegment(F, ALL, from + PAIR + BYTES, LE);
      FloatVector cos = broadcast(F, roots[first + 4 * n]);
      FloatVector sin = broadcast(F, roots[first + 4 * n + 1]);
      evenR = sumR.fma(cos, evenR);
      evenI = sumI.fma(cos, evenI);
      oddR = diffR.fma(sin, oddR);
      oddI = diffI.fma(sin, oddI);
      cos = broadcast(F, roots[first + 4 * n + 2]);
      sin = broadcast(F, roots[first + 4 * n + 3]);
      nextEvenR = sumR.fma(cos, nextEvenR);
      nextEvenI = sumI.fma(cos, nextEvenI);
      nextOddR = diffR.fma(sin, nextOddR);
      nextOddI = diffI.fma(sin, nextOddI);
    }
    long low = (p + k * stride) & ADDRESS;
    long high = (p + (radix - k) * stride) & ADDRESS;
    nextEvenR.add(nextOddI).intoMemorySegment(ALL, low + stride, LE);
    nextEvenI.sub(nextOddR).intoMemorySegment(ALL, low + stride + BYTES, LE);
    nextEvenR.sub(nextOddI).intoMemorySegment(ALL, high - stride, LE);
    nextEvenI.add(nextOddR).intoMemorySegment(ALL, high - stride + BYTES, LE);
    evenR.add(oddI).intoMemorySegment(ALL, low, LE);
    evenI.sub(oddR).intoMemorySegment(ALL, low + BYTES, LE);
    evenR.sub(oddI).intoMemorySegment(ALL, high, LE);
    evenI.add(oddR).intoMemorySegment(ALL, high + BYTES, LE);
  }

  private void turn(long first, long stride, float[] twiddles, int at) {
    for (int k = 0; k < radix - 1; k++) {
      long p = (first + k * stride) & ADDRESS;
      FloatVector cos = broadcast(F, twiddles[at + 2 * k]);
      FloatVector sin = broadcast(F, twiddles[at + 2 * k + 1]);
      FloatVector real = fromMemorySegment(F, ALL, p, LE);
      FloatVector imaginary = fromMemorySegment(F, ALL, p + BYTES, LE);
      real.mul(cos).sub(imaginary.mul(sin)).intoMemorySegment(ALL, p, LE);
      real.fma(sin, imaginary.mul(cos)).intoMemorySegment(ALL, p + BYTES, LE);
    }
  }
}
