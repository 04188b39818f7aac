package io.github.bartj.internal.simd;

import static io.github.bartj.internal.memory.Raw.ALL;
import static io.github.bartj.internal.simd.Lanes.ADDRESS;
import static io.github.bartj.internal.simd.Lanes.BYTES;
import static io.github.bartj.internal.simd.Lanes.F;
import static io.github.bartj.internal.simd.Lanes.LANES;
import static io.github.bartj.internal.simd.Lanes.LE;
import static io.github.bartj.internal.simd.Lanes.PAIR;
import static jdk.incubator.vector.FloatVector.fromMemorySegment;

import java.util.Arrays;
import jdk.incubator.vector.FloatVector;

/** Moves lines into, out of and between lane blocks. Tables hold byte offsets within a block. */
public final class LaneMoves {
  private static final FloatVector EVENS = Lanes.tabulate(lane -> 2 * lane);
  private static final FloatVector ODDS = Lanes.tabulate(lane -> 2 * lane + 1);
  private static final FloatVector LOW_ZIP = Lanes.tabulate(lane -> lane / 2 + lane % 2 * LANES);
  private static final FloatVector HIGH_ZIP = LOW_ZIP.add(LANES / 2f);

  /** The table of a tile whose elements follow each other. */
  public static final int[] IN_ORDER = inOrder(LANES);

  /** Bytes of room that {@link #transpose} needs. */
  public static final int TRANSPOSE_SPARE = LANES * PAIR;

  private LaneMoves() {}

  public static int[] inOrder(int count) {
    int[] offsets = new int[count];
    Arrays.setAll(offsets, i -> i * PAIR);
    return offsets;
  }

  /** Makes each block element of two vectors of interleaved numbers, {@code gap} bytes apart. */
  public static void split(long block, long source, long gap, long stride, int count) {
    for (int i = 0; i < count; i++) {
      long to = (block + (long) i * PAIR) & ADDRESS;
      long from = source + i * stride;
      FloatVector first = fromMemorySegment(F, ALL, from & ADDRESS, LE);
      FloatVector second = fromMemorySegment(F, ALL, (from + gap) & ADDRESS, LE);
      EVENS.selectFrom(first, second).intoMemorySegment(ALL, to, LE);
      ODDS.selectFrom(first, second).intoMemorySegment(ALL, to + BYTES, LE);
    }
  }

  /** The reverse of {@link #split}, reading the elements that a table names. */
  public static void merge(long target, long gap, long stride, long block, int[] table, int count) {
    for (int i = 0; i < count; i++) {
      long from = (block + table[i]) & ADDRESS;
      long to = target + i * stride;
      FloatVector real = fromMemorySegment(F, ALL, from, LE);
      FloatVector imaginary = fromMemorySegment(F, ALL, from + BYTES, LE);
      LOW_ZIP.selectFrom(real, imaginary).intoMemorySegment(ALL, to & ADDRESS, LE);
      HIGH_ZIP.selectFrom(real, imaginary).intoMemorySegment(ALL, (to + gap) & ADDRESS, LE);
    }
  }

  /** Copies the elements that a table names to places {@code stride} bytes apart. */
  public static void scatter(long target, long stride, long block, int[] table, int count) {
    for (int i = 0; i < count; i++) {
      long from = (block + table[i]) & ADDRESS;
      long to = (target + i * stride) & ADDRESS;
      fromMemorySegment(F, ALL, from, LE).intoMemorySegment(ALL, to, LE);
      fromMemorySegment(F, ALL, from + BYTES, LE).intoMemorySegment(ALL, to + BYTES, LE);
    }
  }

  /** Copies elements that are {@code stride} bytes apart into a block. */
  public static void gather(long block, long source, long stride, int count) {
    for (int i = 0; i < count; i++) {
      long from = (source + i * stride) & ADDRESS;
      long to = (block + (long) i * PAIR) & ADDRESS;
      fromMemorySegment(F, ALL, from, LE).intoMemorySegment(ALL, to, LE);
      fromMemorySegment(F, ALL, from + BYTES, LE).intoMemorySegment(ALL, to + BYTES, LE);
    }
  }

  /** Clears the elements from {@code used} up to {@code size}. */
  public static void pad(long block, int used, int size) {
    Runs.clear(block + (long) used * PAIR, 2 * (size - used));
  }

  /** Exchanges lane and element numbers in a square tile, whose elements tables name. */
  public static void transpose(
      long target, int[] to, int firstTo, long source, int[] from, int firstFrom, long spare) {
    if (LANES == 4) {
      zipFour(target, to, firstTo, source, from, firstFrom);
      return;
    }
    zipFour(spare, IN_ORDER, 0, source, from, firstFrom);
    if (LANES == 8) {
      zipTwo(target, to, firstTo, spare);
    } else {
      zipFour(target, to, firstTo, spare, IN_ORDER, 0);
    }
  }

  /**
   * Two rounds of a perfect shuffle; a transposition is as many rounds as a lane number has bits.
   */
  private static void zipFour(
      long target, int[] to, int firstTo, long source, int[] from, int firstFrom) {
    for (int turn = 0; turn < LANES / 2; turn++) {
      int i = turn >> 1;
      long in = source + (long) (turn & 1) * BYTES;
      long out = target + (long) (turn & 1) * BYTES;
      FloatVector a = fromMemorySegment(F, ALL, (in + from[firstFrom + i]) & ADDRESS, LE);
      FloatVector b =
          fromMemorySegment(F, ALL, (in + from[firstFrom + i + LANES / 4]) & ADDRESS, LE);
      FloatVector c =
          fromMemorySegment(F, ALL, (in + from[firstFrom + i + LANES / 2]) & ADDRESS, LE);
      FloatVector d =
          fromMemorySegment(F, ALL, (in + from[firstFrom + i + 3 * LANES / 4]) & ADDRESS, LE);
      FloatVector lowAc = LOW_ZIP.selectFrom(a, c);
      FloatVector lowBd = LOW_ZIP.selectFrom(b, d);
      FloatVector highAc = HIGH_ZIP.selectFrom(a, c);
      FloatVector highBd = HIGH_ZIP.selectFrom(b, d);
      LOW_ZIP
          .selectFrom(lowAc, lowBd)
          .intoMemorySegment(ALL, (out + to[firstTo + 4 * i]) & ADDRESS, LE);
      HIGH_ZIP
          .selectFrom(lowAc, lowBd)
          .intoMemorySegment(ALL, (out + to[firstTo + 4 * i + 1]) & ADDRESS, LE);
      LOW_ZIP
          .selectFrom(highAc, highBd)
          .intoMemorySegment(ALL, (out + to[firstTo + 4 * i + 2]) & ADDRESS, LE);
      HIGH_ZIP
          .selectFrom(highAc, highBd)
          .intoMemorySegment(ALL, (out + to[firstTo + 4 * i + 3]) & ADDRESS, LE);
    }
  }

  private static void zipTwo(long target, int[] to, int firstTo, long source) {
    for (int turn = 0; turn < LANES; turn++) {
      int i = turn >> 1;
      long in = (source + (long) turn * BYTES) & ADDRESS;
      long out = target + (long) (turn & 1) * BYTES;
      FloatVector a = fromMemorySegment(F, ALL, in, LE);
      FloatVector b = fromMemorySegment(F, ALL, in + (long) LANES * BYTES, LE);
      LOW_ZIP.selectFrom(a, b).intoMemorySegment(ALL, (out + to[firstTo + 2 * i]) & ADDRESS, LE);
      HIGH_ZIP
          .selectFrom(a, b)
          .intoMemorySegment(ALL, (out + to[firstTo + 2 * i + 1]) & ADDRESS, LE);
    }
  }
}
