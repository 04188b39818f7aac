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
import io.github.bartj.io.ImageHeader;
import io.github.bartj.io.Label;
import io.github.bartj.linop.Trajectory;
import io.github.bartj.prior.Priors;
import io.github.bartj.raw.Recon;
import io.github.bartj.raw.Scan;
import java.io.File;
import java.io.IOException;
import java.io.Serializable;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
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

  /** Names for axes, beside their own. */
  private static final Map<String, Axis> AXES =
      Map.of(
          "phase",
          Axis.PHASE1,
          "partition",
          Axis.PHASE2,
          "sample",
          Axis.READ,
          "readout",
          Axis.PHASE1,
          "frame",
          Axis.TIME);

  @Mixin InputOptions selection = new InputOptions();

  @Option(names = "--traj", paramLabel = "FILE", description = "The non-Cartesian trajectory.")
  @Nullable File trajectory;

  @Option(
      names = "--traj-variable",
      paramLabel = "NAME",
      description = "Its name in that file, or without --traj in IN.")
  String trajectoryVariable = "";

  @Option(
      names = "--traj-unit",
      paramLabel = "UNIT",
      description = "Its unit: fov (cycles per field of view), voxel or radians.")
  @Nullable String unit;

  @Option(
      names = "--weights",
      paramLabel = "FILE",
      description = "Its density weights, instead of computed ones.")
  @Nullable File weights;

  @Option(
      names = "--weights-variable",
      paramLabel = "NAME",
      description = "Their name in that file, or else in the trajectory's.")
  String weightsVariable = "";

  @Option(names = "--matrix", paramLabel = "XxY[xZ]", description = "The image's size.")
  @Nullable String matrix;

  @Option(
      names = "--axes",
      paramLabel = "A,B",
      description =
          "What an array's axes hold, in turn: read, phase, partition, coil, slice, frame, echo, average; or sample, readout.")
  @Nullable String axes;

  @Option(names = "--coil-axis", paramLabel = "N", description = "Where an array has its coils.")
  @Nullable Integer coilAxis;

  @Option(names = "--noise", paramLabel = "FILE", description = "Noise samples to whiten with.")
  @Nullable File noise;

  @Option(names = "--coils", paramLabel = "N", description = "Compress to this many coils.")
  @Nullable Integer coils;

  @Option(names = "--maps", paramLabel = "FILE", description = "Coil maps instead of ESPIRiT's.")
  @Nullable File maps;

  @Option(names = "--method", paramLabel = "NAME", description = "auto, direct, sense or grappa.")
  Recon.Method method = Recon.Method.AUTO;

  @Option(
      names = "--lambda",
      paramLabel = "WEIGHT",
      description = "The l1-wavelet weight, or the denoiser's strength up to 1.")
  @Nullable Double lambda;

  @Option(names = "--denoiser", paramLabel = "FILE.onnx", description = "A network as the prior.")
  @Nullable File denoiser;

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

  @Option(
      names = "--complex",
      description = "Keep the phase in NIfTI and MRD, which else get magnitudes.")
  boolean complex;

  @Option(names = "--filter-ringing", description = "Smooth away the ringing at edges.")
  boolean filterRinging;

  @Option(names = "--correct-shading", description = "Even out the coils' brightness.")
  boolean correctShading;

  @Option(
      names = "--copy-patient",
      description = "Name the scan's patient and study in DICOM or MRD, which is else anonymous.")
  boolean copyPatient;

  @Mixin LabelOptions labels = new LabelOptions();

  /** The files that the options name. */
  public List<Path> files() {
    return Stream.of(trajectory, weights, noise, maps, denoiser, selection.sequence)
        .filter(Objects::nonNull)
        .map(File::toPath)
        .toList();
  }

  /** Reconstructs one file with these options, and returns the summary. */
  public String reconstruct(Path from, Path to, ProgressBar bar) throws IOException {
    Outputs.require(to, Stream.concat(Stream.of(from), files().stream()).toArray(Path[]::new));
    Map<Label, String> texts = labels.forOutput(to);
    if (copyPatient) {
      LabelOptions.requireHolder(to, "--copy-patient");
    }
    if (complex && to.toString().toLowerCase(Locale.ROOT).endsWith(".dcm")) {
      throw new IllegalArgumentException("--complex: DICOM holds no complex numbers; write .mrd");
    }
    try (Workspace owner = new Workspace();
        bar) {
      Recon recon = open(from, owner);
      Recon.Result result =
          owner.own(
              configure(locate(recon, from, owner), owner)
                  .onProgress(bar)
                  .run(shape -> Outputs.array(to, shape)));
      ImageHeader header = result.header().with(texts);
      if (complex) {
        header.write(to, result.image());
      } else {
        header.writeImage(to, result.image());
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
    if (entry.geometry().isPresent() && ArrayFiles.format(file).equals("HDF5")) {
      throw new IOException(file + ": holds MRD images, not k-space; `bartj convert` takes it");
    }
    if (!entry.type().startsWith("complex")) {
      throw new IOException(
          file
              + ": holds real numbers, as images do and k-space does not; `bartj convert` takes it");
    }
    ComplexArray kspace = owner.own(ArrayFiles.open(file, entry.name()));
    MappedFile.stream(kspace);
    return Recon.of(Slices.cut(kspace, Axis.SLICE));
  }

  /** Sets what says where the samples lie. */
  private Recon locate(Recon recon, Path input, Workspace owner) throws IOException {
    Path positions = trajectory != null ? trajectory.toPath() : input;
    if (trajectory != null || !trajectoryVariable.isEmpty()) {
      ComplexArray coordinates = owner.own(ArrayFiles.read(positions, trajectoryVariable));
      if (unit == null) {
        recon.trajectory(coordinates);
      } else if (trajectoryUnit(unit) == Trajectory.Unit.CYCLES_PER_FIELD_OF_VIEW
          || matrix != null) {
        recon.trajectory(coordinates, trajectoryUnit(unit));
      } else {
        throw new IllegalArgumentException("--traj-unit " + unit + " needs --matrix");
      }
    }
    if (weights != null || !weightsVariable.isEmpty()) {
      Path file = weights != null ? weights.toPath() : positions;
      recon.densityWeights(owner.own(ArrayFiles.read(file, weightsVariable)));
    }
    if (axes != null) {
      recon.axes(Arrays.stream(axes.split(",", -1)).map(ReconOptions::axis).toArray(Axis[]::new));
    }
    return recon;
  }

  private Recon configure(Recon recon, Workspace owner) throws IOException {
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
    if (denoiser != null) {
      recon.prior(Priors.onnx(denoiser.toPath()).strength(lambda == null ? 1 : lambda));
    } else if (lambda != null) {
      recon.waveletWeight(lambda);
    }
    if (iterations != null) {
      recon.iterations(iterations);
    }
    recon.filterRinging(filterRinging).correctShading(correctShading).copyPatient(copyPatient);
    skipped.forEach(label -> recon.skip(step(label)));
    return recon.method(method);
  }

  private static Trajectory.Unit trajectoryUnit(String unit) {
    return switch (unit) {
      case "fov" -> Trajectory.Unit.CYCLES_PER_FIELD_OF_VIEW;
      case "voxel" -> Trajectory.Unit.CYCLES_PER_VOXEL;
      case "radians" -> Trajectory.Unit.RADIANS_PER_VOXEL;
      default ->
          throw new IllegalArgumentException(
              "--traj-unit is fov, voxel or radians, not '" + unit + "'");
    };
  }

  private static Axis axis(String word) {
    String name = word.strip().toLowerCase(Locale.ROOT);
    return Arrays.stream(Axis.values())
        .filter(axis -> axis.name().equalsIgnoreCase(name) || axis == AXES.get(name))
        .findFirst()
        .orElseThrow(
            () ->
                new IllegalArgumentException(
                    "--axes: there is no axis '" + word + "'; `bartj recon -h` lists them"));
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
