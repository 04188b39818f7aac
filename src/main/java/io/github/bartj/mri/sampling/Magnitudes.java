package io.github.bartj.mri.sampling;

import io.github.bartj.array.ArrayMath;
import io.github.bartj.array.ComplexArray;
import io.github.bartj.array.Device;
import io.github.bartj.internal.memory.Raw;
import io.github.bartj.internal.memory.View;
import io.github.bartj.internal.parallel.Pool;

/** Order statistics of an array's magnitudes, without a copy on the Java heap. */
public final class Magnitudes implements AutoCloseable {
  private static final int DIGIT_BITS = 11;

  private final ComplexArray values;

  Magnitudes(ComplexArray array) {
    try (ComplexArray abs = ArrayMath.abs(array)) {
      values = abs.to(Device.cpu());
    }
  }

  public static float largest(ComplexArray array) {
    try (Magnitudes magnitudes = new Magnitudes(array)) {
      return magnitudes.largest();
    }
  }

  public float largest() {
    long start = View.of(values).address();
    int[] found = {0};
    Pool.alone(
        () -> {
          int most = 0;
          for (long at = start, end = end(); at < end; at += View.ELEMENT) {
            most = Math.max(most, Raw.getInt(at));
          }
          found[0] = most;
        });
    return Float.intBitsToFloat(found[0]);
  }

  /**
   * Returns the value at this fraction of the sorted order. Floats without a sign sort as their
   * bits do.
   */
  float quantile(double fraction) {
    float[] found = {0};
    Pool.alone(() -> found[0] = select(fraction));
    return found[0];
  }

  private float select(double fraction) {
    long start = View.of(values).address();
    long end = end();
    long elements = (end - start) / View.ELEMENT;
    long rank = (long) ((double) elements * fraction);
    long prefix = 0;
    for (int shift = 2 * DIGIT_BITS; shift >= 0; shift -= DIGIT_BITS) {
      long[] counts = new long[1 << DIGIT_BITS];
      for (long at = start; at < end; at += View.ELEMENT) {
        int leading = Raw.getInt(at) >>> shift;
        if (leading >>> DIGIT_BITS == prefix) {
          counts[leading & (counts.length - 1)]++;
        }
      }
      int digit = 0;
      for (; rank >= counts[digit]; digit++) {
        rank -= counts[digit];
      }
      prefix = prefix << DIGIT_BITS | digit;
    }
    return Float.intBitsToFloat((int) prefix);
  }

  @Override
  public void close() {
    values.close();
  }

  private long end() {
    return View.of(values).address() + values.nbytes();
  }
}
