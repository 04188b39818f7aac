package io.github.bartj.internal.memory;

import static java.lang.foreign.ValueLayout.ADDRESS;
import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandle;
import java.nio.charset.Charset;
import java.nio.file.Path;

/** The native calls behind {@link MappedFile} and {@link HostAllocator}. */
@SuppressWarnings("restricted")
final class MemoryCalls {
  static final long MAP_FAILED = -1;

  private static final int PROT_READ_WRITE = 0x1 | 0x2;
  private static final int MAP_SHARED = 0x1;
  private static final int MAP_PRIVATE_NORESERVE = 0x2 | 0x4000;
  private static final int MAP_ANONYMOUS = 0x20;
  private static final int MADV_DONTNEED = 4;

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

  private MemoryCalls() {}

  static long mapZeros(long bytes) {
    try {
      return (long)
          MMAP.invokeExact(
              0L, bytes, PROT_READ_WRITE, MAP_PRIVATE_NORESERVE | MAP_ANONYMOUS, -1, 0L);
    } catch (Throwable e) {
      throw new IllegalStateException(e);
    }
  }

  static void unmap(long address, long bytes) {
    try {
      MUNMAP.invokeExact(address, bytes);
    } catch (Throwable e) {
      throw new IllegalStateException(e);
    }
  }

  static void dropPages(long address, long bytes) {
    try {
      Rare.MADVISE.invokeExact(address, bytes, MADV_DONTNEED);
    } catch (Throwable e) {
      throw new IllegalStateException(e);
    }
  }

  static long mapFile(Path file, long bytes, boolean shared) {
    try (Arena arena = Arena.ofConfined()) {
      Charset charset = Charset.forName(System.getProperty("native.encoding"));
      MemorySegment name =
          arena.allocateFrom(JAVA_BYTE, (file.toFile().getPath() + '\0').getBytes(charset));
      long stream = (long) FOPEN.invokeExact(name, arena.allocateFrom(shared ? "r+e" : "re"));
      if (stream == 0) {
        return MAP_FAILED;
      }
      int descriptor = (int) FILENO.invokeExact(stream);
      long address = MAP_FAILED;
      // With its blocks claimed now, a full disk cannot become a fault in the middle of a write.
      if (!shared || (int) Rare.FALLOCATE.invokeExact(descriptor, 0L, bytes) == 0) {
        address =
            (long)
                MMAP.invokeExact(
                    0L,
                    bytes,
                    PROT_READ_WRITE,
                    shared ? MAP_SHARED : MAP_PRIVATE_NORESERVE,
                    descriptor,
                    0L);
      }
      FCLOSE.invokeExact(stream);
      return address;
    } catch (Throwable e) {
      throw new IllegalStateException(e);
    }
  }

  private static MethodHandle find(String name, FunctionDescriptor signature) {
    Linker linker = Linker.nativeLinker();
    return linker.downcallHandle(linker.defaultLookup().findOrThrow(name), signature);
  }

  /** Apart, because each new signature costs a one-shot command milliseconds. */
  private static final class Rare {
    static final MethodHandle MADVISE =
        find("madvise", FunctionDescriptor.ofVoid(JAVA_LONG, JAVA_LONG, JAVA_INT));
    static final MethodHandle FALLOCATE =
        find("posix_fallocate", FunctionDescriptor.of(JAVA_INT, JAVA_INT, JAVA_LONG, JAVA_LONG));
  }
}
