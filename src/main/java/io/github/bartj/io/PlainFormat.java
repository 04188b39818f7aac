package io.github.bartj.io;

import io.github.bartj.array.ComplexArray;
import java.io.IOException;
import java.nio.file.Path;

/** A format whose header describes one uncompressed run of numbers. */
interface PlainFormat extends ArrayFormat {
  /** Reads the header. */
  Payload locate(Path file) throws IOException;

  @Override
  default ComplexArray read(Path file) throws IOException {
    return locate(file).read();
  }

  @Override
  default ComplexArray map(Path file) throws IOException {
    return locate(file).map();
  }
}
