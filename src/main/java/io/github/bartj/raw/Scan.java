package io.github.bartj.raw;

import io.github.bartj.array.Axis;
import io.github.bartj.array.ComplexArray;
import io.github.bartj.array.Shape;
import io.github.bartj.internal.memory.View;
import io.github.bartj.io.Geometry;
import io.github.bartj.io.Label;
import io.github.bartj.io.ScanParameters;
import io.github.bartj.linop.Trajectory;
import io.github.bartj.raw.reader.ScanFormats;
import io.github.bartj.raw.source.Region;
import io.github.bartj.raw.source.Source;
import java.io.IOException;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.StringJoiner;

/**
 * One measurement in a scanner's file: Siemens twix, MRD (ISMRMRD), fastMRI, or Bruker's, whose
 * folder may stand for it.
 *
 * {@snippet :
 * Scan scan = Scan.open(Path.of("meas.dat"));
 * try (ComplexArray kspace = scan.select(Axis.SLICE, 3).kspace()) {
 *   // Only that slice was read.
 * }
 * }
 *
 * <p>Opening reads the headers and a few readouts, against which it tests them. Each request for
 * samples reads just those. A scan holds neither native memory nor an open file. Immutable; threads
 * may share it.
 */
public final class Scan {
  /** A kind of readout. Backward readouts are reversed, and twix's gain factors are applied. */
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

    private io.github.bartj.raw.source.Part own() {
      return io.github.bartj.raw.source.Part.valueOf(name());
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

  /**
   * Returns whether a file is a scan, and not an array or something else. {@link #open} refuses
   * some vendors' scans with the name of their converter.
   */
  public static boolean recognises(Path file) throws IOException {
    return ScanFormats.recognises(file);
  }

  /** Opens a file's main measurement: the last, but in MRD the largest unless they are numbered. */
  public static Scan open(Path file) throws IOException {
    return new Scan(ScanFormats.open(file));
  }

  /** Opens one of a file's measurements, which are numbered from 0. */
  public static Scan open(Path file, int measurement) throws IOException {
    if (measurement < 0) {
      throw new IllegalArgumentException("measurements are numbered from 0, not " + measurement);
    }
    return new Scan(ScanFormats.open(file, measurement));
  }

  /**
   * Returns the whole scan with its readouts placed by the Pulseq sequence that measured it. {@link
   * #open} does so by itself if the sequence is in the scan's folder.
   *
   * @throws IOException if its signature or its samples are not the scan's
   */
  public Scan withSequence(Path file) throws IOException {
    return new Scan(ScanFormats.withSequence(source, file));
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
    Optional<Geometry> all = Optional.ofNullable(source.encoding().geometry());
    return all.filter(grid -> grid.oriented() || shape().size(Axis.SLICE) > 1)
        .map(grid -> grid.from(0, 0, (double) slice))
        .or(() -> source.geometryOf((int) region.start(Axis.SLICE)))
        .or(() -> all);
  }

  /** Returns the repetition time, the times of the selected echoes and the like. */
  public ScanParameters parameters() {
    ScanParameters all = source.header().parameters();
    int first = (int) region.start(Axis.ECHO);
    return all.withEchoTimes(
        all.echoTimes().size() == source.shape().size(Axis.ECHO)
            ? all.echoTimes().subList(first, first + (int) shape().size(Axis.ECHO))
            : List.of());
  }

  /** Returns the patient and the study, as far as the file names them in DICOM's forms. */
  public Map<Label, String> patient() {
    return source.header().labels();
  }

  /** Returns the timing of an echo-planar readout that was sampled on its gradient's ramps. */
  public Optional<RampSampling> rampSampling() {
    return Optional.ofNullable(source.encoding().rampTiming())
        .map(
            own ->
                new RampSampling(
                    own.ramp(),
                    own.flatTop(),
                    own.delay(),
                    own.duration(),
                    own.sinusoidal(),
                    own.shift()));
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
    return source.read(Part.KSPACE.own(), region);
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
    return box.isEmpty() ? Optional.empty() : Optional.of(source.read(part.own(), box.get()));
  }

  /**
   * Returns +1 for each line of a part that was measured forwards, -1 for backwards and 0 for not
   * at all; or nothing if none was measured backwards.
   */
  public Optional<ComplexArray> directions(Part part) {
    return regionOf(part).flatMap(box -> source.directions(part.own(), box));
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
    return source.shape(part.own()).map(own -> sameShape ? region : region.in(own, source.shape()));
  }
}
