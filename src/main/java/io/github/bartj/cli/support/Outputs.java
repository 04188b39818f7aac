package io.github.bartj.cli.support;

import io.github.bartj.array.ComplexArray;
import io.github.bartj.array.Shape;
import io.github.bartj.internal.memory.Buffer;
import io.github.bartj.internal.memory.MappedFile;
import io.github.bartj.internal.memory.View;
import io.github.bartj.internal.memory.Viewed;
import io.github.bartj.io.ArrayFiles;
import io.github.bartj.memory.Memory;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/** Prepares the file that one of bartj's own commands will write. */
public final class Outputs {
  private Outputs() {}

  /** Refuses an output that cannot be written, or would replace a file that it is made from. */
  public static void require(Path output, @Nullable Path... inputs) throws IOException {
    ArrayFiles.requireWritable(output);
    Path to = dataFile(output);
    for (Path input : inputs) {
      if (input != null
          && Files.exists(to)
          && Files.exists(dataFile(input))
          && Files.isSameFile(dataFile(input), to)) {
        throw new IOException(output + ": is the input; choose another name for the output");
      }
    }
  }

  /**
   * Where the result is collected: in memory, unless it would take over an eighth of the limit:
   * then in a working file beside the output.
   */
  public static ComplexArray array(Path output, Shape shape) {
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

  /** BART's pair of files has three names. */
  private static Path dataFile(Path name) {
    boolean itself = Files.isRegularFile(name) && !name.toString().endsWith(".hdr");
    return itself ? name : Path.of(name.toString().replaceFirst("\\.hdr$", "") + ".cfl");
  }
}
