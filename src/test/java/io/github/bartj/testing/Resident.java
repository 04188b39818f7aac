package io.github.bartj.testing;

import io.github.bartj.internal.memory.Buffer;
import io.github.bartj.internal.memory.HostAllocator;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.foreign.Arena;
import java.nio.file.Files;
import java.nio.file.Path;

/** This process's resident memory. */
public final class Resident {
  private static final String STEADY = "bartj.steady";

  /** About three times what the compiler has been seen to take. */
  private static final long MALLOC_BYTES = 96 << 20;

  private Resident() {}

  /**
   * A JVM whose own needs add nothing to {@link #growth}. Its heap and its code cache are resident
   * from the start, and so is malloc's heap, from which the compiler takes tens of megabytes at
   * times of its own choosing. Arrays of 128 KiB or more and mapped files lie in none of these.
   */
  public static ForkedJvm steadyJvm(Class<?> mainClass) {
    return ForkedJvm.of(mainClass)
        .env(
            "GLIBC_TUNABLES",
            "glibc.malloc.arena_max=1:glibc.malloc.mmap_max=0:glibc.malloc.trim_threshold=0x40000000")
        .env("BARTJ_NUM_THREADS", "2")
        .option("-D" + STEADY + "=true")
        .option("-Xms32m")
        .option("-Xmx32m")
        .option("-XX:-SegmentedCodeCache")
        .option("-XX:InitialCodeCacheSize=32m")
        .option("-XX:+AlwaysPreTouch")
        .option("-XX:CICompilerCount=2");
  }

  /** Runs code, and returns by how many bytes the high-water mark rose above the size before it. */
  public static long growth(Runnable code) {
    if (Boolean.getBoolean(STEADY)) {
      // Freed blocks would hide what the code needs, until the pool happened to give them back.
      while (HostAllocator.spareBytes() > 0) {
        Buffer.collectForgotten();
      }
      try (Arena arena = Arena.ofConfined()) {
        arena.allocate(MALLOC_BYTES).fill((byte) 1);
      }
    }
    try {
      Files.writeString(Path.of("/proc/self/clear_refs"), "5");
      long before = field("VmRSS:");
      code.run();
      return field("VmHWM:") - before;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** The resident bytes. */
  public static long now() {
    try {
      return field("VmRSS:");
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static long field(String name) throws IOException {
    String line =
        Files.readAllLines(Path.of("/proc/self/status")).stream()
            .filter(text -> text.startsWith(name))
            .findFirst()
            .orElseThrow();
    return 1024 * Long.parseLong(line.replaceAll("\\D", ""));
  }
}
