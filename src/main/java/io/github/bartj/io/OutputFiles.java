package io.github.bartj.io;

import io.github.bartj.array.ComplexArray;
import io.github.bartj.internal.files.PendingFile;
import io.github.bartj.internal.files.PendingOutput;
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
  interface Writer {
    void write(ComplexArray onHost) throws IOException;
  }

  interface Attempt {
    void run() throws IOException;
  }

  private final List<PendingOutput> pending = new ArrayList<>();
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
    write(ImageHeader.of(null), file, array);
  }

  /** As {@link ArrayFiles#write(Path, ComplexArray, Geometry)}. */
  public void write(Path file, ComplexArray array, @Nullable Geometry geometry) throws IOException {
    write(ImageHeader.of(geometry), file, array);
  }

  /** As {@link ArrayFiles#writeImage}. */
  public void writeImage(Path file, ComplexArray image, @Nullable Geometry geometry)
      throws IOException {
    writeImage(ImageHeader.of(geometry), file, image);
  }

  /** As {@link ImageHeader#write}. */
  public void write(ImageHeader header, Path file, ComplexArray array) throws IOException {
    write(header, file, array, false);
  }

  /** As {@link ImageHeader#writeImage}. */
  public void writeImage(ImageHeader header, Path file, ComplexArray image) throws IOException {
    write(header, file, image, true);
  }

  private void write(ImageHeader header, Path file, ComplexArray array, boolean forViewers)
      throws IOException {
    writeWith(
        file,
        array,
        () -> {
          ArrayFormat format = ArrayFiles.formatToWrite(file);
          ArrayFiles.deliver(array, onHost -> format.write(this, file, onHost, header, forViewers));
        });
  }

  /** Runs a writer of this array. If it fails, nothing can be committed. */
  void writeWith(Path file, ComplexArray array, Attempt attempt) throws IOException {
    requireUsable();
    usable = false;
    try {
      attempt.run();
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
    PendingOutput.commit(pending);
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
    return add(new PendingFile(file));
  }

  <T extends PendingOutput> T add(T output) {
    pending.add(output);
    return output;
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
