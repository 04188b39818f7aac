package io.github.bartj.testing;

import io.github.bartj.internal.memory.Buffer;
import io.github.bartj.internal.memory.Limit;
import io.github.bartj.memory.Memory;
import java.util.function.Supplier;

/** Runs test code under a memory limit. */
public final class Limits {
  private Limits() {}

  /** The limit leaves this much room above what is open now. */
  public static <T> T withRoom(long bytes, Supplier<T> code) {
    Buffer.collectForgotten();
    Runnable restore = Limit.BYTES.snapshot();
    Memory.setLimit(Memory.liveBytes() + bytes);
    try {
      return code.get();
    } finally {
      restore.run();
    }
  }
}
