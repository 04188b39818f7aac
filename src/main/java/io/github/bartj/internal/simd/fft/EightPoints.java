package io.github.bartj.internal.simd.fft;

import static io.github.bartj.internal.memory.Raw.ALL;
import static io.github.bartj.internal.simd.Lanes.ADDRESS;
import static io.github.bartj.internal.simd.Lanes.BYTES;
import static io.github.bartj.internal.simd.Lanes.F;
import static io.github.bartj.internal.simd.Lanes.LE;
import static jdk.incubator.vector.FloatVector.fromMemorySegment;

import jdk.incubator.vector.FloatVector;
import org.jspecify.annotations.Nullable;

/**
 * A pass of radix 8, as those of {@link Butterflies}. It saves trips through memory where there are
 * more than sixteen registers.
 */
final class EightPoints {
  private static final float HALF_ROOT = (float) Math.sqrt(0.5);

  private EightPoints() {}

  /** The twiddle factors are w. The compiler computes the repeated sums and differences once. */
  static void pass(long block, int count, long step, long stride, float @Nullable [] w) {
    for (int j = 0, t = 0; j < count; j++, t += 14) {
      long p0 = (block + j * step) & ADDRESS;
      long p1 = p0 + (stride & ADDRESS);
      long p2 = p1 + (stride & ADDRESS);
      long p3 = p2 + (stride & ADDRESS);
      long p4 = p3 + (stride & ADDRESS);
      long p5 = p4 + (stride & ADDRESS);
      long p6 = p5 + (stride & ADDRESS);
      long p7 = p6 + (stride & ADDRESS);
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
      FloatVector evenSumR = r0.add(r4).add(r2.add(r6));
      FloatVector evenDiffR = r0.add(r4).sub(r2.add(r6));
      FloatVector oddSumR = r1.add(r5).add(r3.add(r7));
      FloatVector oddDiffR = r1.add(r5).sub(r3.add(r7));
      FloatVector evenSumI = i0.add(i4).add(i2.add(i6));
      FloatVector evenDiffI = i0.add(i4).sub(i2.add(i6));
      FloatVector oddSumI = i1.add(i5).add(i3.add(i7));
      FloatVector oddDiffI = i1.add(i5).sub(i3.add(i7));
      FloatVector oneR = r1.sub(r5).add(i1.sub(i5)).mul(HALF_ROOT);
      FloatVector oneI = i1.sub(i5).sub(r1.sub(r5)).mul(HALF_ROOT);
      FloatVector threeR = i3.sub(i7).sub(r3.sub(r7)).mul(HALF_ROOT);
      FloatVector threeI = r3.sub(r7).add(i3.sub(i7)).mul(-HALF_ROOT);
      FloatVector firstR = r0.sub(r4).add(i2.sub(i6));
      FloatVector firstI = i0.sub(i4).sub(r2.sub(r6));
      FloatVector thirdR = r0.sub(r4).sub(i2.sub(i6));
      FloatVector thirdI = i0.sub(i4).add(r2.sub(r6));
      evenSumR.add(oddSumR).intoMemorySegment(ALL, p0, LE);
      evenSumI.add(oddSumI).intoMemorySegment(ALL, p0 + BYTES, LE);
      r1 = firstR.add(oneR.add(threeR));
      i1 = firstI.add(oneI.add(threeI));
      r2 = evenDiffR.add(oddDiffI);
      i2 = evenDiffI.sub(oddDiffR);
      r3 = thirdR.add(oneI.sub(threeI));
      i3 = thirdI.sub(oneR.sub(threeR));
      r4 = evenSumR.sub(oddSumR);
      i4 = evenSumI.sub(oddSumI);
      r5 = firstR.sub(oneR.add(threeR));
      i5 = firstI.sub(oneI.add(threeI));
      r6 = evenDiffR.sub(oddDiffI);
      i6 = evenDiffI.add(oddDiffR);
      r7 = thirdR.sub(oneI.sub(threeI));
      i7 = thirdI.add(oneR.sub(threeR));
      if (w == null) {
        r1.intoMemorySegment(ALL, p1, LE);
        i1.intoMemorySegment(ALL, p1 + BYTES, LE);
        r2.intoMemorySegment(ALL, p2, LE);
        i2.intoMemorySegment(ALL, p2 + BYTES, LE);
        r3.intoMemorySegment(ALL, p3, LE);
        i3.intoMemorySegment(ALL, p3 + BYTES, LE);
        r4.intoMemorySegment(ALL, p4, LE);
        i4.intoMemorySegment(ALL, p4 + BYTES, LE);
        r5.intoMemorySegment(ALL, p5, LE);
        i5.intoMemorySegment(ALL, p5 + BYTES, LE);
        r6.intoMemorySegment(ALL, p6, LE);
        i6.intoMemorySegment(ALL, p6 + BYTES, LE);
        r7.intoMemorySegment(ALL, p7, LE);
        i7.intoMemorySegment(ALL, p7 + BYTES, LE);
      } else {
        r1.mul(w[t]).sub(i1.mul(w[t + 1])).intoMemorySegment(ALL, p1, LE);
        r1.mul(w[t + 1]).add(i1.mul(w[t])).intoMemorySegment(ALL, p1 + BYTES, LE);
        r2.mul(w[t + 2]).sub(i2.mul(w[t + 3])).intoMemorySegment(ALL, p2, LE);
        r2.mul(w[t + 3]).add(i2.mul(w[t + 2])).intoMemorySegment(ALL, p2 + BYTES, LE);
        r3.mul(w[t + 4]).sub(i3.mul(w[t + 5])).intoMemorySegment(ALL, p3, LE);
        r3.mul(w[t + 5]).add(i3.mul(w[t + 4])).intoMemorySegment(ALL, p3 + BYTES, LE);
        r4.mul(w[t + 6]).sub(i4.mul(w[t + 7])).intoMemorySegment(ALL, p4, LE);
        r4.mul(w[t + 7]).add(i4.mul(w[t + 6])).intoMemorySegment(ALL, p4 + BYTES, LE);
        r5.mul(w[t + 8]).sub(i5.mul(w[t + 9])).intoMemorySegment(ALL, p5, LE);
        r5.mul(w[t + 9]).add(i5.mul(w[t + 8])).intoMemorySegment(ALL, p5 + BYTES, LE);
        r6.mul(w[t + 10]).sub(i6.mul(w[t + 11])).intoMemorySegment(ALL, p6, LE);
        r6.mul(w[t + 11]).add(i6.mul(w[t + 10])).intoMemorySegment(ALL, p6 + BYTES, LE);
        r7.mul(w[t + 12]).sub(i7.mul(w[t + 13])).intoMemorySegment(ALL, p7, LE);
        r7.mul(w[t + 13]).add(i7.mul(w[t + 12])).intoMemorySegment(ALL, p7 + BYTES, LE);
      }
    }
  }
}
