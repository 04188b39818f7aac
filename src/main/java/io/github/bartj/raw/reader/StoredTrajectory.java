package io.github.bartj.raw.reader;

import io.github.bartj.array.Axis;
import io.github.bartj.array.ComplexArray;
import io.github.bartj.array.Shape;
import io.github.bartj.internal.files.InputFile;
import io.github.bartj.internal.memory.Raw;
import io.github.bartj.internal.memory.View;
import io.github.bartj.internal.parallel.Pool;
import io.github.bartj.raw.reader.Layout.Place;
import io.github.bartj.raw.source.Obstacle;
import io.github.bartj.raw.source.Reading;
import io.github.bartj.raw.source.Region;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.FloatBuffer;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Optional;

/**
 * The coordinates in an MRD file. The format does not fix their unit, so it is the one in which
 * they reach the edge of the encoded k-space.
 */
final class StoredTrajectory {
  /** Enough readouts to see how far the trajectory reaches. */
  private static final int SURVEYED = 512;

  private static final double MOST_MISMATCH = 1.5;

  /** Within this factor, a usual unit goes before a rarer one that fits better. */
  private static final double CLOSE = 1.06;

  private static final long MAX_VOXELS_PER_SAMPLE = 1024;

  private final Path file;
  private final Layout layout;
  private final Protocol protocol;
  private final Shape matrix;
  private final Unit unit;
  private final boolean stacked;

  /**
   * The share of the image's k-space that was measured, which is less than 1 if it interpolates.
   */
  private final double measured;

  private double reach;
  private double leastThird = Double.POSITIVE_INFINITY;
  private double mostThird = Double.NEGATIVE_INFINITY;

  private enum Unit {
    CYCLES_PER_FIELD_OF_VIEW,
    CYCLES_PER_ENCODED_FIELD_OF_VIEW,
    CYCLES_PER_VOXEL,
    RADIANS_PER_VOXEL,
    CYCLES_PER_METRE,
    RADIANS_PER_METRE,
    CYCLES_PER_MILLIMETRE,
    RADIANS_PER_MILLIMETRE,
    SHARES_OF_THE_EDGE
  }

  StoredTrajectory(Path file, Layout layout, Protocol protocol, Shape matrix) throws IOException {
    this.file = file;
    this.layout = layout;
    this.protocol = protocol;
    this.matrix = matrix;
    if (matrix.elements()
        > Math.max(
            1 << 22, MAX_VOXELS_PER_SAMPLE * layout.shape().only(Axis.spatial()).elements())) {
      throw new IOException(
          file + ": is damaged: its matrix of " + matrix + " is too large for " + layout.shape());
    }
    measured = measuredShare(0);
    survey();
    Unit best = Unit.CYCLES_PER_FIELD_OF_VIEW;
    for (Unit candidate : Unit.values()) {
      best = mismatch(best) > CLOSE && mismatch(candidate) < mismatch(best) ? candidate : best;
    }
    unit = best;
    stacked = isStack();
  }

  Optional<Obstacle> obstacle() {
    return mismatch(unit) <= MOST_MISMATCH
        ? Optional.empty()
        : Optional.of(
            Obstacle.of(
                "the trajectory reaches "
                    + (float) reach
                    + ", which is the edge of the matrix "
                    + matrix
                    + " in no known unit; give the trajectory yourself",
                Obstacle.TRAJECTORY));
  }

  String unit() {
    return mismatch(unit) > MOST_MISMATCH
        ? "an unknown unit"
        : unit.name().toLowerCase(Locale.ROOT).replace('_', ' ');
  }

  /** Returns cycles per field of view for a box of the layout. */
  ComplexArray read(InputFile input, Region region) throws IOException {
    if (obstacle().isPresent()) {
      throw input.failure(obstacle().get().reason());
    }
    long samples = region.size().size(Axis.READ);
    Shape outer = region.size().without(Axis.spatial()).without(Axis.COIL);
    Shape shape = Shape.of(3, samples, region.size().size(Axis.PHASE1)).broadcast(outer);
    try (ComplexArray cycles = ComplexArray.zeros(shape)) {
      Reading<ComplexArray> fill =
          () -> {
            for (Place place : layout.select(region)) {
              long target = View.of(cycles).address() + place.line() * samples * 3 * View.ELEMENT;
              convert(input, place.readout(), samples, target);
            }
            return cycles;
          };
      Pool.alone(fill::unchecked);
      return cycles.share();
    } catch (UncheckedIOException e) {
      throw new IOException(e.getMessage(), e);
    }
  }

  private void convert(InputFile input, Readout readout, long samples, long target)
      throws IOException {
    FloatBuffer stored = coordinates(input, readout);
    for (int axis = 0; axis < 3; axis++) {
      if (matrix.size(axis) == 1 || (axis >= readout.dimensions() && !(axis == 2 && stacked))) {
        continue;
      }
      double factor = factor(unit, axis);
      for (int i = 0; i < samples; i++) {
        // The padding of a short readout repeats its last position.
        int own = Math.min(i, readout.samples() - 1);
        int index = readout.reversed() ? readout.samples() - 1 - own : own;
        double k =
            axis < 2 || !stacked
                ? factor * stored.get(index * readout.dimensions() + axis)
                : partition(readout);
        Raw.setFloat(target + (3L * i + axis) * View.ELEMENT, (float) k);
      }
    }
  }

  /** A stack of stars or spirals has its third coordinate in the partition counter. */
  private double partition(Readout readout) {
    long centre = readout.centre()[2];
    double known = protocol.encodedField[2] > 0 ? protocol.field[2] / protocol.encodedField[2] : 0;
    return (double) (readout.counters()[Readout.PARTITION] - centre) * (known > 0 ? known : 1);
  }

  private void survey() throws IOException {
    List<Readout> all = layout.readouts();
    try (InputFile input = new InputFile(file)) {
      for (int i = 0; i < all.size(); i += Math.ceilDiv(all.size(), SURVEYED) | 1) {
        Readout readout = all.get(i);
        FloatBuffer stored = coordinates(input, readout);
        for (int at = 0; at < stored.limit(); at += readout.dimensions()) {
          float second = readout.dimensions() > 1 ? stored.get(at + 1) : 0;
          float third = readout.dimensions() > 2 ? stored.get(at + 2) : 0;
          reach = Math.max(reach, Math.max(Math.abs(stored.get(at)), Math.abs(second)));
          leastThird = Math.min(leastThird, third);
          mostThird = Math.max(mostThird, third);
        }
      }
    }
  }

  /**
   * Whether the partition counter gives kz. A third number does if it reaches the edge of k-space
   * on the negative side too; density weights and times do not.
   */
  private boolean isStack() {
    List<Readout> readouts = layout.readouts();
    double edge = measuredShare(2) * (double) matrix.size(2) / 2;
    double ratio = factor(unit, 2) * Math.max(-leastThird, mostThird) / edge;
    boolean isKz = leastThird < 0 && ratio < MOST_MISMATCH && ratio > 1 / (2 * MOST_MISMATCH);
    return !isKz && Sorter.values(readouts, Readout.PARTITION).size() > 1;
  }

  /** In the plane, only the readout's size is sure to be one, and not a count of spokes. */
  private double measuredShare(int axis) {
    boolean fields = protocol.field[axis] > 0 && protocol.encodedField[axis] > 0;
    double share =
        (double) protocol.encoded[axis]
            * (fields ? protocol.field[axis] / protocol.encodedField[axis] : 1)
            / (double) matrix.size(axis);
    return share >= 0.25 && share < 1 ? share : 1;
  }

  private static FloatBuffer coordinates(InputFile input, Readout readout) throws IOException {
    int bytes = readout.samples() * readout.dimensions() * Float.BYTES;
    return input.read(readout.trajectoryAt(), bytes, "a trajectory").asFloatBuffer();
  }

  /** By what factor the coordinates miss the edge in a unit. */
  private double mismatch(Unit candidate) {
    int widest = matrix.size(0) >= matrix.size(1) ? 0 : 1;
    double ratio =
        reach * factor(candidate, widest) / (measured * (double) matrix.size(widest) / 2);
    double mismatch = ratio > 0 ? Math.max(ratio, 1 / ratio) : Double.POSITIVE_INFINITY;
    boolean rare = candidate.compareTo(Unit.RADIANS_PER_METRE) > 0;
    return rare && mismatch > CLOSE ? Double.POSITIVE_INFINITY : mismatch;
  }

  /** What gives cycles per field of view. It is 0 or no number if the header does not tell. */
  private double factor(Unit candidate, int axis) {
    // Readout oversampling widens the field of view in every direction that a readout takes.
    int like = axis == 2 ? 2 : 0;
    double voxels = measuredShare(like) * (double) matrix.size(axis);
    return switch (candidate) {
      case CYCLES_PER_FIELD_OF_VIEW -> 1;
      case CYCLES_PER_ENCODED_FIELD_OF_VIEW -> protocol.field[like] / protocol.encodedField[like];
      case CYCLES_PER_VOXEL -> voxels;
      case RADIANS_PER_VOXEL -> voxels / (2 * Math.PI);
      case CYCLES_PER_METRE -> protocol.field[axis] / 1000;
      case RADIANS_PER_METRE -> protocol.field[axis] / (2000 * Math.PI);
      case CYCLES_PER_MILLIMETRE -> protocol.field[axis];
      case RADIANS_PER_MILLIMETRE -> protocol.field[axis] / (2 * Math.PI);
      case SHARES_OF_THE_EDGE -> voxels / 2;
    };
  }
}
