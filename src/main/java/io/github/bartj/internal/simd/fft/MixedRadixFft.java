package io.github.bartj.internal.simd.fft;

import static io.github.bartj.internal.simd.Lanes.PAIR;

import io.github.bartj.internal.simd.Lanes;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A lane transform of a size without large prime factors, which leaves digit-reversed order. */
final class MixedRadixFft implements LaneFft {
  /** Above this, a direct sum for the factor costs more than the library's transform. */
  private static final int LARGEST_FACTOR = 127;

  /** A part this small stays in the first-level cache through all its passes. */
  private static final int CACHED_BYTES = 24 << 10;

  private final Pass[] passes;
  private final int[] positions;

  /** Splits parts of {@code length} elements. */
  private record Pass(
      int radix, int length, float @Nullable [] twiddles, @Nullable OddButterfly odd) {}

  MixedRadixFft(int size) {
    List<Integer> radices = radices(size);
    passes = new Pass[radices.size()];
    positions = new int[size];
    int length = size;
    for (int i = 0; i < passes.length; i++) {
      int radix = radices.get(i);
      OddButterfly odd = radix > 5 && radix != 8 ? new OddButterfly(radix) : null;
      passes[i] = new Pass(radix, length, length == radix ? null : twiddles(radix, length), odd);
      for (int k = 0; k < size; k++) {
        positions[k] += k / (size / length) % radix * (length / radix) * PAIR;
      }
      length /= radix;
    }
  }

  static boolean suits(int size) {
    return radices(size).stream().allMatch(radix -> radix <= LARGEST_FACTOR);
  }

  @Override
  public int[] positions() {
    return positions;
  }

  @Override
  public long spareBytes() {
    return (long) LARGEST_FACTOR * PAIR;
  }

  @Override
  public void transform(long block, long spare) {
    if (passes.length > 0) {
      transformPart(block, spare, 0);
    }
  }

  private void transformPart(long part, long spare, int first) {
    Pass top = passes[first];
    if ((long) top.length * PAIR <= CACHED_BYTES || first == passes.length - 1) {
      for (int i = first; i < passes.length; i++) {
        run(passes[i], part, top.length / passes[i].length, spare);
      }
    } else {
      run(top, part, 1, spare);
      for (int k = 0; k < top.radix; k++) {
        transformPart(part + (long) k * (top.length / top.radix) * PAIR, spare, first + 1);
      }
    }
  }

  private static void run(Pass pass, long first, int parts, long spare) {
    long partBytes = (long) pass.length * PAIR;
    if (pass.twiddles == null) {
      butterflies(pass, first, parts, partBytes, PAIR, spare);
    } else {
      int span = pass.length / pass.radix;
      for (int part = 0; part < parts; part++) {
        butterflies(pass, first + part * partBytes, span, PAIR, (long) span * PAIR, spare);
      }
    }
  }

  private static void butterflies(
      Pass pass, long at, int count, long step, long stride, long spare) {
    if (pass.odd != null) {
      pass.odd.pass(at, count, step, stride, pass.twiddles, spare);
      return;
    }
    switch (pass.radix) {
      case 2 -> Butterflies.radix2(at, count, step, stride);
      case 3 -> Butterflies.radix3(at, count, step, stride, pass.twiddles);
      case 4 -> Butterflies.radix4(at, count, step, stride, pass.twiddles);
      case 8 -> EightPoints.pass(at, count, step, stride, pass.twiddles);
      default -> Butterflies.radix5(at, count, step, stride, pass.twiddles);
    }
  }

  /** Fours first; large factors late, where they need no twiddle factors; an 8 or a lone 2 last. */
  private static List<Integer> radices(int size) {
    List<Integer> radices = new ArrayList<>();
    int twos = Integer.numberOfTrailingZeros(size);
    // As few passes as eights allow, of which as many as possible are fours.
    int passes = Math.ceilDiv(twos, Lanes.LANES >= 16 ? 3 : 2);
    int eights = Math.max(0, twos - 2 * passes);
    int fours = (twos - 3 * eights) / 2;
    radices.addAll(Collections.nCopies(fours, 4));
    radices.addAll(Collections.nCopies(Math.max(0, eights - 1), 8));
    int rest = size >> twos;
    for (int factor = 3; rest > 1; factor += 2) {
      for (; rest % factor == 0; rest /= factor) {
        radices.add(factor);
      }
    }
    if (eights > 0 || twos % 2 == 1) {
      radices.add(eights > 0 ? 8 : 2);
    }
    return radices;
  }

  private static float[] twiddles(int radix, int length) {
    float[] twiddles = new float[2 * (radix - 1) * (length / radix)];
    for (int j = 0, at = 0; j < length / radix; j++) {
      for (int k = 1; k < radix; k++) {
        double angle = -2 * Math.PI * j * k / length;
        twiddles[at++] = (float) Math.cos(angle);
        twiddles[at++] = (float) Math.sin(angle);
      }
    }
    return twiddles;
  }
}
