package io.github.bartj.raw.route;

import io.github.bartj.array.ArrayMath;
import io.github.bartj.array.Axis;
import io.github.bartj.array.Complex;
import io.github.bartj.array.ComplexArray;
import io.github.bartj.array.Shape;
import io.github.bartj.internal.memory.Ledger;
import io.github.bartj.internal.memory.Limit;
import io.github.bartj.internal.memory.Workspace;
import io.github.bartj.linop.Trajectory;
import io.github.bartj.mri.sampling.Magnitudes;
import io.github.bartj.raw.source.Part;
import io.github.bartj.raw.source.Region;
import io.github.bartj.raw.source.Source;
import java.io.IOException;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Reads a run's frames with their positions, and makes density weights once for each trajectory.
 */
final class TrajectoryReader implements Frame.Reader, AutoCloseable {
  /** A trajectory that ends within this matrix is in cycles or radians per voxel. */
  private static final int TINY_MATRIX = 8;

  private static final int MAX_MATRIX = 8192;

  /** Weights are kept for other slices and frames until they fill this part of the memory limit. */
  private static final int CACHE_SHARE = 16;

  private final Plan plan;
  private final Workspace owned = new Workspace();
  private final @Nullable ComplexArray given;
  private final Map<Fingerprint, ComplexArray> weights = new HashMap<>();
  private long cachedBytes;

  /** A slice's frames share the delays of its first, so that a series does not flicker. */
  private @Nullable Slice surveyed;

  private Optional<Delays> delays = Optional.empty();

  /** A trajectory's product with fixed random numbers, in which no two trajectories agree. */
  private record Fingerprint(Shape shape, double first, double second) {
    static Fingerprint of(ComplexArray cycles) {
      try (ComplexArray probe = ComplexArray.random(cycles.shape(), 1)) {
        Complex product = ArrayMath.dot(cycles, probe);
        return new Fingerprint(cycles.shape(), product.real(), product.imaginary());
      }
    }
  }

  TrajectoryReader(Plan plan) {
    this.plan = plan;
    Trajectory trajectory = plan.choices().trajectory;
    given = trajectory == null ? null : owned.own(trajectory.cycles(plan.matrix()));
  }

  /** Checks a given trajectory against k-space, and returns the matrix to reconstruct. */
  static Shape matrix(Source source, Choices choices) {
    Trajectory given = choices.trajectory;
    if (given == null) {
      return choices.matrix != null ? choices.matrix : source.encoding().matrix();
    }
    Shape samples = given.samples();
    samples
        .only(Axis.spatial())
        .require(source.shape().only(Axis.spatial()), "the trajectory, less its axis 0,");
    samples.without(Axis.AVERAGE).requireBroadcastsTo(source.shape(), "the trajectory", "k-space");
    if (choices.matrix != null) {
      return choices.matrix;
    }
    Shape reach = given.matrix();
    long side = Math.max(reach.size(Axis.READ), reach.size(Axis.PHASE1));
    if (side <= TINY_MATRIX || side > MAX_MATRIX) {
      throw new IllegalArgumentException(
          "in cycles per field of view the trajectory spans a matrix of "
              + reach
              + "; give its true unit, likely "
              + (side > MAX_MATRIX ? "one per metre" : side > 2 ? "radians" : "cycles per voxel")
              + ", and the matrix");
    }
    // Spokes miss the axes by a little, and delays carry them a little past a round size.
    for (Axis axis : reach.axes()) {
      long size =
          reach.size(axis) >= 0.9 * (double) side && axis != Axis.PHASE2 ? side : reach.size(axis);
      reach = reach.with(axis, size % 16 == 2 && size > 2 ? size - 2 : size);
    }
    return reach;
  }

  @Override
  public Optional<TrajectoryFrame> read(Slice slice, Region position) throws IOException {
    Source source = plan.source();
    try (Workspace owner = new Workspace()) {
      ComplexArray all = owner.own(plan.lines().read(Part.KSPACE, position));
      Coverage coverage = Coverage.of(all);
      if (coverage.isEmpty()) {
        return Optional.empty();
      }
      // A frame with fewer readouts than the others ends in zeros, which have no position.
      long readouts = coverage.to(Axis.PHASE2);
      Region first = position.range(Axis.AVERAGE, 0, 1);
      ComplexArray listed = coordinates(first, owner).range(Axis.PHASE2, 0, readouts);
      ComplexArray measured = all.range(Axis.PHASE2, 0, readouts);
      Optional<ComplexArray> supplied =
          source
              .densityWeights(first)
              .map(owner::own)
              .map(own -> own.range(Axis.PHASE2, 0, readouts));
      Optional<Stack> stack =
          source
              .inspect(() -> Stack.of(listed, plan.matrix()))
              .filter(found -> found.isWhole(measured));
      Shape grid = stack.map(Stack::grid).orElse(plan.matrix());
      ComplexArray planned =
          stack.map(found -> owner.own(source.inspect(() -> found.inPlane(listed)))).orElse(listed);
      ComplexArray kspace =
          owner.own(stack.map(found -> found.planes(measured)).orElseGet(measured::contiguous));
      all.close();
      ComplexArray cycles = owner.own(delayed(slice, kspace, planned, grid.only(Axis.spatial())));
      ComplexArray density =
          owner.own(
              supplied
                  .map(own -> stack.map(found -> found.central(own)).orElseGet(own::copy))
                  .orElseGet(() -> estimated(cycles, grid.only(Axis.spatial()))));
      ComplexArray roots = owner.own(Coverage.sampled(kspace, Axis.COIL, Axis.SLICE));
      ArrayMath.sqrt(roots, ArrayMath.multiply(roots, roots, density));
      ComplexArray outer = owner.own(outer(cycles));
      TrajectorySamples samples = new TrajectorySamples(kspace, cycles, roots, outer, grid);
      return Optional.of(new TrajectoryFrame(slice, position, this, samples, owner.handOver()));
    }
  }

  @Override
  public void close() {
    owned.close();
  }

  private ComplexArray delayed(
      Slice slice, ComplexArray kspace, ComplexArray cycles, Shape matrix) {
    if (!slice.equals(surveyed) && plan.choices().wants(Stage.DELAYS)) {
      surveyed = slice;
      delays = Delays.estimate(kspace, cycles, matrix);
      delays.ifPresent(found -> plan.journal().note(Stage.DELAYS, found.toString()));
    }
    return delays.map(found -> found.applyTo(cycles)).orElseGet(cycles::share);
  }

  private static ComplexArray outer(ComplexArray cycles) {
    double[] halfAxes = new double[3];
    Arrays.setAll(halfAxes, i -> Samples.OUTER * Magnitudes.largest(cycles.slice(Axis.READ, i)));
    halfAxes[2] = 2 * halfAxes[2] < Samples.OUTER * Samples.SHORT ? 0 : halfAxes[2];
    return TrajectorySamples.beyond(cycles, halfAxes);
  }

  private ComplexArray estimated(ComplexArray cycles, Shape matrix) {
    Shape frames = plan.source().shape().without(Axis.spatial()).without(Axis.COIL, Axis.AVERAGE);
    Fingerprint key = frames.elements() > 1 ? Fingerprint.of(cycles) : null;
    ComplexArray known = key == null ? null : weights.get(key);
    if (known != null) {
      return known.share();
    }
    try (var _ = Ledger.phase("density weights", TrajectoryReader.class);
        Trajectory trajectory = Trajectory.of(cycles, Trajectory.Unit.CYCLES_PER_FIELD_OF_VIEW)) {
      ComplexArray made = trajectory.densityWeights(matrix);
      if (key != null && cachedBytes < Limit.BYTES.get() / CACHE_SHARE) {
        cachedBytes += made.nbytes();
        weights.put(key, owned.own(made.share()));
      }
      return made;
    }
  }

  private ComplexArray coordinates(Region first, Workspace owner) {
    Source source = plan.source();
    return given == null
        ? owner.own(source.inspect(() -> source.coordinates(first).orElseThrow()))
        : first.in(given.shape(), source.shape()).range(Axis.AVERAGE, 0, 1).of(given);
  }
}
