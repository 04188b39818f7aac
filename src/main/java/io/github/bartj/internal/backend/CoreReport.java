package io.github.bartj.internal.backend;

import io.github.bartj.internal.bindings.bartj_h;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.List;

/** The core's description of its libraries: lines of fields, each led by the kind of fact. */
public record CoreReport(String text) {
  private static final long USUAL_BYTES = 32 << 10;

  /** Loads whatever is chosen and has not been needed yet. */
  public static CoreReport read() {
    Libraries.configure();
    for (long capacity = USUAL_BYTES; ; capacity *= 4) {
      try (Arena arena = Arena.ofConfined()) {
        MemorySegment text = arena.allocate(capacity);
        if (bartj_h.bartj_report(text, capacity) < capacity) {
          return new CoreReport(text.getString(0));
        }
      }
    }
  }

  /** Reads a field that holds the bits of a double. */
  public static double number(String field) {
    return Double.longBitsToDouble(Long.parseLong(field));
  }

  /** The remaining fields of each line of one kind. */
  public List<List<String>> lines(String kind) {
    return text.lines()
        .filter(line -> line.startsWith(kind + "\t"))
        .map(line -> List.of(line.substring(kind.length() + 1).split("\t", -1)))
        .toList();
  }
}
