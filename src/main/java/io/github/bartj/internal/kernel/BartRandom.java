package io.github.bartj.internal.kernel;

import io.github.bartj.internal.memory.Raw;
import io.github.bartj.internal.memory.View;
import io.github.bartj.internal.parallel.Pool;

/**
 * The random numbers that BART draws for a seed, so that cycle spinning and power iteration give
 * its results. They come from the Philox-4x32-10 generator of Salmon et al.
 */
public final class BartRandom {
  private static final long LOW_HALF = 0xffffffffL;
  private static final int PIECE = 4096;

  private final long key;
  private long counter;

  /** The second half of the last block. */
  private long rest;

  public BartRandom(long seed) {
    key = block(seed, 0x210b521ad19cdd42L, 0x5df75c80f3a19dd3L);
  }

  /** Fills a held, contiguous host array as BART's first draw of standard normal parts does. */
  public static void fillNormal(View array, long seed) {
    long count = array.elements();
    Pool.run(
        Math.toIntExact(Math.ceilDiv(count, PIECE)),
        Pool.workersFor(count * 16),
        (piece, _) -> {
          BartRandom random = new BartRandom(seed);
          for (long i = (long) piece * PIECE; i < Math.min(count, (piece + 1L) * PIECE); i++) {
            double[] value = random.normal(0, i);
            Raw.setComplex(array.address() + i * View.ELEMENT, (float) value[0], (float) value[1]);
          }
        });
  }

  /** Returns a number from 0 to {@code bound - 1}, by Lemire's method. */
  public int next(int bound) {
    if (bound <= 1) {
      return 0;
    }
    long scaled;
    do {
      scaled = (block(key, counter++, 0) & LOW_HALF) * bound;
    } while ((scaled & LOW_HALF) < (1L << 32) % bound);
    return (int) (scaled >>> 32);
  }

  /**
   * Returns the two parts of one element of the array of normal numbers that BART draws in a turn,
   * by Marsaglia's polar method with a key of its own.
   */
  public double[] normal(long turn, long index) {
    long ownKey = block(key, turn, index);
    for (long attempt = 0; ; attempt++) {
      double x = (block(ownKey, attempt, 0) >>> 11) * 0x1p-52 - 1;
      double y = (rest >>> 11) * 0x1p-52 - 1;
      double square = x * x + y * y;
      if (square <= 1) {
        double factor = Math.sqrt(-2 * Math.log(square) / square);
        return new double[] {factor * x, factor * y};
      }
    }
  }

  private long block(long blockKey, long position, long stream) {
    int a = (int) position;
    int b = (int) (position >>> 32);
    int c = (int) stream;
    int d = (int) (stream >>> 32);
    for (int round = 0; round < 10; round++) {
      long first = 0xD2511F53L * (a & LOW_HALF);
      long second = 0xCD9E8D57L * (c & LOW_HALF);
      a = (int) (second >>> 32) ^ b ^ ((int) blockKey + round * 0x9E3779B9);
      c = (int) (first >>> 32) ^ d ^ ((int) (blockKey >>> 32) + round * 0xBB67AE85);
      b = (int) second;
      d = (int) first;
    }
    rest = (long) c << 32 | (d & LOW_HALF);
    return (long) a << 32 | (b & LOW_HALF);
  }
}
