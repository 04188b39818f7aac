package io.github.bartj.io;

import io.github.bartj.array.ComplexArray;
import io.github.bartj.internal.files.PendingFile;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;

/** A kind of file. A new one is a class like this and an entry in {@link ArrayFiles}'s list. */
interface ArrayFormat {
  /** The endings of its file names, in lower case and with the dot. */
  List<String> extensions();

  String name();

  /** Whether a file that starts with these bytes, one in each character, has this format. */
  default boolean recognises(String start) {
    return false;
  }

  List<ArrayFiles.Entry> list(Path file) throws IOException;

  /** Reads an array that {@link #list} has named. */
  ComplexArray read(Path file, String name) throws IOException;

  default boolean canMap(Path file) throws IOException {
    return false;
  }

  /** Opens the file without reading it, if the format allows that. */
  default ComplexArray map(Path file) throws IOException {
    throw new IOException(file + ": this format cannot be mapped; read it instead");
  }

  /** Writes to files that it opens among the outputs, whose owner commits them. */
  void write(OutputFiles outputs, Path file, ComplexArray array) throws IOException;

  /** For formats that hold more than numbers. Viewers expect magnitudes. */
  default void write(
      OutputFiles outputs, Path file, ComplexArray array, ImageHeader header, boolean forViewers)
      throws IOException {
    write(outputs, file, array);
  }

  /** Throws if one of the files that it writes could not be replaced. */
  default void requireWritable(Path file) throws IOException {
    PendingFile.requireWritable(file);
  }
}
