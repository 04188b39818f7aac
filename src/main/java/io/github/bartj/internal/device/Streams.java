package io.github.bartj.internal.device;

import io.github.bartj.internal.Settings;
import io.github.bartj.internal.memory.Residence;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * Gives each thread a stream, and makes one stream wait for another where they use the same memory
 * and at least one of them writes. So arrays can pass between threads as they do on the host. The
 * caller holds the device's lock from here until its work is queued.
 */
final class Streams {
  private static final AtomicInteger THREADS = new AtomicInteger();
  private static final ThreadLocal<Integer> TICKET =
      ThreadLocal.withInitial(THREADS::getAndIncrement);

  /** Makes later work on one stream wait for earlier work on another. */
  interface Order {
    void waitFor(int later, int earlier);
  }

  private final Order order;

  Streams(Order order) {
    this.order = order;
  }

  /** Threads take the streams in turn, and keep theirs. */
  static int ofThisThread() {
    int count = Settings.CUDA_STREAMS.get();
    return count == 1 ? 0 : Math.floorMod(TICKET.get(), count);
  }

  void read(int stream, Residence memory) {
    if ((memory.users & 1 << stream) == 0) {
      order.waitFor(stream, memory.lastWriter);
      memory.users |= 1 << stream;
    }
  }

  /** Allocating and freeing count as writes. */
  void write(int stream, Residence memory) {
    for (int others = memory.users & ~(1 << stream); others != 0; others &= others - 1) {
      order.waitFor(stream, Integer.numberOfTrailingZeros(others));
    }
    memory.lastWriter = stream;
    memory.users = 1 << stream;
  }
}
