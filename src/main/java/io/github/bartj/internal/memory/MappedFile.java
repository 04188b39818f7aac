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
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/**
 * Maps files. Inputs are copy-on-write, so that writing to the array neither faults nor changes the
 * file; FileChannel does that only for a writable file that is smaller than the machine's memory.
 */
public final class MappedFile {
  private static final int PROT_READ_WRITE = 0x1 | 0x2;
  private static final int MAP_SHARED = 0x1;
  private static final int MAP_PRIVATE_NORESERVE = 0x2 | 0x4000;
  private static final int MAP_ANONYMOUS = 0x20;
  private static final int MADV_DONTNEED = 4;
  private static final long MAP_FAILED = -1;
  private static final int WINDOWS_IN_LIMIT = 24;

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

  /** The address of each mapped file, and whether its pages can be dropped without loss. */
  private static final Map<Long, Boolean> STREAMED = new ConcurrentHashMap<>();

  private MappedFile() {}

  /** Maps the first bytes of a file, which must have that many. */
  public static Buffer map(Path file, long bytes) throws IOException {
    long address = mapOrFail(file, bytes, false);
    if (address == MAP_FAILED) {
      throw new IOException(file + ": cannot map " + bytes + " bytes into memory");
    }
    STREAMED.put(address, false);
    return owning(address, bytes);
  }

  /** Returns zeros that lie in a nameless file in this folder, and so need no memory. */
  public static Buffer scratch(Path folder, long bytes) throws IOException {
    if (Ledger.skipsWork()) {
      return owning(reserve(bytes), bytes);
    }
    Path file = Files.createTempFile(folder, ".bartj-", ".part");
    try {
      long address = mapOrFail(file, bytes, true);
      if (address == MAP_FAILED) {
        throw new IOException(
            folder + ": there is no room for a working file of " + Limit.format(bytes));
      }
      STREAMED.put(address, true);
      return owning(address, bytes);
    } finally {
      Files.delete(file);
    }
  }

  /**
   * Promises that nobody writes to an array, which lets {@link #forget} act on it if it is a mapped
   * file.
   */
  public static void stream(Viewed mapped) {
    STREAMED.replace(mapped.view.buffer().address(), true);
  }

  /**
   * Hands the pages of a streamed array's file back to the system, if the file is large enough to
   * matter under the limit. Its elements stay as they are. For any other array it does nothing.
   */
  public static void forget(Viewed array) {
    Buffer buffer = array.view.buffer();
    if (isStreamed(array) && buffer.bytes() > window() && !Ledger.skipsWork()) {
      buffer.acquire();
      try {
        Rare.MADVISE.invokeExact(buffer.address(), buffer.bytes(), MADV_DONTNEED);
      } catch (Throwable e) {
        throw new IllegalStateException(e);
      } finally {
        buffer.release();
      }
    }
  }

  /**
   * The axis along which to halve an array that reaches too far through a streamed file to be used
   * at once, or -1.
   */
  public static int axisToSplit(Viewed array) {
    int widest = -1;
    if (isStreamed(array) && !Ledger.skipsWork()) {
      long reach = window() / 2;
      for (int axis = 0; axis < View.AXES; axis++) {
        long step = Math.abs(array.view.stride(axis));
        if (step * array.view.size(axis) > reach
            && (widest < 0 || step > Math.abs(array.view.stride(widest)))) {
          widest = axis;
        }
      }
    }
    return widest;
  }

  /**
   * Counts the part of a streamed file that a job is about to use, and forgets it on closing. A job
   * that has to trade speed for memory leaves the paging to the system instead.
   */
  public static Ledger.Span resident(Viewed part) {
    if (!isStreamed(part) || Fit.thrift() != Fit.Thrift.NONE) {
      return () -> {};
    }
    return Ledger.record(
            part.view.elements() * View.ELEMENT,
            Ledger.HOST,
            Ledger.Kind.PAGES_OF_AN_INPUT,
            () -> forget(part))
        ::run;
  }

  /** Addresses that read as zeros, and take memory only where they are written. */
  static long reserve(long bytes) {
    try {
      long address =
          (long)
              MMAP.invokeExact(
                  0L, bytes, PROT_READ_WRITE, MAP_PRIVATE_NORESERVE | MAP_ANONYMOUS, -1, 0L);
      if (address != MAP_FAILED) {
        return address;
      }
    } catch (Throwable e) {
      throw new IllegalStateException(e);
    }
    throw new Ledger.CannotRehearse(
        "there are no addresses for an array of " + Limit.format(bytes));
  }

  static void unmap(long address, long bytes) {
    STREAMED.remove(address);
    try {
      MUNMAP.invokeExact(address, bytes);
    } catch (Throwable e) {
      throw new IllegalStateException(e);
    }
  }

  /**
   * What streaming holds beside its allocations: a window each of input and output, and as much in
   * freed blocks.
   */
  static long overhead() {
    return STREAMED.containsValue(true) ? 4 * window() : 0;
  }

  /** How much of a file may be in memory at once. */
  private static long window() {
    return Limit.BYTES.get() / WINDOWS_IN_LIMIT;
  }

  private static boolean isStreamed(Viewed array) {
    return !STREAMED.isEmpty() && STREAMED.getOrDefault(array.view.buffer().address(), false);
  }

  private static Buffer owning(long address, long bytes) {
    return Buffer.borrow(address, bytes, () -> unmap(address, bytes));
  }

  private static long mapOrFail(Path file, long bytes, boolean shared) {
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

  @SuppressWarnings("restricted")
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
