package io.github.bartj.internal.memory;

import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.charset.StandardCharsets;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.locks.LockSupport;

/**
 * Keeps the pages of large streamed files within the memory limit while kernels or libraries, which
 * know nothing of files, pass over them. The system would take them back only once the whole
 * machine was short. Its thread lasts while there is such a file.
 */
final class PageSweeper {
  private static final int PAGE_BYTES = 4096;

  /** More than all processors together can bring in. */
  private static final long BYTES_PER_NANOSECOND = 64;

  private static final long SHORTEST_PAUSE_NANOS = 500_000;
  private static final long LONGEST_PAUSE_NANOS = 100_000_000;

  private static final Set<Mapping> LARGE = ConcurrentHashMap.newKeySet();
  private static boolean running;

  private PageSweeper() {}

  static synchronized void add(Mapping mapping) {
    LARGE.add(mapping);
    if (!running) {
      Thread.ofPlatform().name("bartj-sweeper").daemon().start(PageSweeper::run);
      running = true;
    }
  }

  static void remove(Mapping mapping) {
    LARGE.remove(mapping);
  }

  private static synchronized boolean goesOn() {
    running = !LARGE.isEmpty();
    return running;
  }

  private static void run() {
    byte[] text = new byte[128];
    try (RandomAccessFile statm = new RandomAccessFile("/proc/self/statm", "r")) {
      // The pages of the JVM's own files and of the libraries, as the last sweep left them.
      long others = 0;
      while (goesOn()) {
        // The other half of the room is for what comes in before the next look.
        long allowed = Math.max(MappedFile.window(), (Limit.BYTES.get() - LiveBytes.now()) / 2);
        long left = allowed - (fileBytes(statm, text) - others);
        if (left < 0) {
          LARGE.forEach(Mapping::forget);
          others = fileBytes(statm, text);
        }
        LockSupport.parkNanos(
            Math.clamp(left / BYTES_PER_NANOSECOND, SHORTEST_PAUSE_NANOS, LONGEST_PAUSE_NANOS));
      }
    } catch (IOException noProc) {
      return; // Then the paging is the system's, for good.
    }
  }

  /** The resident bytes of all mapped files, which the third number gives in pages. */
  private static long fileBytes(RandomAccessFile statm, byte[] text) throws IOException {
    statm.seek(0);
    String numbers = new String(text, 0, statm.read(text), StandardCharsets.US_ASCII);
    return PAGE_BYTES * Long.parseLong(numbers.split(" ", -1)[2]);
  }
}
