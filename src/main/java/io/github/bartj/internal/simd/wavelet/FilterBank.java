package io.github.bartj.internal.simd.wavelet;

import static io.github.bartj.internal.memory.Raw.ALL;
import static io.github.bartj.internal.simd.Lanes.ADDRESS;
import static io.github.bartj.internal.simd.Lanes.BYTES;
import static io.github.bartj.internal.simd.Lanes.F;
import static io.github.bartj.internal.simd.Lanes.LANES;
import static io.github.bartj.internal.simd.Lanes.LE;
import static jdk.incubator.vector.FloatVector.broadcast;
import static jdk.incubator.vector.FloatVector.fromMemorySegment;

import io.github.bartj.internal.kernel.WaveletFilter;
import io.github.bartj.internal.simd.Lanes;
import jdk.incubator.vector.FloatVector;

/**
 * One wavelet step between runs of interleaved complex numbers. Analysis makes a low and a high run
 * of as many neighbouring runs as there are taps; synthesis makes an even and an odd run of as many
 * low and high runs in turn. Both are the same sum with other weights.
 */
final class FilterBank {
  private static final int GROUP = 4;
  private static final FloatVector EVEN_NUMBERS = Lanes.tabulate(lane -> 2 * lane - lane % 2);
  private static final FloatVector ODD_NUMBERS = EVEN_NUMBERS.add(2);
  private static final FloatVector LOW_ZIP =
      Lanes.tabulate(lane -> lane / 4 * 2 + lane % 2 + lane / 2 % 2 * LANES);
  private static final FloatVector HIGH_ZIP = LOW_ZIP.add(LANES / 2f);

  /** The source of a point beyond an edge that is not mirrored. */
  static final int OUTSIDE = -1;

  final int taps;
  private final boolean mirrored;

  // For each input, its weight in the first output and in the second; zeros fill the last group.
  private final float[] analysis;
  private final float[] synthesis;

  /**
   * With mirrored edges, synthesis is the inverse of analysis. Otherwise there are zeros beyond the
   * edges, and it is the adjoint.
   */
  FilterBank(WaveletFilter filter, boolean mirrored) {
    this.mirrored = mirrored;
    taps = filter.taps();
    analysis = new float[2 * GROUP * Math.ceilDiv(taps, GROUP)];
    synthesis = new float[analysis.length];
    for (int input = 0; input < taps; input++) {
      for (int output = 0; output < 2; output++) {
        analysis[2 * input + output] = filter.analysis(output == 1, taps - 1 - input);
        synthesis[2 * input + output] =
            mirrored
                ? filter.synthesis(input % 2 == 1, taps - 2 - input / 2 * 2 + output)
                : filter.analysis(input % 2 == 1, input / 2 * 2 + 1 - output);
      }
    }
  }

  /** The point that analysis reads as this input of coefficient j. */
  int source(int j, int input, int size) {
    int wanted = 2 * j + 2 - taps + input;
    if (wanted >= 0 && wanted < size) {
      return wanted;
    }
    if (!mirrored) {
      return OUTSIDE;
    }
    int point = Math.floorMod(wanted, 2 * size);
    return point < size ? point : 2 * size - 1 - point;
  }

  void analyse(long low, long high, long[] inputs, int vectors) {
    mix(low, high, inputs, analysis, vectors);
  }

  void synthesise(long even, long odd, long[] inputs, int vectors) {
    mix(even, odd, inputs, synthesis, vectors);
  }

  private void mix(long first, long second, long[] inputs, float[] weights, int vectors) {
    for (int at = 0; at < taps; at += GROUP) {
      int more = at + 2 < taps ? at + 2 : at;
      mixFour(
          first,
          second,
          inputs[at],
          inputs[at + 1],
          inputs[more],
          inputs[more + 1],
          weights,
          2 * at,
          vectors);
    }
  }

  private static void mixFour(
      long first,
      long second,
      long a,
      long b,
      long c,
      long d,
      float[] weights,
      int at,
      int vectors) {
    FloatVector a0 = broadcast(F, weights[at]);
    FloatVector a1 = broadcast(F, weights[at + 1]);
    FloatVector b0 = broadcast(F, weights[at + 2]);
    FloatVector b1 = broadcast(F, weights[at + 3]);
    FloatVector c0 = broadcast(F, weights[at + 4]);
    FloatVector c1 = broadcast(F, weights[at + 5]);
    FloatVector d0 = broadcast(F, weights[at + 6]);
    FloatVector d1 = broadcast(F, weights[at + 7]);
    for (int i = 0; i < vectors; i++) {
      long offset = (long) i * BYTES;
      FloatVector u = fromMemorySegment(F, ALL, (a + offset) & ADDRESS, LE);
      FloatVector v = fromMemorySegment(F, ALL, (b + offset) & ADDRESS, LE);
      FloatVector w = fromMemorySegment(F, ALL, (c + offset) & ADDRESS, LE);
      FloatVector x = fromMemorySegment(F, ALL, (d + offset) & ADDRESS, LE);
      FloatVector sum0 = u.fma(a0, v.fma(b0, w.fma(c0, x.mul(d0))));
      FloatVector sum1 = u.fma(a1, v.fma(b1, w.fma(c1, x.mul(d1))));
      if (at > 0) {
        sum0 = sum0.add(fromMemorySegment(F, ALL, first + offset, LE));
        sum1 = sum1.add(fromMemorySegment(F, ALL, second + offset, LE));
      }
      sum0.intoMemorySegment(ALL, (first + offset) & ADDRESS, LE);
      sum1.intoMemorySegment(ALL, (second + offset) & ADDRESS, LE);
    }
  }

  /** Parts a run into its even and its odd numbers, of {@code vectors} each. */
  static void unzip(long even, long odd, long run, int vectors) {
    for (int i = 0; i < vectors; i++) {
      long offset = (long) i * BYTES;
      long from = (run + 2 * offset) & ADDRESS;
      FloatVector first = fromMemorySegment(F, ALL, from, LE);
      FloatVector second = fromMemorySegment(F, ALL, from + BYTES, LE);
      EVEN_NUMBERS.selectFrom(first, second).intoMemorySegment(ALL, (even + offset) & ADDRESS, LE);
      ODD_NUMBERS.selectFrom(first, second).intoMemorySegment(ALL, (odd + offset) & ADDRESS, LE);
    }
  }

  static void zip(long run, long even, long odd, int vectors) {
    for (int i = 0; i < vectors; i++) {
      long offset = (long) i * BYTES;
      long to = (run + 2 * offset) & ADDRESS;
      FloatVector first = fromMemorySegment(F, ALL, (even + offset) & ADDRESS, LE);
      FloatVector second = fromMemorySegment(F, ALL, (odd + offset) & ADDRESS, LE);
      LOW_ZIP.selectFrom(first, second).intoMemorySegment(ALL, to, LE);
      HIGH_ZIP.selectFrom(first, second).intoMemorySegment(ALL, to + BYTES, LE);
    }
  }
}
