package io.github.bartj.prior;

/**
 * The random shifts that BART draws for low-rank blocks, from the GNU C library's {@code rand} in a
 * new process: a sum with lags 3 and 31, whose first values come from the minimal standard
 * generator.
 */
final class BlockShifts {
  private static final int LONG_LAG = 31;
  private static final int SHORT_LAG = 3;

  private final int[] recent = new int[LONG_LAG];
  private int oldest = SHORT_LAG;

  BlockShifts() {
    recent[0] = 1;
    for (int i = 1; i < LONG_LAG; i++) {
      recent[i] = (int) (16_807L * recent[i - 1] % Integer.MAX_VALUE);
    }
    for (int i = 0; i < 10 * LONG_LAG; i++) {
      draw();
    }
  }

  /** Returns a number from 0 to {@code most}. It draws even if that leaves no choice. */
  int next(int most) {
    int value;
    do {
      value = draw() / (Integer.MAX_VALUE / (most + 1));
    } while (value > most);
    return value;
  }

  private int draw() {
    recent[oldest] += recent[(oldest + LONG_LAG - SHORT_LAG) % LONG_LAG];
    int value = recent[oldest] >>> 1;
    oldest = (oldest + 1) % LONG_LAG;
    return value;
  }
}
