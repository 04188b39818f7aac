package io.github.bartj.io;

import io.github.bartj.array.ComplexArray;
import io.github.bartj.internal.files.PendingFile;
import io.github.bartj.internal.memory.MappedFile;
import java.io.Closeable;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Outputs that belong together: no old file is replaced unless all the new ones are whole. Closing
 * before {@link #commit} leaves every file as it was. One thread uses it at a time.
 *
 * {@snippet :
 * try (OutputFiles files = new OutputFiles()) {
 *   files.write(Path.of("image.nii"), image);
 *   files.write(Path.of("maps.cfl"), maps);
 *   files.commit();
 * }
 * }
 */
public final class OutputFiles implements Closeable {
  private final List<PendingFile> pending = new ArrayList<>();
  private List<String> command = List.of();
  private boolean usable = true;

  /** Starts with no file. */
  public OutputFiles() {}

  /** Has the {@code .hdr} files record a command line, which starts with the command's name. */
  public OutputFiles command(List<String> words) {
    command = List.copyOf(words);
    return this;
  }

  /** As {@link ArrayFiles#write(Path, ComplexArray)}. The array may be closed afterwards. */
  public void write(Path file, ComplexArray array) throws IOException {
    write(file, array, null, false);
  }

  /** As {@link ArrayFiles#write(Path, ComplexArray, Geometry)}. */
  public void write(Path file, ComplexArray array, @Nullable Geometry geometry) throws IOException {
    write(file, array, geometry, false);
  }

  /** As {@link ArrayFiles#writeImage}. */
  public void writeImage(Path file, ComplexArray image, @Nullable Geometry geometry)
      throws IOException {
    write(file, image, geometry, true);
  }

  private void write(Path file, ComplexArray array, @Nullable Geometry geometry, boolean forViewers)
      throws IOException {
    requireUsable();
    usable = false;
    try {
      ArrayFiles.write(this, file, array, geometry, forViewers);
    } catch (UncheckedIOException e) {
      throw new IOException(e.getMessage(), e);
    } catch (IOException e) {
      // The system reports the lost pages of a mapped input as a failure to write.
      MappedFile.requireUnchanged(array);
      throw PendingFile.named(file, e);
    }
    MappedFile.requireUnchanged(array);
    usable = true;
  }

  /** Gives all the files their names. */
  public void commit() throws IOException {
    requireUsable();
    usable = false;
    MappedFile.requireStreamsUnchanged();
    PendingFile.commit(pending);
  }

  /** Deletes what was written and not committed. */
  @Override
  public void close() throws IOException {
    usable = false;
    if (!pending.isEmpty()) {
      try (var _ = pending.removeLast()) {
        close();
      }
    }
  }

  /** A file for a format to fill. */
  PendingFile open(Path file) throws IOException {
    pending.add(new PendingFile(file));
    return pending.getLast();
  }

  List<String> commandWords() {
    return command;
  }

  private void requireUsable() {
    if (!usable) {
      throw new IllegalStateException("these outputs are committed or closed, or one has failed");
    }
  }
}
