package io.github.bartj.testing;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** This process's resident memory. */
public final class Resident {
  private Resident() {}

  /** Runs code, and returns by how many bytes the high-water mark rose above the size before it. */
  public static long growth(Runnable code) {
    try {
      Files.writeString(Path.of("/proc/self/clear_refs"), "5");
      long before = field("VmRSS:");
      code.run();
      return field("VmHWM:") - before;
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
