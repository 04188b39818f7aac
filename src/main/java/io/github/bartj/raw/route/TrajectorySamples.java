package io.github.bartj.raw.route;

import io.github.bartj.array.ArrayMath;
import io.github.bartj.array.Axis;
import io.github.bartj.array.ComplexArray;
import io.github.bartj.array.Device;
import io.github.bartj.array.Shape;
import io.github.bartj.linop.LinearOperator;
import io.github.bartj.linop.NonCartesianSense;
import io.github.bartj.linop.Trajectory;
import io.github.bartj.mri.Nlinv;
import io.github.bartj.mri.Pics;
import io.github.bartj.prior.Priors;
import io.github.bartj.raw.route.Journal.Span;
import java.util.Arrays;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.stream.DoubleStream;

/**
 * Samples on a trajectory. It owns none of its arrays.
 *
 * @param cycles the positions, in cycles per field of view of the grid
 * @param grid the matrix, with a stack's planes along {@link Axis#SLICE}
 */
record TrajectorySamples(
    ComplexArray kspace, ComplexArray cycles, ComplexArray roots, ComplexArray outer, Shape grid)
    implements Samples {
  /** Steps of conjugate gradients that fit the densely sampled centre. */
  static final int CENTRE_STEPS = 10;

  /** The centre of an object inside the field of view leaves less than this unexplained. */
  private static final double INSIDE = 0.02;

  TrajectorySamples with(ComplexArray other) {
    return new TrajectorySamples(other, cycles, roots, outer, grid);
  }

  /** The grid for so many times the field of view, in every direction that the readouts take. */
  Shape widened(double factor) {
    long longest = Math.max(grid.size(Axis.READ), grid.size(Axis.PHASE1));
    Shape wide = grid;
    for (Axis axis : grid.only(Axis.spatial()).axes()) {
      boolean slab = axis == Axis.PHASE2 && grid.size(axis) < longest;
      wide = slab ? wide : wide.with(axis, Math.round(factor * (double) grid.size(axis)));
    }
    return wide;
  }

  /** The least multiple of the field of view on which the coils' images explain the samples. */
  double widening() {
    double narrow = unexplained(grid);
    double wide = narrow > INSIDE ? unexplained(widened(2)) : narrow;
    if (wide >= narrow / 2) {
      return 1;
    }
    return DoubleStream.of(1.25, 1.5)
        .filter(factor -> unexplained(widened(factor)) <= Math.max(INSIDE / 2, 1.2 * wide))
        .findFirst()
        .orElse(2);
  }

  /** Returns each coil's least-squares image on a grid whose voxels are those of the matrix. */
  ComplexArray coilImages(Shape field, int steps, Device device) {
    try (ComplexArray unit = ComplexArray.ones(field.only(Axis.spatial()));
        ComplexArray images = byCoil().invert(unit, steps, device)) {
      return images.transpose(Axis.COIL, Axis.BATCH).contiguous();
    }
  }

  /** Returns the least-squares image for these maps, as far as so many steps find it. */
  ComplexArray invert(ComplexArray maps, int steps, Device device) {
    return solve(maps, pics -> pics.device(device).prior(Priors.l2(0)).iterations(steps));
  }

  Optional<ComplexArray> nlinv(CoilMaps maps, Shape field, Span span) {
    try (Trajectory trajectory = trajectory(field)) {
      return maps.nlinv(Nlinv.of(kspace).trajectory(trajectory, field), span);
    }
  }

  @Override
  public double noise() {
    return Energy.outerPower(this);
  }

  @Override
  public LinearOperator encoding(ComplexArray maps, Shape image) {
    try (Trajectory trajectory = trajectory(maps.shape())) {
      return NonCartesianSense.of(maps, trajectory).image(image).weights(roots).build();
    }
  }

  @Override
  public ComplexArray solve(ComplexArray maps, UnaryOperator<Pics> settings) {
    try (Trajectory trajectory = trajectory(maps.shape())) {
      return settings.apply(Pics.of(kspace, maps).trajectory(trajectory).pattern(roots)).run();
    }
  }

  private TrajectorySamples byCoil() {
    return with(kspace.transpose(Axis.COIL, Axis.BATCH));
  }

  private double unexplained(Shape field) {
    try (ComplexArray unit = ComplexArray.ones(field.only(Axis.spatial()));
        ComplexArray images = byCoil().invert(unit, CENTRE_STEPS, Device.cpu())) {
      return Residual.plain(byCoil(), unit, images).misfit();
    }
  }

  private Trajectory trajectory(Shape field) {
    if (field.only(Axis.spatial()).equals(grid.only(Axis.spatial()))) {
      return Trajectory.of(cycles, Trajectory.Unit.CYCLES_PER_FIELD_OF_VIEW);
    }
    double[] widening = new double[3];
    Arrays.setAll(widening, axis -> (double) field.size(axis) / (double) grid.size(axis));
    try (ComplexArray factors = ComplexArray.ofReal(Shape.of(3), widening);
        ComplexArray wider = ArrayMath.multiply(cycles, factors)) {
      return Trajectory.of(wider, Trajectory.Unit.CYCLES_PER_FIELD_OF_VIEW);
    }
  }

  /** Returns 1 for each position outside the ellipsoid with these half-axes, of which 0 is none. */
  static ComplexArray beyond(ComplexArray cycles, double... halfAxes) {
    double[] inverses = Arrays.stream(halfAxes).map(half -> half > 0 ? 1 / half : 0).toArray();
    try (ComplexArray factors = ComplexArray.ofReal(Shape.of(3), inverses);
        ComplexArray scaled = ArrayMath.multiply(cycles, factors)) {
      ComplexArray radius = ArrayMath.rss(scaled, Axis.READ);
      return ArrayMath.nonZero(radius, ArrayMath.softThreshold(radius, radius, 1));
    }
  }
}
