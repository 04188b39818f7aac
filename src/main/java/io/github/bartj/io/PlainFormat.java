package io.github.bartj.io;

import io.github.bartj.array.ComplexArray;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;

/** A format whose header describes one uncompressed run of numbers. */
interface PlainFormat extends ArrayFormat {
  /** Reads the header. */
  Payload locate(Path file) throws IOException;

  @Override
  default List<ArrayFiles.Entry> list(Path file) throws IOException {
    Payload payload = locate(file);
    payload.requireLength();
    return List.of(payload.entry(""));
  }

  @Override
  default ComplexArray read(Path file, String name) throws IOException {
    return locate(file).read();
  }

  @Override
  default boolean canMap(Path file) throws IOException {
    return locate(file).canMap();
  }

  @Override
  default ComplexArray map(Path file) throws IOException {
    return locate(file).map();
  }
}
