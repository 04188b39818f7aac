package io.github.bartj.internal.memory;

import static java.lang.foreign.ValueLayout.JAVA_FLOAT_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_INT_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_LONG_UNALIGNED;

import java.lang.foreign.MemorySegment;

/**
 * Host memory by address. Nothing here is checked: the caller holds the {@link Buffer} and stays
 * inside it.
 */
public final class Raw {
  /**
   * The whole address space. As a constant it lets the compiler drop a kernel's liveness checks.
   */
  @SuppressWarnings("restricted")
  public static final MemorySegment ALL = MemorySegment.NULL.reinterpret(Long.MAX_VALUE);

  private Raw() {}

  public static float getFloat(long address) {
    return ALL.get(JAVA_FLOAT_UNALIGNED, address);
  }

  public static void setFloat(long address, float value) {
    ALL.set(JAVA_FLOAT_UNALIGNED, address, value);
  }

  public static int getInt(long address) {
    return ALL.get(JAVA_INT_UNALIGNED, address);
  }

  public static void setInt(long address, int value) {
    ALL.set(JAVA_INT_UNALIGNED, address, value);
  }

  public static long getLong(long address) {
    return ALL.get(JAVA_LONG_UNALIGNED, address);
  }

  public static void setLong(long address, long value) {
    ALL.set(JAVA_LONG_UNALIGNED, address, value);
  }

  public static void setComplex(long address, float real, float imaginary) {
    setFloat(address, real);
    setFloat(address + Float.BYTES, imaginary);
  }

  /** Copies bytes; the ranges may overlap. */
  public static void copy(long target, long source, long bytes) {
    MemorySegment.copy(ALL, source, ALL, target, bytes);
  }

  /** Copies complex elements that lie the given numbers of bytes apart. */
  public static void copyElements(
      long target, long targetStride, long source, long sourceStride, int count) {
    for (int i = 0; i < count; i++) {
      setLong(target + i * targetStride, getLong(source + i * sourceStride));
    }
  }

  public static void clear(long address, long bytes) {
    ALL.asSlice(address, bytes).fill((byte) 0);
  }
}
