package io.github.bartj.testing;

import io.github.bartj.internal.memory.Buffer;
import io.github.bartj.internal.memory.HostAllocator;
import io.github.bartj.internal.memory.Raw;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.foreign.Arena;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** This process's resident memory. */
public final class Resident {
  private static final String STEADY = "bartj.steady";

  /** About three times what the compiler has been seen to take. */
  private static final long MALLOC_BYTES = 96 << 20;

  private static final int PAGE_BYTES = 4096;

  /** Keeps the compiler from leaving the reads out. */
  static int touched;

  private Resident() {}

  /**
   * A JVM whose own needs add nothing to {@link #growth}. Its heap, stacks and code cache are
   * resident from the start, and so is malloc's heap, from which the compiler takes tens of
   * megabytes at times of its own choosing. Arrays of 128 KiB or more and mapped files lie in none
   * of these.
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
        .option("-XX:+UnlockDiagnosticVMOptions")
        .option("-XX:+AlwaysPreTouchStacks")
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
      touchLibraries();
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

  /** Code that first runs in the job would bring in its part of a library, in pieces of 2 MiB. */
  private static void touchLibraries() {
    Pattern library = Pattern.compile("(\\w+)-(\\w+) r.*(\\.so[.0-9]*|/modules|\\.jsa)");
    try {
      for (String line : Files.readAllLines(Path.of("/proc/self/maps"))) {
        Matcher range = library.matcher(line);
        if (range.matches()) {
          long end = Long.parseLong(range.group(2), 16);
          for (long page = Long.parseLong(range.group(1), 16); page < end; page += PAGE_BYTES) {
            touched += Raw.getInt(page);
          }
        }
      }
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
