package io.github.bartj.internal.memory;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/**
 * The memory of the machine, or of the container or batch job that this process runs in. The JDK
 * tells that only through its management classes, whose loading would double a short command's
 * time.
 */
final class MachineMemory {
  /** For the JVM's heap and code, and the libraries. */
  private static final long LEAST_RESERVE = 256 << 20;

  private MachineMemory() {}

  /**
   * The total less a tenth, and at least half of it. {@code root} has {@code proc} and {@code sys}.
   */
  static long usable(Path root) {
    long total = Long.MAX_VALUE;
    for (String line : lines(root.resolve("proc/meminfo"))) {
      if (line.startsWith("MemTotal:")) {
        total =
            1024
                * Long.parseLong(
                    line.substring(line.indexOf(':') + 1, line.lastIndexOf(' ')).strip());
      }
    }
    for (String line : lines(root.resolve("proc/self/cgroup"))) {
      String[] fields = line.split(":", 3);
      if (fields.length == 3 && fields[1].isEmpty()) {
        total = Math.min(total, tightest(root.resolve("sys/fs/cgroup"), fields[2], "memory.max"));
      } else if (fields.length == 3 && fields[1].contains("memory")) {
        total =
            Math.min(
                total,
                tightest(root.resolve("sys/fs/cgroup/memory"), fields[2], "memory.limit_in_bytes"));
      }
    }
    return Math.max(total / 2, total - Math.max(LEAST_RESERVE, total / 10));
  }

  /**
   * A group is bound by its ancestors' limits too, and a container sees its own group as the top.
   */
  private static long tightest(Path top, String group, String file) {
    long least = Long.MAX_VALUE;
    for (Path folder = Path.of(top + group);
        folder != null && folder.startsWith(top);
        folder = folder.getParent()) {
      for (String line : lines(folder.resolve(file))) {
        least = line.equals("max") ? least : Math.min(least, Long.parseLong(line));
      }
    }
    return least;
  }

  private static List<String> lines(Path file) {
    try {
      return Files.readAllLines(file);
    } catch (IOException absent) {
      return List.of();
    }
  }
}
