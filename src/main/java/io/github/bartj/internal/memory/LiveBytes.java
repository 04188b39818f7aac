package io.github.bartj.internal.memory;

import java.util.concurrent.atomic.AtomicLong;

/** Counts the bytes in open buffers, which the garbage collector cannot see. */
public final class LiveBytes {
  private static final long FIRST_COLLECTION = 1L << 30;
  private static final AtomicLong LIVE = new AtomicLong();

  private static final AtomicLong ALLOCATIONS = new AtomicLong();
  private static final AtomicLong NEXT_COLLECTION = new AtomicLong(FIRST_COLLECTION);

  private LiveBytes() {}

  public static long now() {
    return LIVE.get();
  }

  /** How many buffers were ever made. */
  public static long allocations() {
    return ALLOCATIONS.get();
  }

  static void add(long bytes) {
    ALLOCATIONS.incrementAndGet();
    long live = LIVE.addAndGet(bytes);

    long threshold = NEXT_COLLECTION.get();
    // Forgotten arrays are freed by a collection, which their tiny heap part would never prompt.
    if (live > threshold && NEXT_COLLECTION.compareAndSet(threshold, thresholdAbove(live))) {
      System.gc();
    }
  }

  static void remove(long bytes) {
    long live = LIVE.addAndGet(-bytes);
    NEXT_COLLECTION.accumulateAndGet(thresholdAbove(live), Math::min);
  }

  private static long thresholdAbove(long live) {
    return live + Math.max(FIRST_COLLECTION, live / 2);
  }
}
