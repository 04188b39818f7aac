package io.github.bartj.cli.recon;

import io.github.bartj.array.Axis;
import io.github.bartj.internal.pulseq.Sequence;
import io.github.bartj.io.ArrayFiles;
import io.github.bartj.raw.Scan;
import java.io.File;
import java.io.IOException;
import java.io.Serializable;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Locale;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** Which part of an input file a command takes. */
public final class InputOptions implements Serializable {
  private static final long serialVersionUID = 1;

  @Option(names = "--measurement", paramLabel = "N", description = "A scan's measurement, from 0.")
  @Nullable Integer measurement;

  @Option(names = "--slice", paramLabel = "N", description = "Only this slice of a scan, from 0.")
  @Nullable Long slice;

  @Option(names = "--repetition", paramLabel = "N", description = "Only this repetition, from 0.")
  @Nullable Long repetition;

  @Option(
      names = "--variable",
      paramLabel = "NAME",
      description = "The array to take from a MATLAB or HDF5 file that has several.")
  public String variable = "";

  @Option(
      names = "--seq",
      paramLabel = "FILE",
      description = "A scan's Pulseq sequence, if it is not in the scan's folder.")
  @Nullable File sequence;

  /** Opens the file as a scan, unless it is an array or one of its arrays is asked for. */
  public Optional<Scan> scan(Path file) throws IOException {
    if (Sequence.recognises(file)) {
      throw new IOException(file + ": is a Pulseq sequence; give the scan that it measured");
    }
    if (!variable.isEmpty() || !(Scan.recognises(file) || isDamagedTwix(file))) {
      if (measurement != null || slice != null || repetition != null || sequence != null) {
        ArrayFiles.list(file);
        throw new IllegalArgumentException(
            file
                + " is read as an array, but --measurement, --slice, --repetition and --seq"
                + " are for scans");
      }
      return Optional.empty();
    }
    Scan scan = measurement == null ? Scan.open(file) : Scan.open(file, measurement);
    scan = sequence == null ? scan : scan.withSequence(sequence.toPath());
    scan = slice == null ? scan : scan.select(Axis.SLICE, slice);
    return Optional.of(repetition == null ? scan : scan.select(Axis.TIME, repetition));
  }

  private static boolean isDamagedTwix(Path file) {
    if (!Files.isRegularFile(file) || !file.toString().toLowerCase(Locale.ROOT).endsWith(".dat")) {
      return false;
    }
    try {
      ArrayFiles.format(file);
      return false;
    } catch (IOException noArray) {
      return true;
    }
  }
}
