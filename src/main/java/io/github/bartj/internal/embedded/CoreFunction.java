package io.github.bartj.internal.embedded;

import static java.lang.foreign.ValueLayout.JAVA_LONG;

import io.github.bartj.internal.core.Core;
import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.SymbolLookup;
import java.lang.invoke.MethodHandle;
import org.jspecify.annotations.Nullable;

/**
 * A function of {@code native/resident}. Each takes up to two 64-bit integers and returns one, so a
 * single handle calls them all: every new signature costs a starting JVM milliseconds.
 */
public final class CoreFunction {
  @SuppressWarnings("restricted")
  private static final MethodHandle CALL =
      Linker.nativeLinker().downcallHandle(FunctionDescriptor.of(JAVA_LONG, JAVA_LONG, JAVA_LONG));

  private final String name;
  private volatile @Nullable MemorySegment address;

  public CoreFunction(String name) {
    this.name = name;
  }

  public long call(long argument) {
    return call(argument, 0);
  }

  public long call(long first, long second) {
    MemorySegment function = find();
    try {
      return (long) CALL.invokeExact(function, first, second);
    } catch (Throwable e) {
      throw new IllegalStateException(e);
    }
  }

  @SuppressWarnings("restricted")
  private MemorySegment find() {
    MemorySegment known = address;
    if (known == null) {
      Core.load();
      known = SymbolLookup.libraryLookup("libbartj.so", Arena.global()).findOrThrow(name);
      address = known;
    }
    return known;
  }
}
