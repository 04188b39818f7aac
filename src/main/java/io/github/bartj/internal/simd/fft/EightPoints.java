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
 * A pass of radix 8, as those of {@link Butterflies}. It saves trips through memory where there are
 * more than sixteen registers.
 */
final class EightPoints {
  private static final FloatVector HALF_ROOT = broadcast(F, (float) Math.sqrt(0.5));

  private EightPoints() {}

  /** The twiddle factors are w. A few dozen more operations, and the compiler allocates vectors. */
  static void pass(long block, int count, long step, long stride, float @Nullable [] w) {
    for (int j = 0, t = 0; j < count; j++, t += 14) {
      long p0 = (block + j * step) & ADDRESS;
      long gap = stride & ADDRESS;
      long p1 = p0 + gap, p2 = p1 + gap, p3 = p2 + gap, p4 = p3 + gap;
      long p5 = p4 + gap, p6 = p5 + gap, p7 = p6 + gap;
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
      FloatVector r5 = fromMemorySegment(F, ALL, p5, LE);
      FloatVector i5 = fromMemorySegment(F, ALL, p5 + BYTES, LE);
      FloatVector r6 = fromMemorySegment(F, ALL, p6, LE);
      FloatVector i6 = fromMemorySegment(F, ALL, p6 + BYTES, LE);
      FloatVector r7 = fromMemorySegment(F, ALL, p7, LE);
      FloatVector i7 = fromMemorySegment(F, ALL, p7 + BYTES, LE);
      FloatVector sum0R = r0.add(r4), diff0R = r0.sub(r4);
      FloatVector sum0I = i0.add(i4), diff0I = i0.sub(i4);
      FloatVector sum1R = r1.add(r5), diff1R = r1.sub(r5);
      FloatVector sum1I = i1.add(i5), diff1I = i1.sub(i5);
      FloatVector sum2R = r2.add(r6), diff2R = r2.sub(r6);
      FloatVector sum2I = i2.add(i6), diff2I = i2.sub(i6);
      FloatVector sum3R = r3.add(r7), diff3R = r3.sub(r7);
      FloatVector sum3I = i3.add(i7), diff3I = i3.sub(i7);
      FloatVector evenSumR = sum0R.add(sum2R), evenDiffR = sum0R.sub(sum2R);
      FloatVector oddSumR = sum1R.add(sum3R), oddDiffR = sum1R.sub(sum3R);
      FloatVector evenSumI = sum0I.add(sum2I), evenDiffI = sum0I.sub(sum2I);
      FloatVector oddSumI = sum1I.add(sum3I), oddDiffI = sum1I.sub(sum3I);
      FloatVector oneR = diff1R.add(diff1I).mul(HALF_ROOT);
      FloatVector oneI = diff1I.sub(diff1R).mul(HALF_ROOT);
      FloatVector threeR = diff3I.sub(diff3R).mul(HALF_ROOT);
      FloatVector minusThreeI = diff3R.add(diff3I).mul(HALF_ROOT);
      FloatVector firstR = diff0R.add(diff2I), firstI = diff0I.sub(diff2R);
      FloatVector thirdR = diff0R.sub(diff2I), thirdI = diff0I.add(diff2R);
      FloatVector bothR = oneR.add(threeR), bothI = oneI.sub(minusThreeI);
      FloatVector apartR = oneR.sub(threeR), apartI = oneI.add(minusThreeI);
      evenSumR.add(oddSumR).intoMemorySegment(ALL, p0, LE);
      evenSumI.add(oddSumI).intoMemorySegment(ALL, p0 + BYTES, LE);
      FloatVector x1 = firstR.add(bothR), y1 = firstI.add(bothI);
      FloatVector x2 = evenDiffR.add(oddDiffI), y2 = evenDiffI.sub(oddDiffR);
      FloatVector x3 = thirdR.add(apartI), y3 = thirdI.sub(apartR);
      FloatVector x4 = evenSumR.sub(oddSumR), y4 = evenSumI.sub(oddSumI);
      FloatVector x5 = firstR.sub(bothR), y5 = firstI.sub(bothI);
      FloatVector x6 = evenDiffR.sub(oddDiffI), y6 = evenDiffI.add(oddDiffR);
      FloatVector x7 = thirdR.sub(apartI), y7 = thirdI.add(apartR);
      if (w == null) {
        x1.intoMemorySegment(ALL, p1, LE);
        y1.intoMemorySegment(ALL, p1 + BYTES, LE);
        x2.intoMemorySegment(ALL, p2, LE);
        y2.intoMemorySegment(ALL, p2 + BYTES, LE);
        x3.intoMemorySegment(ALL, p3, LE);
        y3.intoMemorySegment(ALL, p3 + BYTES, LE);
        x4.intoMemorySegment(ALL, p4, LE);
        y4.intoMemorySegment(ALL, p4 + BYTES, LE);
        x5.intoMemorySegment(ALL, p5, LE);
        y5.intoMemorySegment(ALL, p5 + BYTES, LE);
        x6.intoMemorySegment(ALL, p6, LE);
        y6.intoMemorySegment(ALL, p6 + BYTES, LE);
        x7.intoMemorySegment(ALL, p7, LE);
        y7.intoMemorySegment(ALL, p7 + BYTES, LE);
      } else {
        FloatVector cos = broadcast(F, w[t]), sin = broadcast(F, w[t + 1]);
        x1.mul(cos).sub(y1.mul(sin)).intoMemorySegment(ALL, p1, LE);
        x1.fma(sin, y1.mul(cos)).intoMemorySegment(ALL, p1 + BYTES, LE);
        cos = broadcast(F, w[t + 2]);
        sin = broadcast(F, w[t + 3]);
        x2.mul(cos).sub(y2.mul(sin)).intoMemorySegment(ALL, p2, LE);
        x2.fma(sin, y2.mul(cos)).intoMemorySegment(ALL, p2 + BYTES, LE);
        cos = broadcast(F, w[t + 4]);
        sin = broadcast(F, w[t + 5]);
        x3.mul(cos).sub(y3.mul(sin)).intoMemorySegment(ALL, p3, LE);
        x3.fma(sin, y3.mul(cos)).intoMemorySegment(ALL, p3 + BYTES, LE);
        cos = broadcast(F, w[t + 6]);
        sin = broadcast(F, w[t + 7]);
        x4.mul(cos).sub(y4.mul(sin)).intoMemorySegment(ALL, p4, LE);
        x4.fma(sin, y4.mul(cos)).intoMemorySegment(ALL, p4 + BYTES, LE);
        cos = broadcast(F, w[t + 8]);
        sin = broadcast(F, w[t + 9]);
        x5.mul(cos).sub(y5.mul(sin)).intoMemorySegment(ALL, p5, LE);
        x5.fma(sin, y5.mul(cos)).intoMemorySegment(ALL, p5 + BYTES, LE);
        cos = broadcast(F, w[t + 10]);
        sin = broadcast(F, w[t + 11]);
        x6.mul(cos).sub(y6.mul(sin)).intoMemorySegment(ALL, p6, LE);
        x6.fma(sin, y6.mul(cos)).intoMemorySegment(ALL, p6 + BYTES, LE);
        cos = broadcast(F, w[t + 12]);
        sin = broadcast(F, w[t + 13]);
        x7.mul(cos).sub(y7.mul(sin)).intoMemorySegment(ALL, p7, LE);
        x7.fma(sin, y7.mul(cos)).intoMemorySegment(ALL, p7 + BYTES, LE);
      }
    }
  }
}
