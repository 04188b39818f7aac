package io.github.bartj.raw.reader;

import io.github.bartj.array.Axis;
import io.github.bartj.array.ComplexArray;
import io.github.bartj.array.Shape;
import io.github.bartj.internal.files.InputFile;
import io.github.bartj.internal.memory.Raw;
import io.github.bartj.internal.memory.View;
import io.github.bartj.raw.reader.Layout.Place;
import io.github.bartj.raw.source.Region;
import java.io.IOException;
import java.nio.FloatBuffer;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;

/**
 * The coordinates in an MRD file. The format does not fix their unit, so it is the one in which
 * they reach the edge of the image's k-space.
 */
final class StoredTrajectory {
  /** Enough readouts to see how far the trajectory reaches. */
  private static final int SURVEYED = 512;

  private static final double MOST_MISMATCH = 1.5;
  private static final long MAX_VOXELS_PER_SAMPLE = 1024;

  private final Path file;
  private final Layout layout;
  private final Protocol protocol;
  private final Shape matrix;
  private final Unit unit;
  private final double reach;

  private enum Unit {
    CYCLES_PER_FIELD_OF_VIEW,
    CYCLES_PER_ENCODED_FIELD_OF_VIEW,
    CYCLES_PER_VOXEL,
    RADIANS_PER_VOXEL,
    CYCLES_PER_METRE,
    RADIANS_PER_METRE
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
    reach = survey();
    Unit best = Unit.CYCLES_PER_FIELD_OF_VIEW;
    for (Unit candidate : Unit.values()) {
      best = mismatch(candidate) < mismatch(best) ? candidate : best;
    }
    unit = best;
  }

  String unit() {
    return mismatch(unit) > MOST_MISMATCH
        ? "an unknown unit"
        : unit.name().toLowerCase(Locale.ROOT).replace('_', ' ');
  }

  /** Returns cycles per field of view for a box of the layout. */
  ComplexArray read(InputFile input, Region region) throws IOException {
    if (mismatch(unit) > MOST_MISMATCH) {
      throw new IOException(
          file
              + ": the trajectory reaches "
              + (float) reach
              + ", which is the edge of the matrix "
              + matrix
              + " in no known unit; give the trajectory yourself (--traj)");
    }
    long samples = region.size().size(Axis.READ);
    Shape outer = region.size().without(Axis.spatial()).without(Axis.COIL);
    Shape shape = Shape.of(3, samples, region.size().size(Axis.PHASE1)).broadcast(outer);
    try (ComplexArray cycles = ComplexArray.zeros(shape)) {
      for (Place place : layout.select(region)) {
        long target = View.of(cycles).address() + place.line() * samples * 3 * View.ELEMENT;
        convert(input, place.readout(), samples, target);
      }
      return cycles.share();
    }
  }

  private void convert(InputFile input, Readout readout, long samples, long target)
      throws IOException {
    FloatBuffer stored = coordinates(input, readout);
    for (int axis = 0; axis < 3; axis++) {
      // In a 2D scan, a third number is a density weight.
      if (matrix.size(axis) == 1 || (axis < 2 && axis >= readout.dimensions())) {
        continue;
      }
      double factor = (double) matrix.size(axis) / 2 / edge(unit, axis);
      for (int i = 0; i < samples; i++) {
        // The padding of a short readout repeats its last position.
        int own = Math.min(i, readout.samples() - 1);
        int index = readout.reversed() ? readout.samples() - 1 - own : own;
        double k =
            axis < readout.dimensions()
                ? factor * stored.get(index * readout.dimensions() + axis)
                : partition(readout);
        Raw.setFloat(target + (3L * i + axis) * View.ELEMENT, (float) k);
      }
    }
  }

  /** A stack of stars or spirals has its third coordinate in the partition counter. */
  private double partition(Readout readout) {
    long centre = readout.centre()[2] > 0 ? readout.centre()[2] : protocol.encoded[2] / 2;
    double known = protocol.encodedField[2] > 0 ? protocol.field[2] / protocol.encodedField[2] : 0;
    return (double) (readout.counters()[Readout.PARTITION] - centre) * (known > 0 ? known : 1);
  }

  private double survey() throws IOException {
    List<Place> all = layout.select(Region.whole(layout.shape()));
    double most = 0;
    try (InputFile input = new InputFile(file)) {
      for (int i = 0; i < all.size(); i += Math.ceilDiv(all.size(), SURVEYED)) {
        Readout readout = all.get(i).readout();
        FloatBuffer stored = coordinates(input, readout);
        for (int at = 0; at < stored.limit(); at += readout.dimensions()) {
          float second = readout.dimensions() > 1 ? stored.get(at + 1) : 0;
          most = Math.max(most, Math.max(Math.abs(stored.get(at)), Math.abs(second)));
        }
      }
    }
    return most;
  }

  private static FloatBuffer coordinates(InputFile input, Readout readout) throws IOException {
    int bytes = readout.samples() * readout.dimensions() * Float.BYTES;
    return input.read(readout.trajectoryAt(), bytes, "a trajectory").asFloatBuffer();
  }

  /** By what factor the coordinates miss the edge in a unit. */
  private double mismatch(Unit candidate) {
    double ratio = reach / Math.max(edge(candidate, 0), edge(candidate, 1));
    return ratio > 0 ? Math.max(ratio, 1 / ratio) : Double.POSITIVE_INFINITY;
  }

  /** Where the image's k-space ends. It is not a finite number if the header does not tell. */
  private double edge(Unit candidate, int axis) {
    double half = (double) matrix.size(axis) / 2;
    return switch (candidate) {
      case CYCLES_PER_FIELD_OF_VIEW -> half;
      case CYCLES_PER_ENCODED_FIELD_OF_VIEW -> {
        // Readout oversampling widens the field of view in every direction that a readout takes.
        int widened = axis == 2 ? 2 : 0;
        yield half * protocol.encodedField[widened] / protocol.field[widened];
      }
      case CYCLES_PER_VOXEL -> 0.5;
      case RADIANS_PER_VOXEL -> Math.PI;
      case CYCLES_PER_METRE -> 1000 * half / protocol.field[axis];
      case RADIANS_PER_METRE -> 2000 * Math.PI * half / protocol.field[axis];
    };
  }
}
