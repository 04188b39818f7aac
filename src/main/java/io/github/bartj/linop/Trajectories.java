package io.github.bartj.linop;

import io.github.bartj.array.Axis;
import io.github.bartj.array.ComplexArray;
import io.github.bartj.array.Shape;
import io.github.bartj.linop.Trajectory.Unit;

/**
 * The usual trajectories, in cycles per voxel, so that each fits any matrix. A spoke of twice as
 * many samples as the matrix is oversampled twice.
 */
public final class Trajectories {
  private static final double GOLDEN_RATIO = (1 + Math.sqrt(5)) / 2;

  private Trajectories() {}

  /** Returns spokes through the centre, spread evenly over half a turn. */
  public static Trajectory radial(int samples, int spokes) {
    return make(
        Shape.of(3, samples, spokes),
        (i, spoke) -> polar(radius(i, samples), Math.PI * spoke / spokes, 0));
  }

  /** Returns spokes 111.25° apart, counted on through the frames along {@link Axis#TIME}. */
  public static Trajectory goldenAngle(int samples, int spokesPerFrame, int frames) {
    return make(
        Shape.of(3, samples, spokesPerFrame).with(Axis.TIME, frames),
        (i, spoke) -> polar(radius(i, samples), Math.PI * spoke / GOLDEN_RATIO, 0));
  }

  /** Returns spokes through the centre whose ends cover a sphere evenly. */
  public static Trajectory radial3d(int samples, int spokes) {
    return make(
        Shape.of(3, samples, spokes),
        (i, spoke) -> {
          double height = 1 - (spoke + 0.5) / spokes;
          double r = radius(i, samples);
          return polar(
              r * Math.sqrt(1 - height * height), 2 * Math.PI * spoke / GOLDEN_RATIO, r * height);
        });
  }

  /** Returns Archimedean spirals from the centre out. Nyquist needs turns × interleaves ≥ n / 2. */
  public static Trajectory spiral(int samples, int interleaves, double turns) {
    return make(
        Shape.of(3, samples, interleaves),
        (i, arm) -> {
          double way = Math.sqrt((double) i / samples); // nearly constant speed
          return polar(way / 2, 2 * Math.PI * (turns * way + (double) arm / interleaves), 0);
        });
  }

  /**
   * Returns a planar trajectory repeated in each Cartesian partition along z, such as a stack of
   * stars. The partitions follow each other along {@link Axis#PHASE2}.
   */
  public static Trajectory stack(Trajectory plane, int partitions) {
    return plane.derive(() -> repeat(plane, partitions));
  }

  private static Trajectory repeat(Trajectory plane, int partitions) {
    ComplexArray flat = plane.coordinates();
    long readouts = flat.size(Axis.PHASE2);
    double spacing = 2 * plane.unit().edge(partitions) / partitions;
    try (ComplexArray all = flat.like(flat.shape().with(Axis.PHASE2, readouts * partitions))) {
      for (int z = 0; z < partitions; z++) {
        int offset = z - partitions / 2;
        ComplexArray partition = all.range(Axis.PHASE2, z * readouts, (z + 1) * readouts);
        partition.copyFrom(flat).slice(Axis.READ, 2).fill(offset * spacing, 0);
      }
      return Trajectory.of(all, plane.unit());
    }
  }

  private static double radius(int sample, int samples) {
    return (sample + 0.5) / samples - 0.5;
  }

  private static double[] polar(double radius, double angle, double z) {
    return new double[] {radius * Math.cos(angle), radius * Math.sin(angle), z};
  }

  private static Trajectory make(Shape shape, Path path) {
    int samples = (int) shape.size(Axis.PHASE1);
    double[] values = new double[Math.toIntExact(shape.elements())];
    for (int i = 0; i < values.length / 3; i++) {
      System.arraycopy(path.at(i % samples, i / samples), 0, values, 3 * i, 3);
    }
    try (ComplexArray coordinates = ComplexArray.ofReal(shape, values)) {
      return Trajectory.of(coordinates, Unit.CYCLES_PER_VOXEL);
    }
  }

  private interface Path {
    double[] at(int sample, int readout);
  }
}
