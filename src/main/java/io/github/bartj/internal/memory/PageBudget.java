package io.github.bartj.internal.memory;

import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/**
 * Shares what the memory limit leaves among the pages of large streamed files. The core holds each
 * to its share while kernels and libraries, which know nothing of files, pass over it. A limit that
 * nobody chose is the machine's or the container's own, which the system keeps by itself.
 */
final class PageBudget {
  /** What Linux maps for one touch. */
  private static final long SMALLEST_PIECE = 64 << 10;

  /** Each may split the mapping, and a process can have 65,530 parts. */
  private static final long MOST_PIECES = 4096;

  private static final Set<Mapping> RATIONED = ConcurrentHashMap.newKeySet();

  private PageBudget() {}

  static void add(Mapping mapping) {
    if (Limit.BYTES.isChosen() && mapping.bytes > MappedFile.window() && !Ledger.skipsWork()) {
      RATIONED.add(mapping);
      makeRoom(0);
    }
  }

  static void remove(Mapping mapping) {
    RATIONED.remove(mapping);
  }

  static boolean has(Mapping mapping) {
    return RATIONED.contains(mapping);
  }

  /** Call it when so many bytes have been allocated, and are not yet counted or touched. */
  static void makeRoom(long bytes) {
    int files = RATIONED.size();
    if (files == 0) {
      return;
    }
    long limit = Limit.BYTES.get();
    long held = LiveBytes.now() + bytes + HostAllocator.spareBytes() + MappedFile.overhead();
    long piece = Math.max(SMALLEST_PIECE, Long.highestOneBit(limit / MOST_PIECES));
    // Every thread must keep a few pieces for long enough to get on.
    long least = Math.max(MappedFile.window(), 16 * piece);
    long share = Math.max(least, (limit - held) / files);
    for (Mapping mapping : RATIONED) {
      mapping.setBudget(share, piece);
    }
  }
}
