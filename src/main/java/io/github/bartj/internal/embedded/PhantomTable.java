package io.github.bartj.internal.embedded;

import static java.lang.foreign.ValueLayout.ADDRESS;
import static java.lang.foreign.ValueLayout.JAVA_DOUBLE;
import static java.lang.foreign.ValueLayout.JAVA_INT;

import io.github.bartj.internal.core.Core;
import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.SymbolLookup;
import java.lang.invoke.MethodHandle;

/** BART's own shapes and coils, as {@code native/embed/phantoms.c} lays them out. */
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
    try (Arena arena = Arena.ofConfined()) {
      MemorySegment name = arena.allocateFrom(name());
      int count = (int) Native.TABLE.invokeExact(name, MemorySegment.NULL, 0);
      MemorySegment numbers = arena.allocate(JAVA_DOUBLE, count);
      var _ = (int) Native.TABLE.invokeExact(name, numbers, count);
      return numbers.toArray(JAVA_DOUBLE);
    } catch (RuntimeException | Error e) {
      throw e;
    } catch (Throwable e) {
      throw new IllegalStateException(e);
    }
  }

  @SuppressWarnings("restricted")
  private static final class Native {
    static final MethodHandle TABLE =
        Linker.nativeLinker()
            .downcallHandle(
                SymbolLookup.libraryLookup(Core.folder().resolve("libbartj.so"), Arena.global())
                    .findOrThrow("bartj_phantom_table"),
                FunctionDescriptor.of(JAVA_INT, ADDRESS, ADDRESS, JAVA_INT));
  }
}
