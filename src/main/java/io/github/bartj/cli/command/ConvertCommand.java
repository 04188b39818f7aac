package io.github.bartj.cli.command;

import io.github.bartj.array.Axis;
import io.github.bartj.array.ComplexArray;
import io.github.bartj.cli.recon.InputOptions;
import io.github.bartj.cli.recon.LabelOptions;
import io.github.bartj.cli.support.Outputs;
import io.github.bartj.internal.memory.MappedFile;
import io.github.bartj.io.ArrayFiles;
import io.github.bartj.io.Geometry;
import io.github.bartj.io.ImageHeader;
import io.github.bartj.io.Label;
import io.github.bartj.io.OutputFiles;
import io.github.bartj.io.Pictures;
import io.github.bartj.linop.Trajectory;
import io.github.bartj.memory.Memory;
import io.github.bartj.raw.Scan;
import io.github.bartj.raw.Scan.Part;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/** Rewrites numbers in another format. Only a scan's own correction factors change them. */
@Command(name = "convert", description = "Writes a file's array, or a scan's sorted k-space.")
@SuppressWarnings("NullAway.Init")
final class ConvertCommand implements Callable<Integer> {
  private static final String TRAJECTORY = "trajectory";

  @Spec CommandSpec spec;

  @Parameters(index = "0", paramLabel = "IN", description = "Any file that bartj reads.")
  Path input;

  @Parameters(
      index = "1",
      paramLabel = "OUT",
      description = {
        "Its extension gives the format.",
        "Separate calibration lines go to OUT_calibration."
      })
  Path output;

  @Mixin InputOptions selection = new InputOptions();

  @Option(
      names = "--part",
      paramLabel = "NAME",
      description =
          "Of a scan, only: kspace, image, calibration, phase-correction, noise or trajectory.")
  @Nullable String part;

  @Mixin PictureOptions picture = new PictureOptions();

  @Mixin LabelOptions labels = new LabelOptions();

  @Override
  public Integer call() throws IOException {
    Outputs.require(output, input);
    Map<Label, String> texts = labels.forOutput(output);
    if (picture.any() && !Pictures.isPicture(output)) {
      throw new IllegalArgumentException(
          "--style, --window, --unit and --planes are for .png and .gif, and not for " + output);
    }
    Optional<Scan> scan = selection.scan(input);
    if (scan.isPresent()) {
      if (ArrayFiles.holdsLabels(output)) {
        throw new IOException(
            output
                + ": DICOM and MRD outputs hold images, and not k-space; `bartj recon` makes one");
      }
      convert(scan.get());
      return 0;
    }
    ArrayFiles.Entry entry = ArrayFiles.find(input, selection.variable);
    if (part != null) {
      throw new IllegalArgumentException(input + " is read as an array, but --part is for scans");
    }
    try (ComplexArray array = ArrayFiles.open(input, entry.name())) {
      MappedFile.stream(array);
      write(array, entry.geometry().orElse(null), texts);
    }
    return 0;
  }

  private void write(ComplexArray array, @Nullable Geometry geometry, Map<Label, String> texts)
      throws IOException {
    if (picture.any()) {
      picture.configure(Pictures.draw(array).geometry(geometry)).write(output);
    } else {
      ImageHeader.of(geometry).with(texts).write(output, array);
    }
  }

  private void convert(Scan scan) throws IOException {
    if (part != null || picture.any()) {
      try (ComplexArray chosen = part != null ? read(scan, part) : kspace(scan)) {
        write(chosen, null, Map.of());
      }
      return;
    }
    try (ComplexArray kspace = kspace(scan);
        ComplexArray separate =
            scan.hasSeparateCalibration() ? scan.read(Part.CALIBRATION).orElseThrow() : null) {
      Path beside = withSuffix(output, "_calibration");
      if (separate != null) {
        Outputs.require(beside, input);
      }
      try (OutputFiles files = new OutputFiles()) {
        files.write(output, kspace);
        if (separate != null) {
          files.write(beside, separate);
        }
        files.commit();
      }
      if (separate != null) {
        spec.commandLine().getOut().println("The separate calibration lines are in " + beside);
      }
    }
  }

  /** A scan that would crowd the memory goes frame by frame through a working file. */
  private ComplexArray kspace(Scan scan) throws IOException {
    if (scan.nbytes() <= Memory.limit() / 2) {
      return scan.kspace();
    }
    try (ComplexArray all = Outputs.array(output, scan.shape())) {
      copyFrames(scan, all);
      return all.share();
    }
  }

  private static void copyFrames(Scan scan, ComplexArray target) throws IOException {
    Axis last = Axis.of(scan.shape().rank() - 1);
    if (last.index() <= Axis.COIL.index()) {
      try (ComplexArray frame = scan.kspace()) {
        target.copyFrom(frame);
      }
      return;
    }
    for (long index = 0; index < target.size(last); index++) {
      copyFrames(scan.select(last, index), target.slice(last, index));
    }
  }

  private ComplexArray read(Scan scan, String name) throws IOException {
    if (name.equalsIgnoreCase(TRAJECTORY)) {
      try (Trajectory trajectory = scan.trajectory().orElseThrow(() -> lacks(TRAJECTORY))) {
        return trajectory.cycles(scan.matrix());
      }
    }
    for (Part known : Part.values()) {
      if (known.label().equalsIgnoreCase(name)) {
        return scan.read(known).orElseThrow(() -> lacks(known.label() + " readouts"));
      }
    }
    throw new IllegalArgumentException(
        "--part: there is no part '" + name + "'; `bartj convert -h` lists them");
  }

  private IOException lacks(String what) {
    return new IOException(input + ": the scan has no " + what);
  }

  private static Path withSuffix(Path file, String suffix) {
    String name = file.toString();
    String lower = name.toLowerCase(Locale.ROOT);
    int stem =
        name.length()
            - ArrayFiles.extensions().stream()
                .filter(lower::endsWith)
                .mapToInt(String::length)
                .max()
                .orElse(0);
    return Path.of(name.substring(0, stem) + suffix + name.substring(stem));
  }
}
