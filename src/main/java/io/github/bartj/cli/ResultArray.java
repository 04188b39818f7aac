package io.github.bartj.cli;

import io.github.bartj.array.ComplexArray;
import io.github.bartj.array.Shape;
import io.github.bartj.internal.memory.Buffer;
import io.github.bartj.internal.memory.MappedFile;
import io.github.bartj.internal.memory.View;
import io.github.bartj.internal.memory.Viewed;
import io.github.bartj.memory.Memory;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;

/** Where a command collects an image that it will write to a file. */
final class ResultArray {
  private ResultArray() {}

  /**
   * In memory, unless it would take over an eighth of the limit: then in a working file beside the
   * output.
   */
  static ComplexArray forFile(Path output, Shape shape) {
    long bytes = shape.elements() * View.ELEMENT;
    if (bytes <= Memory.limit() / 8) {
      return ComplexArray.allocate(shape);
    }
    try {
      Buffer scratch = MappedFile.scratch(output.toAbsolutePath().resolveSibling(""), bytes);
      return Viewed.array(ComplexArray.class, View.packed(scratch, shape.sizes()), true);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
