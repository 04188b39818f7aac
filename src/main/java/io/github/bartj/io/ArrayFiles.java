package io.github.bartj.io;

import io.github.bartj.array.ComplexArray;
import io.github.bartj.array.Device;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Pattern;

/**
 * Reads and writes arrays. The format follows the file's extension, and a name without one means
 * BART's pair of {@code .cfl} and {@code .hdr} files. {@link #extensions} lists the formats.
 */
public final class ArrayFiles {
  private static final ArrayFormat CFL = new CflFormat();
  private static final List<ArrayFormat> FORMATS =
      List.of(CFL, new RaFormat(), new NpyFormat(), new PngFormat());

  private ArrayFiles() {}

  /** Returns a new array with a file's contents, converted to single-precision complex. */
  public static ComplexArray read(Path file) throws IOException {
    return formatToRead(file).read(file);
  }

  /**
   * Returns an array that reads the file only where it is used, so that the file may be larger than
   * memory. The file must hold single-precision complex numbers, and must not be shortened while
   * the array is open. Changing the array does not change the file.
   */
  public static ComplexArray map(Path file) throws IOException {
    return formatToRead(file).map(file);
  }

  /** Writes an array. A file that exists is replaced once the new one is whole. */
  public static void write(Path file, ComplexArray array) throws IOException {
    try (ComplexArray onHost = array.to(Device.cpu())) {
      formatToWrite(file).write(file, onHost);
    }
  }

  /** Throws if {@link #write} would refuse this name. Call it before a long computation. */
  public static void requireWritable(Path file) throws IOException {
    PendingFile.requireWritable(formatToWrite(file).equals(CFL) ? CflFormat.dataFile(file) : file);
  }

  /** Returns the known extensions, each with its dot. */
  public static List<String> extensions() {
    List<String> all = new ArrayList<>();
    for (ArrayFormat format : FORMATS) {
      all.addAll(format.extensions());
    }
    return List.copyOf(all);
  }

  private static ArrayFormat formatToRead(Path file) throws IOException {
    // BART adds its extensions to whatever name it is given, even one like image.png.
    if (!Files.isRegularFile(file) && CflFormat.exists(file)) {
      return CFL;
    }
    Optional<ArrayFormat> format = byExtension(file);
    if (format.isEmpty() && Files.isRegularFile(file) && !CflFormat.exists(file)) {
      throw unknownFormat(file, "");
    }
    return format.orElse(CFL);
  }

  private static ArrayFormat formatToWrite(Path file) throws IOException {
    Optional<ArrayFormat> format = byExtension(file);
    // The dot in a name like "lambda0.01" starts no extension.
    if (format.isEmpty() && Pattern.matches(".*[^/]\\.[A-Za-z][A-Za-z0-9]{1,3}", file.toString())) {
      throw unknownFormat(file, "; add .cfl to use this name for BART's format");
    }
    return format.orElse(CFL);
  }

  private static Optional<ArrayFormat> byExtension(Path file) {
    String name = file.toString().toLowerCase(Locale.ROOT);
    for (ArrayFormat format : FORMATS) {
      for (String extension : format.extensions()) {
        if (name.endsWith(extension)) {
          return Optional.of(format);
        }
      }
    }
    return Optional.empty();
  }

  private static IOException unknownFormat(Path file, String advice) {
    return new IOException(
        file + ": the extension is not one of " + String.join(", ", extensions()) + advice);
  }
}
