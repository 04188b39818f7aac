package io.github.bartj.internal.simd.fft;

import static io.github.bartj.internal.memory.Raw.ALL;
import static io.github.bartj.internal.simd.Lanes.ADDRESS;
import static io.github.bartj.internal.simd.Lanes.BYTES;
import static io.github.bartj.internal.simd.Lanes.F;
import static io.github.bartj.internal.simd.Lanes.LE;
import static jdk.incubator.vector.FloatVector.broadcast;
import static jdk.incubator.vector.FloatVector.fromMemorySegment;

import jdk.incubator.vector.FloatVector;
import org.jspecify.annotations.Nullable;

/**
 * Decimation-in-frequency passes, in place on a lane block. Each method does {@code count}
 * butterflies, {@code step} bytes apart, whose elements are {@code stride} bytes apart. The twiddle
 * factors, cosine and sine in turn for each output but the first, are absent in the last pass.
 */
final class Butterflies {
  private static final float SIN_60 = (float) Math.sin(Math.PI / 3);
  private static final float COS_72 = (float) Math.cos(2 * Math.PI / 5);
  private static final float COS_144 = (float) Math.cos(4 * Math.PI / 5);
  private static final float SIN_72 = (float) Math.sin(2 * Math.PI / 5);
  private static final float SIN_144 = (float) Math.sin(4 * Math.PI / 5);

  private Butterflies() {}

  /** A factor of 2 always comes last. */
  static void radix2(long block, int count, long step, long stride) {
    for (int j = 0; j < count; j++) {
      long p0 = (block + j * step) & ADDRESS;
      long p1 = p0 + (stride & ADDRESS);
      FloatVector r0 = fromMemorySegment(F, ALL, p0, LE);
      FloatVector i0 = fromMemorySegment(F, ALL, p0 + BYTES, LE);
      FloatVector r1 = fromMemorySegment(F, ALL, p1, LE);
      FloatVector i1 = fromMemorySegment(F, ALL, p1 + BYTES, LE);
      r0.add(r1).intoMemorySegment(ALL, p0, LE);
      i0.add(i1).intoMemorySegment(ALL, p0 + BYTES, LE);
      r0.sub(r1).intoMemorySegment(ALL, p1, LE);
      i0.sub(i1).intoMemorySegment(ALL, p1 + BYTES, LE);
    }
  }

  static void radix3(long block, int count, long step, long stride, float @Nullable [] twiddles) {
    for (int j = 0; j < count; j++) {
      long p0 = (block + j * step) & ADDRESS;
      long p1 = p0 + (stride & ADDRESS);
      long p2 = p1 + (stride & ADDRESS);
      FloatVector r0 = fromMemorySegment(F, ALL, p0, LE);
      FloatVector i0 = fromMemorySegment(F, ALL, p0 + BYTES, LE);
      FloatVector r1 = fromMemorySegment(F, ALL, p1, LE);
      FloatVector i1 = fromMemorySegment(F, ALL, p1 + BYTES, LE);
      FloatVector r2 = fromMemorySegment(F, ALL, p2, LE);
      FloatVector i2 = fromMemorySegment(F, ALL, p2 + BYTES, LE);
      FloatVector sumR = r1.add(r2);
      FloatVector sumI = i1.add(i2);
      r0.add(sumR).intoMemorySegment(ALL, p0, LE);
      i0.add(sumI).intoMemorySegment(ALL, p0 + BYTES, LE);
      FloatVector evenR = sumR.fma(broadcast(F, -0.5f), r0);
      FloatVector evenI = sumI.fma(broadcast(F, -0.5f), i0);
      FloatVector oddR = i1.sub(i2).mul(broadcast(F, SIN_60));
      FloatVector oddI = r2.sub(r1).mul(broadcast(F, SIN_60));
      r1 = evenR.add(oddR);
      i1 = evenI.add(oddI);
      r2 = evenR.sub(oddR);
      i2 = evenI.sub(oddI);
      if (twiddles != null) {
        int t = 4 * j;
        FloatVector cos = broadcast(F, twiddles[t]);
        FloatVector sin = broadcast(F, twiddles[t + 1]);
        FloatVector turned = r1.mul(cos).sub(i1.mul(sin));
        i1 = r1.fma(sin, i1.mul(cos));
        r1 = turned;
        cos = broadcast(F, twiddles[t + 2]);
        sin = broadcast(F, twiddles[t + 3]);
        turned = r2.mul(cos).sub(i2.mul(sin));
        i2 = r2.fma(sin, i2.mul(cos));
        r2 = turned;
      }
      r1.intoMemorySegment(ALL, p1, LE);
      i1.intoMemorySegment(ALL, p1 + BYTES, LE);
      r2.intoMemorySegment(ALL, p2, LE);
      i2.intoMemorySegment(ALL, p2 + BYTES, LE);
    }
  }

  static void radix4(long block, int count, long step, long stride, float @Nullable [] twiddles) {
    for (int j = 0; j < count; j++) {
      long p0 = (block + j * step) & ADDRESS;
      long p1 = p0 + (stride & ADDRESS);
      long p2 = p1 + (stride & ADDRESS);
      long p3 = p2 + (stride & ADDRESS);
      FloatVector r0 = fromMemorySegment(F, ALL, p0, LE);
      FloatVector i0 = fromMemorySegment(F, ALL, p0 + BYTES, LE);
      FloatVector r1 = fromMemorySegment(F, ALL, p1, LE);
      FloatVector i1 = fromMemorySegment(F, ALL, p1 + BYTES, LE);
      FloatVector r2 = fromMemorySegment(F, ALL, p2, LE);
      FloatVector i2 = fromMemorySegment(F, ALL, p2 + BYTES, LE);
      FloatVector r3 = fromMemorySegment(F, ALL, p3, LE);
      FloatVector i3 = fromMemorySegment(F, ALL, p3 + BYTES, LE);
      FloatVector evenSumR = r0.add(r2);
      FloatVector evenSumI = i0.add(i2);
      FloatVector evenDiffR = r0.sub(r2);
      FloatVector evenDiffI = i0.sub(i2);
      FloatVector oddSumR = r1.add(r3);
      FloatVector oddSumI = i1.add(i3);
      FloatVector oddDiffR = r1.sub(r3);
      FloatVector oddDiffI = i1.sub(i3);
      evenSumR.add(oddSumR).intoMemorySegment(ALL, p0, LE);
      evenSumI.add(oddSumI).intoMemorySegment(ALL, p0 + BYTES, LE);
      r1 = evenDiffR.add(oddDiffI);
      i1 = evenDiffI.sub(oddDiffR);
      r2 = evenSumR.sub(oddSumR);
      i2 = evenSumI.sub(oddSumI);
      r3 = evenDiffR.sub(oddDiffI);
      i3 = evenDiffI.add(oddDiffR);
      if (twiddles != null) {
        int t = 6 * j;
        FloatVector cos = broadcast(F, twiddles[t]);
        FloatVector sin = broadcast(F, twiddles[t + 1]);
        FloatVector turned = r1.mul(cos).sub(i1.mul(sin));
        i1 = r1.fma(sin, i1.mul(cos));
        r1 = turned;
        cos = broadcast(F, twiddles[t + 2]);
        sin = broadcast(F, twiddles[t + 3]);
        turned = r2.mul(cos).sub(i2.mul(sin));
        i2 = r2.fma(sin, i2.mul(cos));
        r2 = turned;
        cos = broadcast(F, twiddles[t + 4]);
        sin = broadcast(F, twiddles[t + 5]);
        turned = r3.mul(cos).sub(i3.mul(sin));
        i3 = r3.fma(sin, i3.mul(cos));
        r3 = turned;
      }
      r1.intoMemorySegment(ALL, p1, LE);
      i1.intoMemorySegment(ALL, p1 + BYTES, LE);
      r2.intoMemorySegment(ALL, p2, LE);
      i2.intoMemorySegment(ALL, p2 + BYTES, LE);
      r3.intoMemorySegment(ALL, p3, LE);
      i3.intoMemorySegment(ALL, p3 + BYTES, LE);
    }
  }

  static void radix5(long block, int count, long step, long stride, float @Nullable [] twiddles) {
    FloatVector cos72 = broadcast(F, COS_72);
    FloatVector cos144 = broadcast(F, COS_144);
    FloatVector sin72 = broadcast(F, SIN_72);
    FloatVector sin144 = broadcast(F, SIN_144);
    for (int j = 0; j < count; j++) {
      long p0 = (block + j * step) & ADDRESS;
      long p1 = p0 + (stride & ADDRESS);
      long p2 = p1 + (stride & ADDRESS);
      long p3 = p2 + (stride & ADDRESS);
      long p4 = p3 + (stride & ADDRESS);
      FloatVector r0 = fromMemorySegment(F, ALL, p0, LE);
      FloatVector i0 = fromMemorySegment(F, ALL, p0 + BYTES, LE);
      FloatVector r1 = fromMemorySegment(F, ALL, p1, LE);
      FloatVector i1 = fromMemorySegment(F, ALL, p1 + BYTES, LE);
      FloatVector r2 = fromMemorySegment(F, ALL, p2, LE);
      FloatVector i2 = fromMemorySegment(F, ALL, p2 + BYTES, LE);
      FloatVector r3 = fromMemorySegment(F, ALL, p3, LE);
      FloatVector i3 = fromMemorySegment(F, ALL, p3 + BYTES, LE);
      FloatVector r4 = fromMemorySegment(F, ALL, p4, LE);
      FloatVector i4 = fromMemorySegment(F, ALL, p4 + BYTES, LE);
      FloatVector outerSumR = r1.add(r4);
      FloatVector outerSumI = i1.add(i4);
      FloatVector outerDiffR = r1.sub(r4);
      FloatVector outerDiffI = i1.sub(i4);
      FloatVector innerSumR = r2.add(r3);
      FloatVector innerSumI = i2.add(i3);
      FloatVector innerDiffR = r2.sub(r3);
      FloatVector innerDiffI = i2.sub(i3);
      r0.add(outerSumR).add(innerSumR).intoMemorySegment(ALL, p0, LE);
      i0.add(outerSumI).add(innerSumI).intoMemorySegment(ALL, p0 + BYTES, LE);
      FloatVector evenR = outerSumR.fma(cos72, innerSumR.fma(cos144, r0));
      FloatVector evenI = outerSumI.fma(cos72, innerSumI.fma(cos144, i0));
      FloatVector oddR = outerDiffR.fma(sin72, innerDiffR.mul(sin144));
      FloatVector oddI = outerDiffI.fma(sin72, innerDiffI.mul(sin144));
      r1 = evenR.add(oddI);
      i1 = evenI.sub(oddR);
      r4 = evenR.sub(oddI);
      i4 = evenI.add(oddR);
      evenR = outerSumR.fma(cos144, innerSumR.fma(cos72, r0));
      evenI = outerSumI.fma(cos144, innerSumI.fma(cos72, i0));
      oddR = outerDiffR.mul(sin144).sub(innerDiffR.mul(sin72));
      oddI = outerDiffI.mul(sin144).sub(innerDiffI.mul(sin72));
      r2 = evenR.add(oddI);
      i2 = evenI.sub(oddR);
      r3 = evenR.sub(oddI);
      i3 = evenI.add(oddR);
      if (twiddles != null) {
        int t = 8 * j;
        FloatVector cos = broadcast(F, twiddles[t]);
        FloatVector sin = broadcast(F, twiddles[t + 1]);
        FloatVector turned = r1.mul(cos).sub(i1.mul(sin));
        i1 = r1.fma(sin, i1.mul(cos));
        r1 = turned;
        cos = broadcast(F, twiddles[t + 2]);
        sin = broadcast(F, twiddles[t + 3]);
        turned = r2.mul(cos).sub(i2.mul(sin));
        i2 = r2.fma(sin, i2.mul(cos));
        r2 = turned;
        cos = broadcast(F, twiddles[t + 4]);
        sin = broadcast(F, twiddles[t + 5]);
        turned = r3.mul(cos).sub(i3.mul(sin));
        i3 = r3.fma(sin, i3.mul(cos));
        r3 = turned;
        cos = broadcast(F, twiddles[t + 6]);
        sin = broadcast(F, twiddles[t + 7]);
        turned = r4.mul(cos).sub(i4.mul(sin));
        i4 = r4.fma(sin, i4.mul(cos));
        r4 = turned;
      }
      r1.intoMemorySegment(ALL, p1, LE);
      i1.intoMemorySegment(ALL, p1 + BYTES, LE);
      r2.intoMemorySegment(ALL, p2, LE);
      i2.intoMemorySegment(ALL, p2 + BYTES, LE);
      r3.intoMemorySegment(ALL, p3, LE);
      i3.intoMemorySegment(ALL, p3 + BYTES, LE);
      r4.intoMemorySegment(ALL, p4, LE);
      i4.intoMemorySegment(ALL, p4 + BYTES, LE);
    }
  }
}
