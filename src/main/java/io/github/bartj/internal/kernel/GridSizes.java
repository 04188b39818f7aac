package io.github.bartj.internal.kernel;

/** Sizes that transform quickly. */
public final class GridSizes {
  /** Above this prime factor, a smooth size twice as large transforms faster. */
  private static final int LARGEST_QUICK_FACTOR = 43;

  private GridSizes() {}

  /** Whether a size has a large prime factor. */
  public static boolean isAwkward(long size) {
    long rest = size;
    for (int factor = 2; factor <= LARGEST_QUICK_FACTOR; factor++) {
      while (rest % factor == 0) {
        rest /= factor;
      }
    }
    return rest > 1;
  }

  /** The smallest even size from {@code least} up with no prime factor above 5. */
  public static int smooth(long least) {
    for (int size = Math.toIntExact(least + least % 2); ; size = Math.addExact(size, 2)) {
      int rest = size >> Integer.numberOfTrailingZeros(size);
      for (int factor = 3; factor <= 5; factor += 2) {
        while (rest % factor == 0) {
          rest /= factor;
        }
      }
      if (rest == 1) {
        return size;
      }
    }
  }
}
