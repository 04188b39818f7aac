package io.github.bartj.raw.source;

import io.github.bartj.array.ComplexArray;
import io.github.bartj.array.Shape;
import io.github.bartj.internal.memory.Ledger;
import io.github.bartj.internal.memory.View;
import io.github.bartj.io.Geometry;
import io.github.bartj.io.ImageHeader;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Where a scan's samples come from. Every array that it returns is new and contiguous. */
public interface Source {
  /** The labels of the facts that a reconstruction's summary repeats. */
  String READOUTS = "readouts";

  String CENTRE = "centre";
  String AXES = "axes";

  Encoding encoding();

  /** Where one slice lies, which is known even if no one grid holds all slices. */
  default Optional<Geometry> geometryOf(int slice) {
    return Optional.empty();
  }

  /** The shape of {@link Part#KSPACE}. */
  Shape shape();

  /** A part's shape, if the scan has that part. */
  default Optional<Shape> shape(Part part) {
    return part == Part.KSPACE || part == Part.IMAGE ? Optional.of(shape()) : Optional.empty();
  }

  /** Reads a box of a part's own shape. */
  ComplexArray read(Part part, Region region) throws IOException;

  /** +1 for each line of the box that ran forwards and -1 backwards, if the part has both. */
  default Optional<ComplexArray> directions(Part part, Region region) {
    return Optional.empty();
  }

  /** The trajectory of a box of k-space, in cycles per field of view, if the file has one. */
  default Optional<ComplexArray> coordinates(Region region) throws IOException {
    return Optional.empty();
  }

  /** The user's density weights for a box of non-Cartesian k-space: real, and of any scale. */
  default Optional<ComplexArray> densityWeights(Region region) {
    return Optional.empty();
  }

  /** What stands between the samples and a right image. */
  default List<Obstacle> obstacles() {
    return List.of();
  }

  /** Whether it is an estimate's array, which has a shape but no samples. */
  default boolean isHollow() {
    return false;
  }

  /** Whether an array belongs to an estimate, and has no elements. */
  static boolean isHollow(ComplexArray array) {
    return Ledger.isHollow(View.of(array).address());
  }

  /** Does work that decides from the samples, in earnest even in an estimate if there are any. */
  default <T> T inspect(Reading<T> work) {
    return isHollow() ? work.unchecked() : Ledger.inEarnest(work::unchecked);
  }

  /** Whether there are calibration lines that {@link Part#KSPACE} does not hold. */
  default boolean hasSeparateCalibration() {
    return false;
  }

  /** The same samples as a list of readouts, for a trajectory that comes from elsewhere. */
  default Source asReadouts() throws IOException {
    return this;
  }

  /** All of k-space, with the readouts at their counters as they stand if that is possible. */
  default ComplexArray readAsCounted() throws IOException {
    return read(Part.KSPACE, Region.whole(shape()));
  }

  /** Labelled facts for people. None is free text from the file, which may name the patient. */
  default Map<String, String> facts() {
    return Map.of();
  }

  /** The scan's parameters, and its patient and study. The geometry is the encoding's. */
  default ImageHeader header() {
    return ImageHeader.of(null);
  }
}
