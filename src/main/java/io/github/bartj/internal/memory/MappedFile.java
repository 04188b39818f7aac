package io.github.bartj.internal.memory;

import static java.lang.foreign.ValueLayout.ADDRESS;
import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandle;
import java.nio.charset.Charset;
import java.nio.file.Path;

/**
 * Maps files copy-on-write, so that writing to the array neither faults nor changes the file.
 * FileChannel does that only for a writable file that is smaller than the machine's memory.
 */
public final class MappedFile {
  private static final int PROT_READ_WRITE = 0x1 | 0x2;
  private static final int MAP_PRIVATE_NORESERVE = 0x2 | 0x4000;
  private static final long MAP_FAILED = -1;

  private static final MethodHandle FOPEN =
      find("fopen", FunctionDescriptor.of(JAVA_LONG, ADDRESS, ADDRESS));
  private static final MethodHandle FILENO =
      find("fileno", FunctionDescriptor.of(JAVA_INT, JAVA_LONG));
  private static final MethodHandle FCLOSE = find("fclose", FunctionDescriptor.ofVoid(JAVA_LONG));
  private static final MethodHandle MMAP =
      find(
          "mmap",
          FunctionDescriptor.of(
              JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_INT, JAVA_INT, JAVA_INT, JAVA_LONG));
  private static final MethodHandle MUNMAP =
      find("munmap", FunctionDescriptor.ofVoid(JAVA_LONG, JAVA_LONG));

  private MappedFile() {}

  /** Maps the first bytes of a file, which must have that many. */
  public static Buffer map(Path file, long bytes) throws IOException {
    long address = mapOrFail(file.toFile().getPath(), bytes);
    if (address == MAP_FAILED) {
      throw new IOException(file + ": cannot map " + bytes + " bytes into memory");
    }
    return Buffer.borrow(address, bytes, () -> unmap(address, bytes));
  }

  private static long mapOrFail(String name, long bytes) {
    try (Arena arena = Arena.ofConfined()) {
      Charset charset = Charset.forName(System.getProperty("native.encoding"));
      MemorySegment text = arena.allocateFrom(JAVA_BYTE, (name + '\0').getBytes(charset));
      long stream = (long) FOPEN.invokeExact(text, arena.allocateFrom("re"));
      if (stream == 0) {
        return MAP_FAILED;
      }
      int descriptor = (int) FILENO.invokeExact(stream);
      long address =
          (long)
              MMAP.invokeExact(0L, bytes, PROT_READ_WRITE, MAP_PRIVATE_NORESERVE, descriptor, 0L);
      FCLOSE.invokeExact(stream);
      return address;
    } catch (Throwable e) {
      throw new IllegalStateException(e);
    }
  }

  private static void unmap(long address, long bytes) {
    try {
      MUNMAP.invokeExact(address, bytes);
    } catch (Throwable e) {
      throw new IllegalStateException(e);
    }
  }

  @SuppressWarnings("restricted")
  private static MethodHandle find(String name, FunctionDescriptor signature) {
    Linker linker = Linker.nativeLinker();
    return linker.downcallHandle(linker.defaultLookup().findOrThrow(name), signature);
  }
}
