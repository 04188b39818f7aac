package io.github.bartj.raw.reader;

import io.github.bartj.array.Axis;
import io.github.bartj.array.Shape;
import io.github.bartj.io.Geometry;
import io.github.bartj.io.Geometry.Vector;
import io.github.bartj.raw.source.Encoding;
import io.github.bartj.raw.source.Obstacle;
import io.github.bartj.raw.source.Ramps;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What a file's header says of a measurement. A reader fills it in; 0 stands for unknown. Headers
 * are often wrong, so each value is used only as far as it agrees with the data.
 */
final class Protocol {
  /** Scanners interpolate at most twice, from at least half the resolution. */
  private static final int MOST_PADDING = 4;

  private static final double SPACING_TOLERANCE_MM = 0.05;

  /** The size of k-space. */
  final long[] encoded = new long[3];

  /** The field of view that its spacing gives, in millimetres. */
  final double[] encodedField = new double[3];

  final long[] matrix = new long[3];
  final double[] field = new double[3];

  /** By slice counter. */
  final Map<Integer, Pose> poses = new HashMap<>();

  final Examination examination = new Examination();
  final Map<String, String> facts = new LinkedHashMap<>();
  boolean cartesian = true;
  boolean separateCalibration;
  boolean fromSiemens;

  /**
   * Whether Pulseq's interpreter played it, which counts readouts in turn unless they have labels.
   */
  boolean pulseq;

  /** The start of the hash of the Pulseq sequence that was played, in lower case, or "". */
  String signature = "";

  /** Whether the readouts have their counters and positions from that sequence. */
  boolean sequenced;

  /** How many slices the header names. */
  long slices;

  /** What the table's position adds to the scanner's coordinates to give the patient's. */
  Vector table = new Vector(0, 0, 0);

  /** Whether the image keeps the voxels of k-space as it is stored. */
  boolean cropOnly;

  @Nullable Ramps ramps;
  final List<Obstacle> obstacles = new ArrayList<>();

  /** A number from a header, or 0 if it is none. */
  static double number(String text) {
    try {
      return text.startsWith("0x") ? (double) Long.decode(text) : Double.parseDouble(text);
    } catch (NumberFormatException absent) {
      return 0;
    }
  }

  /** A size from a header, or 0 if it is none. */
  static long size(double value) {
    return value >= 1 && value <= Character.MAX_VALUE + 1 ? Math.round(value) : 0;
  }

  /** A length in millimetres from a header, or 0 if it is none. */
  static double length(double value) {
    return value > 1e-6 && value < 1e5 ? value : 0;
  }

  /** Adds a fact unless the value is one that no scanner has. */
  void noteIfPlausible(String label, double value, double most, String unit) {
    if (value > 0 && value < most) {
      facts.put(label, String.format(Locale.ROOT, "%.4g %s", value, unit));
    }
  }

  void moveTable(double left, double back, double head) {
    Vector offset = new Vector(left, back, head);
    table = length(offset.length()) > 0 ? offset : table;
  }

  /** A header may leave the oversampling of readouts this long out of the encoded space. */
  void oversampleTo(int samples) {
    if (encoded[0] > 0 && 4L * samples >= 5 * encoded[0] && encodedField[0] < 1.1 * field[0]) {
      encodedField[0] *= (double) samples / (double) encoded[0];
      encoded[0] = samples;
    }
  }

  /** For readouts without counters whose samples are not those of plain lines. */
  Obstacle unknownOrder() {
    return Obstacle.of(
        "the readouts have no line numbers, and their samples are not Cartesian lines in turn; "
            + (pulseq
                ? "their positions are in the Pulseq sequence's .seq file, so put that in the scan's"
                    + " folder, or give it or the trajectory"
                : "give the trajectory")
            + ", or a method if they are",
        pulseq
            ? new String[] {Obstacle.SEQUENCE, Obstacle.TRAJECTORY, Obstacle.METHOD}
            : new String[] {Obstacle.TRAJECTORY, Obstacle.METHOD});
  }

  /** Such readouts are not padded, since their samples are not yet on the grid. */
  void sampleOnRamps(double ramp, double flatTop, double delay, double duration, boolean sine) {
    try {
      ramps = new Ramps(ramp, flatTop, delay, duration, sine, 0);
      encoded[0] = 0;
    } catch (IllegalArgumentException e) {
      obstacles.add(Obstacle.of("the header asks for regridding, but " + e.getMessage()));
    }
  }

  /** Puts slice counters in the order of their positions, since scanners count them as measured. */
  List<Integer> inSpatialOrder(List<Integer> counters) {
    Pose first = poses.get(counters.getFirst());
    Map<Integer, Double> depths = new HashMap<>();
    for (int counter : counters) {
      Pose pose = poses.get(counter);
      if (first == null || pose == null || !pose.isValid() || !pose.isParallelTo(first)) {
        return counters;
      }
      depths.put(counter, pose.centre().dot(first.normal()));
    }
    List<Integer> sorted = new ArrayList<>(counters);
    sorted.sort((a, b) -> Double.compare(depths.getOrDefault(a, 0.0), depths.getOrDefault(b, 0.0)));
    boolean ascends = sorted.indexOf(counters.getFirst()) <= sorted.indexOf(counters.getLast());
    return ascends ? sorted : sorted.reversed();
  }

  /** Takes the shape of k-space, and the slice counter of each of its slices. */
  Encoding encoding(Shape kspace, List<Integer> slices) {
    long[] grid = new long[3];
    long[] image = new long[3];
    double[] voxel = new double[3];
    for (int axis = 0; axis < 3; axis++) {
      if (cartesian) {
        fit(axis, kspace.size(axis), grid, image, voxel);
      } else {
        grid[axis] = Math.max(1, matrix[axis] > 0 ? matrix[axis] : encoded[axis]);
        image[axis] = grid[axis];
        voxel[axis] = field[axis] / (double) image[axis];
      }
    }
    Shape shape = Shape.of(image);
    List<Pose> stack = slices.stream().filter(poses::containsKey).map(poses::get).toList();
    Geometry geometry = geometry(shape, voxel, stack.size() == slices.size() ? stack : List.of());
    return new Encoding(cartesian, Shape.of(grid), shape, geometry, shiftedRamps(stack));
  }

  private void fit(int axis, long size, long[] grid, long[] image, double[] voxel) {
    grid[axis] = size;
    image[axis] = size;
    double covered = encodedField[axis] > 0 ? encodedField[axis] : field[axis];
    if (size > 1 && matrix[axis] > 0) {
      boolean measured = encodedField[axis] > 0 && field[axis] > 0;
      double share = field[axis] / covered;
      long padded = measured ? Math.round((double) matrix[axis] / share) : size;
      if (cropOnly || !measured) {
        image[axis] = cropOnly || size == encoded[axis] ? Math.min(matrix[axis], size) : size;
      } else if (10 * padded >= 9 * size && padded <= MOST_PADDING * size) {
        grid[axis] = padded;
        image[axis] = Math.min(matrix[axis], padded);
      } else {
        image[axis] = Math.clamp(Math.round((double) size * share), 1, size);
      }
    }
    voxel[axis] = covered / (double) grid[axis];
  }

  private @Nullable Ramps shiftedRamps(List<Pose> stack) {
    if (ramps == null || stack.isEmpty() || !stack.getFirst().isValid() || encodedField[0] == 0) {
      return ramps;
    }
    double shift = stack.getFirst().centre().dot(stack.getFirst().read()) / encodedField[0];
    return new Ramps(
        ramps.ramp(), ramps.flatTop(), ramps.delay(), ramps.duration(), ramps.sinusoidal(), shift);
  }

  private @Nullable Geometry geometry(Shape matrix, double[] voxel, List<Pose> stack) {
    if (!(voxel[0] > 0 && voxel[1] > 0)) {
      return null;
    }
    double thickness = voxel[2] > 0 ? voxel[2] : 1;
    Geometry unoriented = Geometry.ofVoxelSize(voxel[0], voxel[1], thickness);
    if (stack.isEmpty() || !stack.stream().allMatch(Pose::isValid)) {
      return unoriented;
    }
    Pose first = stack.getFirst();
    Vector step = first.normal().times(thickness);
    if (stack.size() > 1) {
      step = stack.getLast().centre().plus(-1, first.centre()).times(1.0 / (stack.size() - 1));
      // One grid cannot describe a localiser, uneven gaps or several slabs.
      if (matrix.size(Axis.PHASE2) > 1 || !isEven(stack, step)) {
        return unoriented;
      }
    }
    return Geometry.about(
        first.centre().plus(1, table),
        matrix,
        first.read().times(voxel[0]),
        first.phase().times(voxel[1]),
        step);
  }

  private static boolean isEven(List<Pose> stack, Vector step) {
    Pose first = stack.getFirst();
    for (int i = 0; i < stack.size(); i++) {
      Vector error = first.centre().plus(i, step).plus(-1, stack.get(i).centre());
      if (error.length() > SPACING_TOLERANCE_MM || !stack.get(i).isParallelTo(first)) {
        return false;
      }
    }
    return Math.abs(step.dot(first.normal())) > SPACING_TOLERANCE_MM;
  }
}
