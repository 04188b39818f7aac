package io.github.bartj.raw;

import io.github.bartj.array.Axis;
import io.github.bartj.array.ComplexArray;
import io.github.bartj.array.Shape;
import io.github.bartj.io.Geometry;
import io.github.bartj.linop.Trajectory;
import java.io.IOException;
import java.util.Optional;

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
    NOISE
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
   * Returns the shape of {@link #kspace}. If Cartesian, the centre of k-space is at half of each
   * size. If not, samples run along axis 1 and readouts along axis 2, as in BART.
   */
  public Shape shape() {
    return region.size();
  }

  /** Returns the size of the image that the scan was planned for. */
  public Shape matrix() {
    return source.encoding().matrix();
  }

  /** Returns where that image lies, if the file tells. */
  public Optional<Geometry> geometry() {
    long slice = matrix().size(Axis.PHASE2) == 1 ? region.start(Axis.SLICE) : 0;
    return Optional.ofNullable(source.encoding().geometry()).map(all -> all.from(0, 0, slice));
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
    return source.shape(part).map(own -> sameShape ? region : region.in(own, source.shape()));
  }
}
