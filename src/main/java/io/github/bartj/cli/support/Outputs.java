package io.github.bartj.cli.support;

import io.github.bartj.array.ComplexArray;
import io.github.bartj.array.Shape;
import io.github.bartj.internal.files.CflPair;
import io.github.bartj.internal.files.PendingFile;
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
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Prepares the file that one of bartj's own commands will write. */
public final class Outputs {
  private Outputs() {}

  /**
   * Refuses an output that cannot be written, or that would replace a file of the others: the
   * command's inputs, and its other outputs, which need not exist yet.
   */
  public static void require(Path output, @Nullable Path... others) throws IOException {
    ArrayFiles.requireWritable(output);
    for (Path written : ArrayFiles.filesToWrite(output)) {
      for (Path other : others) {
        if (other != null && (isSame(other, output) || isFileOf(other, written))) {
          String clash =
              Files.exists(written) || Files.exists(output)
                  ? "is the input "
                  : "is the same file as ";
          throw new IOException(
              output + ": " + clash + other + "; choose another name for the output");
        }
      }
    }
  }

  /** A name may be read as a file of its own or as BART's pair, and both are kept safe. */
  private static boolean isFileOf(Path name, Path file) throws IOException {
    CflPair pair = CflPair.toRead(name);
    boolean paired = CflPair.hasExtension(name) || CflPair.isStem(name) || !Files.exists(name);
    return isSame(name, file)
        || (paired && (isSame(pair.data(), file) || isSame(pair.header(), file)));
  }

  private static boolean isSame(Path first, Path second) throws IOException {
    if (Files.exists(first) || Files.exists(second)) {
      return Files.exists(first) && Files.exists(second) && Files.isSameFile(first, second);
    }
    Path one = PendingFile.target(first);
    Path other = PendingFile.target(second);
    return Objects.equals(one.getFileName(), other.getFileName())
        && Files.isDirectory(one.resolveSibling("."))
        && Files.isSameFile(one.resolveSibling("."), other.resolveSibling("."));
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
      Buffer scratch = MappedFile.scratch(output.resolveSibling("."), bytes);
      return Viewed.array(ComplexArray.class, View.packed(scratch, shape.sizes()), true);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
