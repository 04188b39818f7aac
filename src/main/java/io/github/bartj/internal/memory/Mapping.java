package io.github.bartj.internal.memory;

import io.github.bartj.internal.bindings.bartj_h;
import io.github.bartj.internal.core.Core;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * One mapped file. If it is cut short, the core puts zeros in place of the lost pages, since a
 * fault inside a library would end the process. So nothing computed from it may be handed out
 * unchecked.
 */
final class Mapping {
  final long address;
  final long bytes;

  private final Path file;
  private final BasicFileAttributes original;

  /** The core's two words: whether pages were lost, and the address that it watches. */
  private final long watch;

  /** Who promised not to write to the pages, which can therefore be dropped. */
  private volatile @Nullable Thread streamer;

  private volatile boolean reported;
  private boolean unmapped;

  Mapping(Path file, BasicFileAttributes original, long address, long bytes) {
    this.file = file;
    this.original = original;
    this.address = address;
    this.bytes = bytes;
    Core.load();
    watch = bartj_h.bartj_watch_mapping(address, bytes);
    if (watch == 0) {
      MemoryCalls.unmap(address, bytes);
      throw new OutOfMemoryError("cannot map " + file);
    }
  }

  void stream() {
    streamer = Thread.currentThread();
  }

  boolean isStreamed() {
    return streamer != null;
  }

  boolean isStreamedByThisThread() {
    return Thread.currentThread().equals(streamer);
  }

  /** Cheap enough for every use of the memory. */
  boolean hasLostPages() {
    return Raw.getLong(watch) != 0;
  }

  boolean hasUnreportedLoss() {
    return !reported && hasLostPages();
  }

  /** Finds what no fault shows: a cut within the last page, and a file written anew in place. */
  synchronized void requireUnchanged() throws IOException {
    BasicFileAttributes now;
    try {
      now = Files.readAttributes(file, BasicFileAttributes.class);
    } catch (NoSuchFileException removed) {
      return;
    }
    if (unmapped || !Objects.equals(now.fileKey(), original.fileKey())) {
      return;
    }
    if (now.size() < bytes || hasLostPages()) {
      throw cutShort();
    }
    if (isStreamed() && !now.lastModifiedTime().equals(original.lastModifiedTime())) {
      throw new IOException(file + ": was changed while it was read");
    }
  }

  /** Hands the pages back to the system. */
  synchronized void forget() {
    if (!unmapped) {
      MemoryCalls.dropPages(address, bytes);
    }
  }

  /** Lets so many bytes be resident, in pieces of a size. */
  synchronized void setBudget(long budget, long piece) {
    if (!unmapped) {
      bartj_h.bartj_watch_budget(watch, budget, piece);
    }
  }

  synchronized void unmap() {
    unmapped = true;
    Raw.setLong(watch + Long.BYTES, 0);
    MemoryCalls.unmap(address, bytes);
  }

  IOException cutShort() {
    reported = true;
    return new IOException(file + ": was cut short, or its disk failed, while it was read");
  }
}
