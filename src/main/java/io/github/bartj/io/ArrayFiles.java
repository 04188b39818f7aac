package io.github.bartj.io;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.github.bartj.array.ComplexArray;
import io.github.bartj.array.Device;
import io.github.bartj.array.Shape;
import io.github.bartj.internal.files.CflPair;
import io.github.bartj.internal.memory.Ledger;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Reads and writes arrays. A file is read by its content and written by its extension, and a name
 * without one means BART's pair of {@code .cfl} and {@code .hdr} files. {@link #extensions} lists
 * the formats.
 */
public final class ArrayFiles {
  /**
   * One array in a file.
   *
   * @param name its variable or dataset; empty if the format has no names
   * @param type the kind of number, such as {@code complex64}
   * @param geometry where it lies, if it is an image and the file tells
   */
  public record Entry(String name, Shape shape, String type, Optional<Geometry> geometry) {}

  private static final int SIGNATURE_BYTES = 1024;
  private static final long MOST_READ_FOR_AN_ESTIMATE = 1 << 23;
  private static final ArrayFormat CFL = new CflFormat();
  private static final List<ArrayFormat> FORMATS =
      List.of(
          CFL,
          new RaFormat(),
          new NpyFormat(),
          new NpzFormat(),
          new MatFormat(),
          new NiftiFormat(),
          new Hdf5Format(),
          new DicomFormat(),
          PictureFormat.PNG,
          PictureFormat.GIF);

  private ArrayFiles() {}

  /** Returns a new array with a file's contents, converted to single-precision complex. */
  public static ComplexArray read(Path file) throws IOException {
    return read(file, "");
  }

  /** Reads one of the arrays in a MATLAB, HDF5 or {@code .npz} file; see {@link #find}. */
  public static ComplexArray read(Path file, String name) throws IOException {
    Entry entry = find(file, name);
    if (!Ledger.skipsWork()) {
      return formatToRead(file).read(file, entry.name());
    }
    // An estimate reads what is small enough to be a trajectory or a pattern.
    try {
      return entry.shape().elements() > MOST_READ_FOR_AN_ESTIMATE
          ? ComplexArray.allocate(entry.shape())
          : Ledger.inEarnest(() -> readUnchecked(file, name));
    } catch (UncheckedIOException e) {
      throw new IOException(e.getMessage(), e);
    }
  }

  private static ComplexArray readUnchecked(Path file, String name) {
    try {
      return read(file, name);
    } catch (IOException e) {
      throw new UncheckedIOException(e.getMessage(), e);
    }
  }

  /** Returns the name of a file's format. */
  public static String format(Path file) throws IOException {
    return formatToRead(file).name();
  }

  /** Returns the arrays in a file, without reading their numbers. */
  public static List<Entry> list(Path file) throws IOException {
    return formatToRead(file).list(file);
  }

  /**
   * Returns the array of this name, such as {@code scan.kspace} for a field of a MATLAB structure.
   * The empty name finds the file's only array; single numbers beside it do not count.
   */
  public static Entry find(Path file, String name) throws IOException {
    List<Entry> all = list(file);
    List<Entry> found = all.stream().filter(entry -> entry.name().equals(name)).toList();
    if (found.isEmpty() && name.isEmpty()) {
      found = all.stream().filter(e -> all.size() == 1 || e.shape().elements() > 1).toList();
    }
    if (found.size() == 1) {
      return found.getFirst();
    }
    if (all.isEmpty()) {
      throw new IOException(file + ": holds no array of numbers");
    }
    String choices =
        all.stream()
            .limit(20)
            .map(entry -> (entry.name() + " (" + entry.shape() + ")").strip())
            .collect(Collectors.joining(", ", "", all.size() > 20 ? " and more" : ""));
    String problem =
        name.isEmpty() ? "name one of its variables: " : "has no '" + name + "', only ";
    throw new IOException(file + ": " + problem + choices);
  }

  /** As {@link #map} where the file allows that, and else as {@link #read(Path, String)}. */
  public static ComplexArray open(Path file, String name) throws IOException {
    return name.isEmpty() && formatToRead(file).canMap(file) ? map(file) : read(file, name);
  }

  /**
   * Returns an array that reads the file only where it is used, so that the file may be larger than
   * memory. The file must hold single-precision complex numbers, and if it is cut short while the
   * array is open, operations throw an {@link UncheckedIOException}. Changing the array does not
   * change the file.
   */
  public static ComplexArray map(Path file) throws IOException {
    return formatToRead(file).map(file);
  }

  /** Writes an array. A file that exists is replaced once the new one is whole. */
  public static void write(Path file, ComplexArray array) throws IOException {
    write(file, array, null);
  }

  /** Writes an array, with its geometry if it has one and the format has a use for it. */
  public static void write(Path file, ComplexArray array, @Nullable Geometry geometry)
      throws IOException {
    ImageHeader.of(geometry).write(file, array);
  }

  /**
   * Writes an image for viewers: NIfTI, DICOM and MRD get the magnitudes, and other formats the
   * array as it is.
   */
  public static void writeImage(Path file, ComplexArray image, @Nullable Geometry geometry)
      throws IOException {
    ImageHeader.of(geometry).writeImage(file, image);
  }

  /** Hands the array, on the host, to what writes it. */
  static void deliver(ComplexArray array, OutputFiles.Writer writer) throws IOException {
    try (ComplexArray onHost = array.to(Device.cpu())) {
      if (Ledger.skipsWork()) {
        onHost.share(); // What an estimate leaves open is its output.
      } else {
        writer.write(onHost);
      }
    }
  }

  /** Throws if {@link #write} would refuse this name. Call it before a long computation. */
  public static void requireWritable(Path file) throws IOException {
    for (Path part : filesToWrite(file)) {
      formatToWrite(file).requireWritable(part);
    }
  }

  /** Returns the files that {@link #write} makes for a name: itself, or BART's pair. */
  public static List<Path> filesToWrite(Path file) throws IOException {
    return formatToWrite(file).equals(CFL) ? CflPair.toWrite(file).files() : List.of(file);
  }

  /** Returns whether a name's format is DICOM or MRD, which hold images and their labels. */
  public static boolean holdsLabels(Path file) {
    return byExtension(file)
        .filter(format -> format instanceof DicomFormat || format instanceof Hdf5Format)
        .isPresent();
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
    if (!Files.isRegularFile(file) && CflPair.isStem(file)) {
      return CFL;
    }
    Optional<ArrayFormat> format = byExtension(file);
    boolean paired = format.isEmpty() ? CflPair.isStem(file) : format.get().equals(CFL);
    if (paired || !Files.isRegularFile(file)) {
      if (format.isEmpty() && !paired && !Files.exists(CflPair.toRead(file).data())) {
        throw new IOException(
            file
                + (Files.exists(file)
                    ? ": not a plain file"
                    : ": no such file, nor " + CflPair.toRead(file).header()));
      }
      return format.orElse(CFL);
    }
    String start = ISO_8859_1.decode(Payload.start(file, SIGNATURE_BYTES)).toString();
    for (ArrayFormat candidate : FORMATS) {
      if (candidate.recognises(start)) {
        return candidate;
      }
    }
    return format.orElseThrow(() -> unknownFormat(file, ", and the content is none of these"));
  }

  static ArrayFormat formatToWrite(Path file) throws IOException {
    Optional<ArrayFormat> format = byExtension(file);
    if (format.isEmpty() && Files.isDirectory(file)) {
      throw new IOException("'" + file + "' is a folder; name a file, such as image.cfl");
    }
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
