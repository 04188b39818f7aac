package io.github.bartj.internal.simd.coils;

import static io.github.bartj.internal.memory.Raw.ALL;
import static io.github.bartj.internal.simd.Lanes.ADDRESS;
import static io.github.bartj.internal.simd.Lanes.BYTES;
import static io.github.bartj.internal.simd.Lanes.F;
import static io.github.bartj.internal.simd.Lanes.LE;
import static io.github.bartj.internal.simd.Lanes.PAIR;
import static java.lang.foreign.ValueLayout.JAVA_FLOAT_UNALIGNED;
import static jdk.incubator.vector.FloatVector.broadcast;
import static jdk.incubator.vector.FloatVector.fromMemorySegment;

import jdk.incubator.vector.FloatVector;

/**
 * Products on lane blocks. "Mirrored" data has its real and imaginary parts exchanged, as the
 * forward transform needs and leaves it when it serves as the inverse.
 */
final class LaneProducts {
  private LaneProducts() {}

  /** block = map × image, or adds that. */
  static void expand(long block, long map, long image, int count, boolean add) {
    for (int i = 0; i < count; i++) {
      long at = (long) i * PAIR;
      long s = (map + at) & ADDRESS;
      long x = (image + at) & ADDRESS;
      long to = (block + at) & ADDRESS;
      FloatVector mapR = fromMemorySegment(F, ALL, s, LE);
      FloatVector mapI = fromMemorySegment(F, ALL, s + BYTES, LE);
      FloatVector imageR = fromMemorySegment(F, ALL, x, LE);
      FloatVector imageI = fromMemorySegment(F, ALL, x + BYTES, LE);
      FloatVector real = mapR.mul(imageR).sub(mapI.mul(imageI));
      FloatVector imaginary = mapR.fma(imageI, mapI.mul(imageR));
      if (add) {
        real = real.add(fromMemorySegment(F, ALL, to, LE));
        imaginary = imaginary.add(fromMemorySegment(F, ALL, to + BYTES, LE));
      }
      real.intoMemorySegment(ALL, to, LE);
      imaginary.intoMemorySegment(ALL, to + BYTES, LE);
    }
  }

  /** block = a × b + c × d, or adds that. */
  static void expandTwo(long block, long a, long b, long c, long d, int count, boolean add) {
    for (int i = 0; i < count; i++) {
      long at = (long) i * PAIR;
      long to = (block + at) & ADDRESS;
      FloatVector ar = fromMemorySegment(F, ALL, (a + at) & ADDRESS, LE);
      FloatVector ai = fromMemorySegment(F, ALL, ((a + at) & ADDRESS) + BYTES, LE);
      FloatVector br = fromMemorySegment(F, ALL, (b + at) & ADDRESS, LE);
      FloatVector bi = fromMemorySegment(F, ALL, ((b + at) & ADDRESS) + BYTES, LE);
      FloatVector cr = fromMemorySegment(F, ALL, (c + at) & ADDRESS, LE);
      FloatVector ci = fromMemorySegment(F, ALL, ((c + at) & ADDRESS) + BYTES, LE);
      FloatVector dr = fromMemorySegment(F, ALL, (d + at) & ADDRESS, LE);
      FloatVector di = fromMemorySegment(F, ALL, ((d + at) & ADDRESS) + BYTES, LE);
      FloatVector real = ar.fma(br, cr.mul(dr)).sub(ai.fma(bi, ci.mul(di)));
      FloatVector imaginary = ar.fma(bi, ai.mul(br)).add(cr.fma(di, ci.mul(dr)));
      if (add) {
        real = real.add(fromMemorySegment(F, ALL, to, LE));
        imaginary = imaginary.add(fromMemorySegment(F, ALL, to + BYTES, LE));
      }
      real.intoMemorySegment(ALL, to, LE);
      imaginary.intoMemorySegment(ALL, to + BYTES, LE);
    }
  }

  /** target = x, mirrored, less the mirrored elements that a table names. */
  static void subtractMirrored(long target, long x, long block, int[] table, int count) {
    for (int i = 0; i < count; i++) {
      long to = (target + (long) i * PAIR) & ADDRESS;
      long first = (x + (long) i * PAIR) & ADDRESS;
      long second = (block + table[i]) & ADDRESS;
      fromMemorySegment(F, ALL, first + BYTES, LE)
          .sub(fromMemorySegment(F, ALL, second, LE))
          .intoMemorySegment(ALL, to, LE);
      fromMemorySegment(F, ALL, first, LE)
          .sub(fromMemorySegment(F, ALL, second + BYTES, LE))
          .intoMemorySegment(ALL, to + BYTES, LE);
    }
  }

  /** As {@link #reduce}, and keeps the elements in order at the target. */
  static void keepAndReduce(long target, long image, long map, long block, int[] table, int count) {
    for (int i = 0; i < count; i++) {
      long at = (long) i * PAIR;
      long s = (map + at) & ADDRESS;
      long to = (image + at) & ADDRESS;
      long from = (block + table[i]) & ADDRESS;
      FloatVector imaginary = fromMemorySegment(F, ALL, from, LE);
      FloatVector real = fromMemorySegment(F, ALL, from + BYTES, LE);
      FloatVector mapR = fromMemorySegment(F, ALL, s, LE);
      FloatVector mapI = fromMemorySegment(F, ALL, s + BYTES, LE);
      imaginary.intoMemorySegment(ALL, (target + at) & ADDRESS, LE);
      real.intoMemorySegment(ALL, ((target + at) & ADDRESS) + BYTES, LE);
      mapR.fma(real, mapI.fma(imaginary, fromMemorySegment(F, ALL, to, LE)))
          .intoMemorySegment(ALL, to, LE);
      mapR.fma(imaginary, fromMemorySegment(F, ALL, to + BYTES, LE))
          .sub(mapI.mul(real))
          .intoMemorySegment(ALL, to + BYTES, LE);
    }
  }

  /** image += conj(map) × the mirrored elements that a table names. */
  static void reduce(long image, long map, long block, int[] table, int count) {
    for (int i = 0; i < count; i++) {
      long at = (long) i * PAIR;
      long s = (map + at) & ADDRESS;
      long to = (image + at) & ADDRESS;
      long from = (block + table[i]) & ADDRESS;
      FloatVector mapR = fromMemorySegment(F, ALL, s, LE);
      FloatVector mapI = fromMemorySegment(F, ALL, s + BYTES, LE);
      FloatVector real = fromMemorySegment(F, ALL, from + BYTES, LE);
      FloatVector imaginary = fromMemorySegment(F, ALL, from, LE);
      mapR.fma(real, mapI.fma(imaginary, fromMemorySegment(F, ALL, to, LE)))
          .intoMemorySegment(ALL, to, LE);
      mapR.fma(imaginary, fromMemorySegment(F, ALL, to + BYTES, LE))
          .sub(mapI.mul(real))
          .intoMemorySegment(ALL, to + BYTES, LE);
    }
  }

  /** target += conj(factor) × block. */
  static void addConjugate(long target, long factor, long block, int count) {
    for (int i = 0; i < count; i++) {
      long to = (target + (long) i * PAIR) & ADDRESS;
      long a = (factor + (long) i * PAIR) & ADDRESS;
      long b = (block + (long) i * PAIR) & ADDRESS;
      FloatVector ar = fromMemorySegment(F, ALL, a, LE);
      FloatVector ai = fromMemorySegment(F, ALL, a + BYTES, LE);
      FloatVector br = fromMemorySegment(F, ALL, b, LE);
      FloatVector bi = fromMemorySegment(F, ALL, b + BYTES, LE);
      ar.fma(br, ai.fma(bi, fromMemorySegment(F, ALL, to, LE))).intoMemorySegment(ALL, to, LE);
      ar.fma(bi, fromMemorySegment(F, ALL, to + BYTES, LE))
          .sub(ai.mul(br))
          .intoMemorySegment(ALL, to + BYTES, LE);
    }
  }

  /** target = the elements that a table names, mirrored, times a real weight each, or each lane. */
  static void weigh(long target, long block, int[] table, long weights, boolean perLane) {
    for (int i = 0; i < table.length; i++) {
      long from = (block + table[i]) & ADDRESS;
      long to = (target + (long) i * PAIR) & ADDRESS;
      FloatVector weight =
          perLane
              ? fromMemorySegment(F, ALL, (weights + (long) i * BYTES) & ADDRESS, LE)
              : broadcast(
                  F, ALL.get(JAVA_FLOAT_UNALIGNED, (weights + (long) i * Float.BYTES) & ADDRESS));
      fromMemorySegment(F, ALL, from + BYTES, LE).mul(weight).intoMemorySegment(ALL, to, LE);
      fromMemorySegment(F, ALL, from, LE).mul(weight).intoMemorySegment(ALL, to + BYTES, LE);
    }
  }

  /** As {@link #weigh}, with the sum over blocks {@code gap} bytes apart by a row of a matrix. */
  static void mix(
      long target, long blocks, long gap, int[] table, long row, int channels, boolean complex) {
    long entryBytes = complex ? PAIR : BYTES;
    for (int i = 0; i < table.length; i++) {
      FloatVector real = FloatVector.zero(F);
      FloatVector imaginary = FloatVector.zero(F);
      for (int k = 0; k < channels; k++) {
        long from = (blocks + k * gap + table[i]) & ADDRESS;
        long entry = (row + ((long) i * channels * channels + k) * entryBytes) & ADDRESS;
        FloatVector r = fromMemorySegment(F, ALL, from, LE);
        FloatVector m = fromMemorySegment(F, ALL, from + BYTES, LE);
        FloatVector weight = fromMemorySegment(F, ALL, entry, LE);
        real = r.fma(weight, real);
        imaginary = m.fma(weight, imaginary);
        if (complex) {
          weight = fromMemorySegment(F, ALL, entry + BYTES, LE);
          real = real.sub(m.mul(weight));
          imaginary = r.fma(weight, imaginary);
        }
      }
      long to = (target + (long) i * PAIR) & ADDRESS;
      imaginary.intoMemorySegment(ALL, to, LE);
      real.intoMemorySegment(ALL, to + BYTES, LE);
    }
  }
}
