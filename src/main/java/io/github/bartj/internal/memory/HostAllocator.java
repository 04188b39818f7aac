package io.github.bartj.internal.memory;

import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.invoke.MethodHandle;

/** Aligned host memory. */
@SuppressWarnings("restricted")
final class HostAllocator {
  private static final Linker LINKER = Linker.nativeLinker();
  private static final MethodHandle ALLOCATE =
      LINKER.downcallHandle(
          LINKER.defaultLookup().findOrThrow("aligned_alloc"),
          FunctionDescriptor.of(JAVA_LONG, JAVA_LONG, JAVA_LONG));
  private static final MethodHandle FREE =
      LINKER.downcallHandle(
          LINKER.defaultLookup().findOrThrow("free"), FunctionDescriptor.ofVoid(JAVA_LONG));

  private HostAllocator() {}

  /** Returns 0 when there is no room. */
  static long allocate(long bytes) {
    try {
      return (long) ALLOCATE.invokeExact(64L, (bytes + 64) & -64L);
    } catch (Throwable e) {
      throw new IllegalStateException(e);
    }
  }

  static void free(long address) {
    try {
      FREE.invokeExact(address);
    } catch (Throwable e) {
      throw new IllegalStateException(e);
    }
  }
}
