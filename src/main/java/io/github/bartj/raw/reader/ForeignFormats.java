package io.github.bartj.raw.reader;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.github.bartj.internal.files.Hdf5;
import io.github.bartj.internal.files.InputFile;
import io.github.bartj.io.ArrayFiles;
import io.github.bartj.raw.source.Source;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Pattern;

/** Raw data that no reader takes. Opening it says what it is, and which program converts it. */
final class ForeignFormats implements ScanFormat {
  private static final int START_BYTES = 2048;

  /** The number of a message and its length, or a configuration's name; then the XML header. */
  private static final Pattern FIRST_STREAM =
      Pattern.compile("(?s)[\\x01-\\x03]\\x00.*<(\\w+:)?ismrmrdHeader");

  private static final Pattern P_FILE = Pattern.compile("(?s).{4,256}(GE_MED_NMR|INVALIDNMR)");

  @Override
  public boolean recognises(InputFile input) throws IOException {
    return describe(input).isPresent();
  }

  @Override
  public Source open(InputFile input, int measurement) throws IOException {
    throw input.failure("is " + describe(input).orElseThrow());
  }

  private static Optional<String> describe(InputFile input) throws IOException {
    if (Hdf5.recognises(input)) {
      boolean archive =
          Hdf5.use(
              input.path(),
              hdf -> hdf.datasets().keySet().stream().anyMatch(ForeignFormats::isOfArchive));
      return archive ? convertible("a GE ScanArchive", "ge_to_ismrmrd") : Optional.empty();
    }
    int bytes = (int) Math.min(input.size(), START_BYTES);
    String start = ISO_8859_1.decode(input.read(0, bytes, "its start")).toString();
    if (start.startsWith("yardl") || start.startsWith("{\"yardl\"")) {
      return convertible("an MRD 2 stream", "mrd_to_ismrmrd, then ismrmrd_stream_to_hdf5");
    }
    if (FIRST_STREAM.matcher(start).lookingAt()) {
      return convertible("an ISMRMRD stream", "ismrmrd_stream_to_hdf5");
    }
    if (P_FILE.matcher(start).lookingAt()) {
      return convertible("a GE P-file", "ge_to_ismrmrd");
    }
    return byName(input.path()).filter(_ -> !isArray(input.path()));
  }

  /** These formats have no signature. */
  private static Optional<String> byName(Path file) {
    String name = String.valueOf(file.getFileName()).toLowerCase(Locale.ROOT);
    return switch (name.substring(Math.max(0, name.lastIndexOf('.')))) {
      case ".raw", ".lab", ".sin" ->
          convertible("by its name part of Philips' raw data", "philips_to_ismrmrd");
      case ".data", ".list", ".cpx" ->
          Optional.of(
              "by its name a Philips export, which bartj does not read; export .raw, .lab and .sin"
                  + " instead, and convert them to MRD with philips_to_ismrmrd");
      case ".7" -> convertible("by its name a GE P-file", "ge_to_ismrmrd");
      default -> Optional.empty();
    };
  }

  private static boolean isOfArchive(String dataset) {
    return dataset.startsWith("ArchiveMetaData/");
  }

  private static boolean isArray(Path file) {
    try {
      ArrayFiles.format(file);
      return true;
    } catch (IOException noArray) {
      return false;
    }
  }

  private static Optional<String> convertible(String format, String converter) {
    return Optional.of(
        format + ", which bartj does not read; convert it to MRD's HDF5 form with " + converter);
  }
}
