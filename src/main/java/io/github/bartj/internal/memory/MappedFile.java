package io.github.bartj.internal.memory;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * Maps files. Inputs are copy-on-write, so that writing to the array neither faults nor changes the
 * file; FileChannel does that only for a writable file that is smaller than the machine's memory.
 */
public final class MappedFile {
  private static final int WINDOWS_IN_LIMIT = 24;

  private static final Map<Long, Mapping> BY_ADDRESS = new ConcurrentHashMap<>();

  private MappedFile() {}

  /**
   * Maps the first bytes of a file, which must have that many. Once the file has been cut short,
   * the operation that meets the cut and every later one throw an {@code UncheckedIOException}.
   */
  public static Buffer map(Path file, long bytes) throws IOException {
    Mapping mapping = tryMap(file, bytes, false);
    if (mapping == null) {
      throw new IOException(file + ": cannot map " + bytes + " bytes into memory");
    }
    return owning(mapping);
  }

  /** Returns zeros that lie in a nameless file in this folder, and so need no memory. */
  public static Buffer scratch(Path folder, long bytes) throws IOException {
    if (Ledger.skipsWork()) {
      long address = reserve(bytes);
      return Buffer.borrow(address, bytes, () -> unmap(address, bytes));
    }
    Path file = Files.createTempFile(folder, ".bartj-", ".part");
    try {
      Mapping mapping = tryMap(file, bytes, true);
      if (mapping == null) {
        throw new IOException(
            folder + ": there is no room for a working file of " + Limit.format(bytes));
      }
      mapping.stream();
      PageBudget.add(mapping);
      return owning(mapping);
    } finally {
      Files.delete(file);
    }
  }

  /**
   * Promises that nobody writes to an array. If it is a mapped file, its pages then stay within the
   * memory limit, and {@link #forget} acts on it.
   */
  public static void stream(Viewed mapped) {
    Mapping mapping = mappingOf(mapped);
    if (mapping != null) {
      mapping.stream();
      PageBudget.add(mapping);
    }
  }

  /** Whether an array's pages appear only when code touches them, which a system call does not. */
  public static boolean isRationed(Viewed array) {
    Mapping mapping = mappingOf(array);
    return mapping != null && PageBudget.has(mapping);
  }

  /** Throws if the array is a mapped file that has been cut short. */
  public static void requireUnchanged(Viewed array) throws IOException {
    Mapping mapping = mappingOf(array);
    if (mapping != null) {
      mapping.requireUnchanged();
    }
  }

  /** Throws if an open file that this thread streams has been written to since it was mapped. */
  public static void requireStreamsUnchanged() throws IOException {
    for (Mapping mapping : BY_ADDRESS.values()) {
      if (mapping.isStreamedByThisThread()) {
        mapping.requireUnchanged();
      }
    }
  }

  /**
   * Hands the pages of a streamed array's file back to the system, if the file is large enough to
   * matter under the limit. Its elements stay as they are. For any other array it does nothing.
   */
  public static void forget(Viewed array) {
    Mapping mapping = mappingOf(array);
    if (mapping != null
        && mapping.isStreamed()
        && mapping.bytes > window()
        && !Ledger.skipsWork()) {
      mapping.forget();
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
   * that has to trade speed for memory leaves the paging to {@link PageBudget} instead.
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
    long address = MemoryCalls.mapZeros(bytes);
    if (address == MemoryCalls.MAP_FAILED) {
      throw new Ledger.CannotRehearse(
          "there are no addresses for an array of " + Limit.format(bytes));
    }
    return address;
  }

  /** Ends what {@link #reserve} began. */
  static void unmap(long address, long bytes) {
    MemoryCalls.unmap(address, bytes);
  }

  /**
   * What streaming holds beside its allocations: a window each of input and output, and as much in
   * freed blocks.
   */
  static long overhead() {
    return BY_ADDRESS.values().stream().anyMatch(Mapping::isStreamed) ? 4 * window() : 0;
  }

  /** How much of a file may be in memory at once. */
  static long window() {
    return Limit.BYTES.get() / WINDOWS_IN_LIMIT;
  }

  private static @Nullable Mapping mappingOf(Viewed array) {
    return BY_ADDRESS.isEmpty() ? null : BY_ADDRESS.get(array.view.buffer().address());
  }

  private static boolean isStreamed(Viewed array) {
    Mapping mapping = mappingOf(array);
    return mapping != null && mapping.isStreamed();
  }

  private static @Nullable Mapping tryMap(Path file, long bytes, boolean shared)
      throws IOException {
    BasicFileAttributes attributes = Files.readAttributes(file, BasicFileAttributes.class);
    long address = MemoryCalls.mapFile(file, bytes, shared);
    return address == MemoryCalls.MAP_FAILED ? null : new Mapping(file, attributes, address, bytes);
  }

  private static Buffer owning(Mapping mapping) {
    BY_ADDRESS.put(mapping.address, mapping);
    return Buffer.of(
        mapping,
        () -> {
          BY_ADDRESS.remove(mapping.address);
          PageBudget.remove(mapping);
          mapping.unmap();
        });
  }
}
