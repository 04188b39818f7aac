package io.github.bartj.io;

import io.github.bartj.array.ComplexArray;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;

/** A kind of file. A new one is a class like this and an entry in {@link ArrayFiles}'s list. */
interface ArrayFormat {
  /** The endings of its file names, in lower case and with the dot. */
  List<String> extensions();

  ComplexArray read(Path file) throws IOException;

  /** Opens the file without reading it, if the format allows that. */
  default ComplexArray map(Path file) throws IOException {
    throw new IOException(file + ": this format cannot be mapped; read it instead");
  }

  /** Writes through {@link PendingFile}, so that a failure leaves the old file. */
  void write(Path file, ComplexArray array) throws IOException;
}
