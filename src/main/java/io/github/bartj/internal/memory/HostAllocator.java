package io.github.bartj.internal.memory;

import io.github.bartj.internal.bindings.bartj_h;
import io.github.bartj.internal.core.Core;

/**
 * Host memory aligned to 64 bytes, from the pool that embedded BART uses too. Large blocks lie on
 * huge pages and are reused, because fresh pages cost more than most arithmetic on them.
 */
public final class HostAllocator {
  private HostAllocator() {}

  /** Returns 0 when there is no room. */
  public static long allocate(long bytes) {
    Core.load();
    return bartj_h.bartj_alloc(bytes);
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
