package io.github.bartj.cli.recon;

import io.github.bartj.array.Axis;
import io.github.bartj.array.ComplexArray;
import io.github.bartj.array.Device;
import io.github.bartj.array.Shape;
import io.github.bartj.cli.support.Outputs;
import io.github.bartj.cli.support.ProgressBar;
import io.github.bartj.cli.support.Slices;
import io.github.bartj.internal.memory.MappedFile;
import io.github.bartj.internal.memory.Workspace;
import io.github.bartj.io.ArrayFiles;
import io.github.bartj.linop.Trajectory;
import io.github.bartj.raw.Recon;
import io.github.bartj.raw.Scan;
import java.io.File;
import java.io.IOException;
import java.io.Serializable;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/**
 * All that decides one image of {@code recon}. It travels with a task, so its files are not paths.
 */
public final class ReconOptions implements Serializable {
  private static final long serialVersionUID = 1;

  @Mixin InputOptions selection = new InputOptions();

  @Option(names = "--traj", paramLabel = "FILE", description = "The non-Cartesian trajectory.")
  @Nullable File trajectory;

  @Option(
      names = "--traj-unit",
      paramLabel = "UNIT",
      description = "Its unit: fov (cycles per field of view; the default), voxel or radians.")
  String unit = "fov";

  @Option(names = "--matrix", paramLabel = "XxY[xZ]", description = "The image's size.")
  @Nullable String matrix;

  @Option(names = "--coil-axis", paramLabel = "N", description = "Where an array has its coils.")
  @Nullable Integer coilAxis;

  @Option(names = "--noise", paramLabel = "FILE", description = "Noise samples to whiten with.")
  @Nullable File noise;

  @Option(names = "--coils", paramLabel = "N", description = "Compress to this many coils.")
  @Nullable Integer coils;

  @Option(names = "--maps", paramLabel = "FILE", description = "Coil maps instead of ESPIRiT's.")
  @Nullable File maps;

  @Option(names = "--method", paramLabel = "NAME", description = "auto, direct or sense.")
  Recon.Method method = Recon.Method.AUTO;

  @Option(names = "--lambda", paramLabel = "WEIGHT", description = "The l1-wavelet weight.")
  @Nullable Double lambda;

  @Option(names = "--iterations", paramLabel = "N", description = "The solver's iterations.")
  @Nullable Integer iterations;

  @Option(
      names = "--skip",
      split = ",",
      paramLabel = "STEP",
      description =
          "Leave out: coil-axis, ghosts, whiten, oversampling, compress, partial-fourier, crop.")
  ArrayList<String> skipped = new ArrayList<>();

  @Option(
      names = {"-g", "--gpu"},
      description = "Solve on the GPU.")
  boolean gpu;

  @Option(names = "--complex", description = "Keep the phase in NIfTI, which else gets magnitudes.")
  boolean complex;

  /** The files that the options name. */
  public List<Path> files() {
    return Stream.of(trajectory, noise, maps).filter(Objects::nonNull).map(File::toPath).toList();
  }

  /** Reconstructs one file with these options, and returns the summary. */
  public String reconstruct(Path from, Path to, ProgressBar bar) throws IOException {
    Outputs.require(to, Stream.concat(Stream.of(from), files().stream()).toArray(Path[]::new));
    try (Workspace owner = new Workspace();
        bar) {
      Recon recon = open(from, owner);
      Recon.Result result =
          owner.own(configure(recon, owner).onProgress(bar).run(shape -> Outputs.array(to, shape)));
      if (complex) {
        ArrayFiles.write(to, result.image(), result.geometry().orElse(null));
      } else {
        result.write(to);
      }
      return result.summary()
          + String.format("%-16s %s in %s%n", "image", result.image().shape(), to);
    }
  }

  private Recon open(Path file, Workspace owner) throws IOException {
    Optional<Scan> scan = selection.scan(file);
    if (scan.isPresent()) {
      Shape shape = scan.get().shape();
      boolean firstOnly = Slices.takesFirstOf(shape.size(Axis.SLICE));
      return Recon.of(firstOnly ? scan.get().select(Axis.SLICE, 0) : scan.get());
    }
    ArrayFiles.Entry entry = ArrayFiles.find(file, selection.variable);
    if (!entry.type().startsWith("complex")) {
      throw new IOException(
          file
              + ": holds real numbers, as images do and k-space does not; `bartj convert` takes it");
    }
    ComplexArray kspace = owner.own(ArrayFiles.open(file, entry.name()));
    MappedFile.stream(kspace);
    return Recon.of(Slices.cut(kspace, Axis.SLICE));
  }

  private Recon configure(Recon recon, Workspace owner) throws IOException {
    if (trajectory != null) {
      if (matrix == null && trajectoryUnit() != Trajectory.Unit.CYCLES_PER_FIELD_OF_VIEW) {
        throw new IllegalArgumentException("--traj-unit " + unit + " needs --matrix");
      }
      ComplexArray coordinates = owner.own(ArrayFiles.read(trajectory.toPath()));
      recon.trajectory(owner.own(Trajectory.of(coordinates, trajectoryUnit())));
    }
    if (gpu) {
      recon.device(Device.getDefault().isHost() ? Device.cuda(0) : Device.getDefault());
    }
    if (matrix != null) {
      recon.matrix(parseMatrix(matrix));
    }
    if (coilAxis != null) {
      recon.coilAxis(Axis.of(coilAxis));
    }
    if (noise != null) {
      recon.noise(owner.own(ArrayFiles.read(noise.toPath())));
    }
    if (coils != null) {
      recon.virtualCoils(coils);
    }
    if (maps != null) {
      ComplexArray given = owner.own(ArrayFiles.open(maps.toPath(), ""));
      MappedFile.stream(given);
      recon.maps(Slices.cut(given, Axis.SLICE));
    }
    if (lambda != null) {
      recon.waveletWeight(lambda);
    }
    if (iterations != null) {
      recon.iterations(iterations);
    }
    skipped.forEach(label -> recon.skip(step(label)));
    return recon.method(method);
  }

  private Trajectory.Unit trajectoryUnit() {
    return switch (unit) {
      case "fov" -> Trajectory.Unit.CYCLES_PER_FIELD_OF_VIEW;
      case "voxel" -> Trajectory.Unit.CYCLES_PER_VOXEL;
      case "radians" -> Trajectory.Unit.RADIANS_PER_VOXEL;
      default ->
          throw new IllegalArgumentException(
              "--traj-unit is fov, voxel or radians, not '" + unit + "'");
    };
  }

  private static Recon.Step step(String label) {
    for (Recon.Step step : Recon.Step.values()) {
      if (step.label().equalsIgnoreCase(label.strip())) {
        return step;
      }
    }
    throw new IllegalArgumentException(
        "--skip: there is no step '" + label + "'; `bartj recon -h` lists them");
  }

  private static Shape parseMatrix(String text) {
    if (!text.matches("[0-9]{1,5}([xX:][0-9]{1,5}){1,2}")) {
      throw new IllegalArgumentException(
          "--matrix takes two or three sizes, such as 256x256, not '" + text + "'");
    }
    return Shape.of(Arrays.stream(text.split("[xX:]", -1)).mapToLong(Long::parseLong).toArray());
  }
}
