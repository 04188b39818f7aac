package io.github.bartj.raw.route;

import io.github.bartj.array.ArrayMath;
import io.github.bartj.array.Axis;
import io.github.bartj.array.ComplexArray;
import io.github.bartj.array.Shape;
import io.github.bartj.internal.memory.Ledger;
import io.github.bartj.internal.memory.Workspace;
import io.github.bartj.linop.Nufft;
import io.github.bartj.linop.Trajectory;
import io.github.bartj.mri.Pics;
import io.github.bartj.prior.Priors;
import io.github.bartj.raw.Scan.Part;
import io.github.bartj.raw.route.Journal.Span;
import io.github.bartj.raw.source.Region;
import io.github.bartj.raw.source.Source;
import java.io.IOException;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A slice or slab whose samples lie on a trajectory. */
final class NonCartesianSlice extends Slice {
  private static final int ITERATIONS = 30;

  /** Density compensation leaves conjugate gradients little to do, and more steps fit the noise. */
  private static final int INVERSE_ITERATIONS = 8;

  /** A trajectory that ends within this matrix is in cycles or radians per voxel. */
  private static final int TINY_MATRIX = 8;

  private static final int MAX_MATRIX = 8192;

  private @Nullable ComplexArray maps;

  /** One frame's samples, with their density compensation. */
  private record Frame(
      ComplexArray kspace, Trajectory trajectory, ComplexArray weights, Workspace owner)
      implements AutoCloseable {
    @Override
    public void close() {
      owner.close();
    }
  }

  NonCartesianSlice(Plan plan, Region region) {
    super(plan, region);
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
  boolean reconstruct(Region position, ComplexArray image, Span span) throws IOException {
    try (Frame frame = read(position)) {
      if (frame == null) {
        return false;
      }
      if (maps == null && !choices.direct(false)) {
        chooseCompression(frame.kspace());
      }
      fitted(position, 1, _ -> () -> solve(frame, image, span))
          .ifPresent(made -> maps = owned.own(made));
      return true;
    }
  }

  /** Returns the maps if it had to make them. */
  private Optional<ComplexArray> solve(Frame frame, ComplexArray image, Span span)
      throws IOException {
    if (choices.direct(false)) {
      journal.note(Stage.SOLVE, "gridding with density compensation" + describeCombination());
      try (ComplexArray coilImages = grid(frame);
          ComplexArray combined = combineCoils(coilImages)) {
        image.copyFrom(combined);
      }
      return Optional.empty();
    }
    boolean inverts = choices.direct(plan.coils() == 1);
    String route = inverts ? "inverse NUFFT" : describeSolver(ITERATIONS);
    journal.note(Stage.SOLVE, route + " (density-weighted)");
    Span solving = span.part(maps == null ? CALIBRATING : 0, 1);
    try (ComplexArray used =
            maps != null ? maps.share() : findMaps(frame, span.part(0, CALIBRATING));
        ComplexArray kspace = compress(frame.kspace());
        ComplexArray roots = ArrayMath.sqrt(frame.weights().copy(), frame.weights())) {
      Pics pics = solver(kspace, used, inverts ? INVERSE_ITERATIONS : ITERATIONS, solving);
      pics.trajectory(frame.trajectory()).pattern(roots);
      try (ComplexArray solved = (inverts ? pics.prior(Priors.l2(0)) : pics).run()) {
        image.copyFrom(solved);
      }
      return maps == null ? Optional.of(used.share()) : Optional.empty();
    }
  }

  /** Together the frames fill the centre of k-space even where each alone does not. */
  private ComplexArray findMaps(Frame current, Span span) throws IOException {
    ComplexArray known = knownMaps();
    if (known != null) {
      return known;
    }
    journal.note(Stage.CALIBRATE, "ESPIRiT on the gridded centre of k-space");
    try (ComplexArray sum = frameCount() == 1 ? grid(current) : gridAll(span);
        ComplexArray fewer = compress(sum)) {
      return espirit(Transforms.toKspace(fewer, Axis.spatial()), plan.matrix(), span);
    }
  }

  private ComplexArray gridAll(Span span) throws IOException {
    try (ComplexArray sum = ComplexArray.zeros(plan.matrix().with(Axis.COIL, plan.coils()))) {
      for (Region position : frames()) {
        span.reach(0);
        try (Frame frame = read(position);
            ComplexArray coilImages = frame == null ? null : grid(frame)) {
          if (coilImages != null) {
            ArrayMath.combine(sum, 1, sum, 1, coilImages);
          }
        }
      }
      return sum.share();
    }
  }

  private ComplexArray grid(Frame frame) {
    try (Nufft nufft = Nufft.of(frame.trajectory(), plan.matrix().with(Axis.COIL, plan.coils()));
        ComplexArray weighted = ArrayMath.multiply(frame.kspace(), frame.weights())) {
      return nufft.applyAdjoint(weighted);
    }
  }

  private @Nullable Frame read(Region position) throws IOException {
    try (Workspace owner = new Workspace()) {
      ComplexArray all = owner.own(plan.lines().read(Part.KSPACE, position));
      Coverage coverage = Coverage.of(all);
      if (coverage.isEmpty()) {
        return null;
      }
      // A frame with fewer readouts than the others ends in zeros, which have no position.
      long readouts = coverage.to(Axis.PHASE2);
      ComplexArray cycles = owner.own(coordinates(position)).range(Axis.PHASE2, 0, readouts);
      Trajectory trajectory =
          owner.own(Trajectory.of(cycles, Trajectory.Unit.CYCLES_PER_FIELD_OF_VIEW));
      ComplexArray kspace = owner.own(all.range(Axis.PHASE2, 0, readouts).contiguous());
      ComplexArray weights = owner.own(trajectory.densityWeights(plan.matrix()));
      ArrayMath.multiply(weights, weights, owner.own(Coverage.sampled(kspace, Axis.COIL)));
      return new Frame(kspace, trajectory, weights, owner.handOver());
    }
  }

  private ComplexArray coordinates(Region position) {
    Region first = position.range(Axis.AVERAGE, 0, 1);
    if (choices.trajectory == null) {
      return plan.source().inspect(() -> plan.source().coordinates(first).orElseThrow());
    }
    try (ComplexArray cycles = choices.trajectory.cycles(plan.matrix())) {
      Region own = first.in(cycles.shape(), plan.source().shape()).range(Axis.AVERAGE, 0, 1);
      return Ledger.onRealData(cycles, own.of(cycles)::copy);
    }
  }
}
