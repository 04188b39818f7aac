package io.github.bartj.raw.reader;

import io.github.bartj.internal.files.CflPair;
import io.github.bartj.internal.files.Hdf5;
import io.github.bartj.internal.files.InputFile;
import io.github.bartj.raw.source.Source;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;

/** Finds a file's format by its content. */
public final class ScanFormats {
  private static final List<ScanFormat> FORMATS =
      List.of(
          FastMriSource.FORMAT,
          MrdFile.FORMAT,
          BrukerFile.FORMAT,
          new ForeignFormats(),
          TwixFile.FORMAT);

  private ScanFormats() {}

  public static boolean recognises(Path file) throws IOException {
    if (isScanFolder(file)) {
      return true;
    }
    // BART's data files have no header, so they can start with any bytes.
    if (!Files.isRegularFile(file) || CflPair.hasExtension(file)) {
      return false;
    }
    try (InputFile input = new InputFile(file)) {
      return formatOf(input).isPresent();
    }
  }

  public static boolean isScanFolder(Path folder) {
    return BrukerFile.dataIn(folder).isPresent();
  }

  /** The files that make up a scan. A Pulseq sequence is none, since its hash is in the scan. */
  public static List<Path> filesOf(Path scan) {
    return BrukerFile.dataIn(scan)
        .map(data -> List.of(data, scan.resolve("acqp"), scan.resolve("method")))
        .orElse(List.of(scan));
  }

  /** Opens the measurement that the format takes to be the scan itself. */
  public static Source open(Path file) throws IOException {
    return open(file, ScanFormat.MAIN);
  }

  public static Source open(Path file, int measurement) throws IOException {
    try (InputFile input = new InputFile(BrukerFile.dataIn(file).orElse(file))) {
      Optional<ScanFormat> format = formatOf(input);
      if (format.isEmpty()) {
        throw input.failure(
            Hdf5.recognises(input)
                ? "is HDF5, but holds neither MRD readouts nor fastMRI's k-space"
                : "not a twix, MRD or fastMRI file, or its start is damaged");
      }
      return PulseqSource.joinIfFound(format.get().open(input, measurement));
    }
  }

  /** The same samples, in the places that a Pulseq sequence gives them. */
  public static Source withSequence(Source scan, Path sequence) throws IOException {
    return PulseqSource.join(scan, sequence);
  }

  private static Optional<ScanFormat> formatOf(InputFile input) throws IOException {
    for (ScanFormat format : FORMATS) {
      if (format.recognises(input)) {
        return Optional.of(format);
      }
    }
    return Optional.empty();
  }
}
