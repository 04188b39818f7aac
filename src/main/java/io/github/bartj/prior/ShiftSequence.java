package io.github.bartj.prior;

/**
 * The random shifts that BART draws for a seed, so that cycle spinning gives its results: the
 * Philox-4x32-10 generator of Salmon et al., brought into a range by Lemire's method.
 */
final class ShiftSequence {
  private static final long LOW_HALF = 0xffffffffL;

  private final long key;
  private long counter;

  ShiftSequence(long seed) {
    key = philox(seed, 0x210b521ad19cdd42L, 0x5df75c80f3a19dd3L);
  }

  /** Returns a number from 0 to {@code bound - 1}. */
  int next(int bound) {
    if (bound <= 1) {
      return 0;
    }
    long scaled;
    do {
      scaled = (philox(key, counter++, 0) & LOW_HALF) * bound;
    } while ((scaled & LOW_HALF) < (1L << 32) % bound);
    return (int) (scaled >>> 32);
  }

  private static long philox(long key, long counter, long stream) {
    int a = (int) counter;
    int b = (int) (counter >>> 32);
    int c = (int) stream;
    int d = (int) (stream >>> 32);
    for (int round = 0; round < 10; round++) {
      long first = 0xD2511F53L * (a & LOW_HALF);
      long second = 0xCD9E8D57L * (c & LOW_HALF);
      a = (int) (second >>> 32) ^ b ^ ((int) key + round * 0x9E3779B9);
      c = (int) (first >>> 32) ^ d ^ ((int) (key >>> 32) + round * 0xBB67AE85);
      b = (int) second;
      d = (int) first;
    }
    return (long) a << 32 | (b & LOW_HALF);
  }
}
