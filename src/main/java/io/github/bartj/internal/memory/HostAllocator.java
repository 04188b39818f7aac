package io.github.bartj.internal.memory;

import io.github.bartj.internal.bindings.bartj_h;
import io.github.bartj.internal.core.Core;

/**
 * Host memory aligned to 64 bytes, from the pool that embedded BART uses too. Large blocks lie on
 * huge pages and are reused, because fresh pages cost more than most arithmetic on them.
 */
public final class HostAllocator {
  /** What freed blocks may add to the peak, unless the memory limit is so small that it matters. */
  private static final long MOST_SLACK = 8 << 20;

  private static volatile long slack;

  private HostAllocator() {}

  /** Returns 0 when there is no room. */
  public static long allocate(long bytes) {
    Core.load();
    long wanted = Math.min(MOST_SLACK, MappedFile.window());
    if (wanted != slack) {
      bartj_h.bartj_set_slack(wanted);
      slack = wanted;
    }
    long address = bartj_h.bartj_alloc(bytes);
    PageBudget.makeRoom(bytes);
    return address;
  }

  /** Takes the same size that the memory was allocated with. */
  public static void free(long address, long bytes) {
    bartj_h.bartj_free(address, bytes);
  }

  /** The bytes in freed blocks that are kept for reuse, until a second or two without any. */
  public static long spareBytes() {
    Core.load();
    return bartj_h.bartj_spare_bytes();
  }
}
