package io.github.bartj.raw;

import io.github.bartj.array.Axis;
import io.github.bartj.array.ComplexArray;
import io.github.bartj.array.Shape;
import io.github.bartj.internal.files.Hdf5;
import io.github.bartj.internal.files.InputFile;
import io.github.bartj.internal.memory.View;
import io.github.bartj.io.Geometry;
import io.github.bartj.linop.Trajectory;
import io.github.bartj.raw.reader.FastMriSource;
import io.github.bartj.raw.reader.MrdFile;
import io.github.bartj.raw.reader.TwixFile;
import io.github.bartj.raw.source.Region;
import io.github.bartj.raw.source.Source;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.StringJoiner;

/**
 * One measurement in a scanner's file: Siemens twix, MRD (ISMRMRD) or fastMRI.
 *
 * {@snippet :
 * Scan scan = Scan.open(Path.of("meas.dat"));
 * try (ComplexArray kspace = scan.select(Axis.SLICE, 3).kspace()) {
 *   // Only that slice was read.
 * }
 * }
 *
 * <p>Opening reads the headers alone, and each request for samples reads just those. A scan holds
 * neither native memory nor an open file. Immutable; threads may share it.
 */
public final class Scan {
  /** A kind of readout. Backward readouts are reversed; the samples' values are never changed. */
  public enum Part {
    /** The image lines, and the calibration lines that were measured in their gaps. */
    KSPACE,
    /** The image lines alone. */
    IMAGE,
    /** The lines for calibrating parallel imaging, whether or not they are image lines too. */
    CALIBRATION,
    /** Lines without phase encoding, listed along {@link Axis#PHASE1}. */
    PHASE_CORRECTION,
    /** The phase-correction lines of a separate calibration scan. */
    CALIBRATION_PHASE_CORRECTION,
    /** Readouts without excitation, listed along {@link Axis#PHASE1}. */
    NOISE;

    /** Returns the name as the command line spells it. */
    public String label() {
      return name().toLowerCase(Locale.ROOT).replace('_', '-');
    }
  }

  private final Source source;
  private final Region region;

  Scan(Source source) {
    this(source, Region.whole(source.shape()));
  }

  private Scan(Source source, Region region) {
    this.source = source;
    this.region = region;
  }

  /** Returns whether a file's content is a scan, and not an array or something else. */
  public static boolean recognises(Path file) throws IOException {
    // BART's data files have no header, so they can start with any bytes.
    if (!Files.isRegularFile(file) || file.toString().endsWith(".cfl")) {
      return false;
    }
    try (InputFile input = new InputFile(file)) {
      return Hdf5.recognises(input)
          ? Hdf5.use(file, hdf -> FastMriSource.recognises(hdf) || !MrdFile.groups(hdf).isEmpty())
          : TwixFile.recognises(input);
    }
  }

  /** Opens a file's main measurement: the last in twix, and the largest in MRD. */
  public static Scan open(Path file) throws IOException {
    return new Scan(sourceOf(file, -1));
  }

  /** Opens one of a file's measurements, which are numbered from 0. */
  public static Scan open(Path file, int measurement) throws IOException {
    if (measurement < 0) {
      throw new IllegalArgumentException("measurements are numbered from 0, not " + measurement);
    }
    return new Scan(sourceOf(file, measurement));
  }

  /**
   * Returns the shape of {@link #kspace}. If Cartesian, the centre of k-space is at half of each
   * size. If not, samples run along axis 1 and readouts along axis 2, as in BART.
   */
  public Shape shape() {
    return region.size();
  }

  /** Returns the bytes that {@link #kspace} takes. The scan itself holds no native memory. */
  public long nbytes() {
    return shape().elements() * View.ELEMENT;
  }

  /** Returns the size of the image that the scan was planned for. */
  public Shape matrix() {
    return source.encoding().matrix();
  }

  /** Returns where that image lies, if the file tells. */
  public Optional<Geometry> geometry() {
    long slice = matrix().size(Axis.PHASE2) == 1 ? region.start(Axis.SLICE) : 0;
    return Optional.ofNullable(source.encoding().geometry())
        .map(all -> all.from(0, 0, (double) slice));
  }

  /** Returns the timing of an echo-planar readout that was sampled on its gradient's ramps. */
  public Optional<RampSampling> rampSampling() {
    return Optional.ofNullable(source.encoding().ramps());
  }

  /** Returns whether the calibration lines are a scan of their own, and so not in k-space. */
  public boolean hasSeparateCalibration() {
    return source.hasSeparateCalibration();
  }

  /** Returns one slice, repetition, echo or the like. Nothing is read. */
  public Scan select(Axis axis, long index) {
    if (axis.index() <= Axis.COIL.index() || index < 0 || index >= shape().size(axis)) {
      throw new IllegalArgumentException(
          "cannot select index "
              + index
              + " along "
              + axis.describe()
              + " of "
              + shape()
              + "; it must be an existing slice or frame, on an axis after the coils");
    }
    return new Scan(source, region.range(axis, index, index + 1));
  }

  /** Reads {@link Part#KSPACE}, with zeros where nothing was measured. */
  public ComplexArray kspace() throws IOException {
    return source.read(Part.KSPACE, region);
  }

  /**
   * Reads the whole scan as BART's {@code twixread -A} does: each image and calibration readout,
   * neither centred nor reversed, at its counters. If two share a place, it is {@link #kspace}.
   */
  public ComplexArray kspaceAsCounted() throws IOException {
    return source.readAsCounted();
  }

  /** Reads one kind of readout, if the scan has any. */
  public Optional<ComplexArray> read(Part part) throws IOException {
    Optional<Region> box = regionOf(part);
    return box.isEmpty() ? Optional.empty() : Optional.of(source.read(part, box.get()));
  }

  /**
   * Returns +1 for each line of a part that was measured forwards, -1 for backwards and 0 for not
   * at all; or nothing if none was measured backwards.
   */
  public Optional<ComplexArray> directions(Part part) {
    return regionOf(part).flatMap(box -> source.directions(part, box));
  }

  /** Reads the positions of non-Cartesian samples, if the file holds them. */
  public Optional<Trajectory> trajectory() throws IOException {
    Optional<ComplexArray> stored = source.coordinates(region);
    if (stored.isEmpty()) {
      return Optional.empty();
    }
    try (ComplexArray cycles = stored.get()) {
      return Optional.of(Trajectory.of(cycles, Trajectory.Unit.CYCLES_PER_FIELD_OF_VIEW));
    }
  }

  /**
   * Returns labelled facts, as {@code bartj info} prints them. None is text from the file, so none
   * names the patient.
   */
  public Map<String, String> describe() {
    Map<String, String> facts = new LinkedHashMap<>(source.facts());
    StringJoiner axes = new StringJoiner(", ");
    for (Axis axis : shape().axes()) {
      axes.add(axis + " " + shape().size(axis));
    }
    facts.put(
        "k-space", (source.encoding().cartesian() ? "Cartesian: " : "non-Cartesian: ") + axes);
    if (hasSeparateCalibration()) {
      facts.put("calibration", "a separate scan");
    }
    facts.put("image", matrix().toString());
    geometry().ifPresent(known -> facts.put("voxels", known.toString()));
    return facts;
  }

  @Override
  public String toString() {
    return "Scan[" + shape() + "]";
  }

  /** Checks the number of a measurement, where -1 stands for the main one. */
  public static int measurement(InputFile input, int number, int count, int main)
      throws IOException {
    if (number >= count) {
      throw input.failure("has measurements 0 to " + (count - 1) + ", and not " + number);
    }
    return number < 0 ? main : number;
  }

  private static Source sourceOf(Path file, int number) throws IOException {
    try (InputFile input = new InputFile(file)) {
      if (Hdf5.recognises(input)) {
        return Hdf5.use(file, hdf -> sourceOf(hdf, number));
      }
      if (!TwixFile.recognises(input)) {
        throw input.failure("not a twix, MRD or fastMRI file, or its start is damaged");
      }
      return TwixFile.open(input, number);
    }
  }

  private static Source sourceOf(Hdf5 file, int number) throws IOException {
    if (FastMriSource.recognises(file)) {
      measurement(file.input(), number, 1, 0);
      return FastMriSource.open(file);
    }
    if (MrdFile.groups(file).isEmpty()) {
      throw file.input().failure("is HDF5, but holds neither MRD readouts nor fastMRI's k-space");
    }
    return MrdFile.open(file, number);
  }

  Source source() {
    return source;
  }

  Region region() {
    return region;
  }

  /** The same selection of another arrangement of the samples. */
  Scan over(Source other) {
    return new Scan(other, region.in(other.shape(), source.shape()));
  }

  private Optional<Region> regionOf(Part part) {
    boolean sameShape = part == Part.KSPACE || part == Part.IMAGE;
    return source.shape(part).map(own -> sameShape ? region : region.in(own, source.shape()));
  }
}
