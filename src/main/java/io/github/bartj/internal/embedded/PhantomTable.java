package io.github.bartj.internal.embedded;

import static java.lang.foreign.ValueLayout.JAVA_DOUBLE;

import io.github.bartj.internal.bindings.bartj_h;
import io.github.bartj.internal.core.Core;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;

/** BART's own shapes and coils, as {@code bartj_phantom_table} lays them out. */
public enum PhantomTable {
  HEAD,
  DISC,
  TUBES,
  NIST,
  SONAR,
  SOLID_HEAD,
  BALL,
  FLAT_COILS,
  SOLID_COILS;

  public double[] read() {
    Core.load();
    try (Arena arena = Arena.ofConfined()) {
      MemorySegment name = arena.allocateFrom(name());
      int count = bartj_h.bartj_phantom_table(name, MemorySegment.NULL, 0);
      MemorySegment numbers = arena.allocate(JAVA_DOUBLE, count);
      var _ = bartj_h.bartj_phantom_table(name, numbers, count);
      return numbers.toArray(JAVA_DOUBLE);
    }
  }
}
