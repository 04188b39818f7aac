package io.github.bartj.raw.route;

import io.github.bartj.array.ArrayMath;
import io.github.bartj.array.Axis;
import io.github.bartj.array.ComplexArray;
import io.github.bartj.array.Device;
import io.github.bartj.array.Shape;
import io.github.bartj.internal.memory.Raw;
import io.github.bartj.internal.memory.View;
import io.github.bartj.internal.memory.Workspace;
import io.github.bartj.internal.parallel.Pool;
import io.github.bartj.linop.Trajectory;
import io.github.bartj.mri.Nlinv;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.UnaryOperator;

/**
 * The samples of a trajectory that lie near the centre of k-space, as a small problem of their own.
 * Fitting them gives calibration lines without the haze of gridding.
 */
record Centre(TrajectorySamples samples, Workspace owner) implements AutoCloseable {
  /** The small grid, whose inscribed circle holds the calibration region. */
  private static final int SIZE = 32;

  /** Frames are pooled until there are this many samples for each voxel of the small grid. */
  private static final int ENOUGH = 12;

  /** The share of the grid's cells that hold a sample when readouts lie about a cell apart. */
  private static final double FILLED = 0.85;

  /** In cycles per field of view, the reach of the samples that stand for the origin. */
  private static final double ORIGIN = 0.51;

  private static final double ALIKE = 0.15;

  static Centre of(TrajectoryFrame frame) {
    TrajectorySamples all = frame.samples();
    Shape grid = all.grid();
    double[] halfAxes = new double[3];
    for (Axis axis : grid.only(Axis.spatial()).axes()) {
      boolean slab = axis == Axis.PHASE2 && grid.size(axis) <= SIZE;
      grid = grid.with(axis, Math.min(SIZE, grid.size(axis)));
      halfAxes[axis.index()] = slab ? 0 : (double) grid.size(axis) / 2;
    }
    try (Workspace owner = new Workspace()) {
      ComplexArray inside =
          owner.own(frame.slice().plan.source().inspect(() -> inside(all.cycles(), halfAxes)));
      Coverage stretch = frame.slice().plan.source().inspect(() -> Coverage.of(inside));
      UnaryOperator<ComplexArray> cut =
          array -> stretch.isEmpty() ? array : stretch.box(array, Axis.PHASE1);
      // Samples that are left in the stretch but lie outside move to the origin, with no weight.
      ComplexArray cycles =
          owner.own(ArrayMath.multiply(cut.apply(all.cycles()), cut.apply(inside)));
      ComplexArray roots = owner.own(ArrayMath.multiply(cut.apply(all.roots()), cut.apply(inside)));
      ComplexArray kspace = owner.own(frame.slice().compress(cut.apply(all.kspace())));
      double[] rim = Arrays.stream(halfAxes).map(half -> Samples.OUTER * half).toArray();
      ComplexArray outer = owner.own(TrajectorySamples.beyond(cycles, rim));
      return new Centre(
          new TrajectorySamples(kspace, cycles, roots, outer, grid), owner.handOver());
    }
  }

  /**
   * Together, frames whose trajectories differ fill the centre even where each alone does not. Only
   * those of one contrast and phase are pooled, since others would leave a ghost.
   */
  static Centre pooled(TrajectoryFrame first) throws IOException {
    long count = first.slice().frameCount();
    try (Workspace parts = new Workspace()) {
      TrajectorySamples own = parts.own(of(first)).samples();
      // The first frame may be nulled by an inversion, from which the last has recovered most.
      TrajectorySamples last = count == 1 ? own : ofFrame(first, count - 1, parts).orElse(own);
      boolean backwards = Energy.ofData(last).total() > Energy.ofData(own).total();
      own = backwards ? last : own;
      List<TrajectorySamples> pool = new ArrayList<>(List.of(own));
      long wanted = ENOUGH * own.grid().only(Axis.spatial()).elements();
      long frames = Math.min(count, Math.ceilDiv(wanted, own.roots().shape().elements()));
      for (long i = 1; i < frames; i++) {
        TrajectorySamples other = ofFrame(first, backwards ? count - 1 - i : i, parts).orElse(own);
        if (differs(own, other) && isAlike(own, other)) {
          pool.add(other);
        }
      }
      try (Workspace owner = new Workspace()) {
        TrajectorySamples all =
            new TrajectorySamples(
                owner.own(joined(pool, TrajectorySamples::kspace)),
                owner.own(joined(pool, TrajectorySamples::cycles)),
                owner.own(joined(pool, TrajectorySamples::roots)),
                owner.own(joined(pool, TrajectorySamples::outer)),
                own.grid());
        return new Centre(all, owner.handOver());
      }
    }
  }

  /**
   * Whether the samples leave no gaps in the least region that calibration needs, for so many times
   * the field of view.
   */
  boolean isFilled(double widening) {
    int reach = CalibrationLines.LEAST_CENTRE / 2;
    int depth = (int) Math.min(reach, (samples.grid().size(Axis.PHASE2) - 1) / 2);
    long first = View.of(samples.cycles()).address();
    double[] share = {1};
    Pool.alone(
        () -> {
          Set<List<Integer>> hit = new HashSet<>();
          for (long at = first; at < first + samples.cycles().nbytes(); at += 3 * View.ELEMENT) {
            int x = Math.round((float) widening * Raw.getFloat(at));
            int y = Math.round((float) widening * Raw.getFloat(at + View.ELEMENT));
            int z = Math.round(Raw.getFloat(at + 2 * View.ELEMENT));
            if (Math.abs(x) < reach && Math.abs(y) < reach && Math.abs(z) <= depth) {
              hit.add(List.of(x, y, z));
            }
          }
          share[0] = hit.size() / Math.pow(2 * reach - 1, 2) / (2 * depth + 1);
        });
    return share[0] >= FILLED;
  }

  /** Returns Cartesian central lines for the matrix's field of view, with NLINV's in the gaps. */
  ComplexArray completedLines() {
    return CalibrationLines.completed(
        samples.grid().with(Axis.COIL, samples.kspace().size(Axis.COIL)),
        grid -> {
          try (Trajectory trajectory =
                  Trajectory.of(samples.cycles(), Trajectory.Unit.CYCLES_PER_FIELD_OF_VIEW);
              ComplexArray weighed = Coverage.sampled(samples.roots(), Axis.COIL);
              ComplexArray inside = ArrayMath.multiply(samples.kspace(), weighed)) {
            return CalibrationLines.factors(Nlinv.of(inside).trajectory(trajectory, grid));
          }
        });
  }

  /** Returns Cartesian central lines for so many times the matrix's field of view. */
  ComplexArray lines(double widening) {
    Shape field = samples.widened(widening);
    return Transforms.toKspace(
        samples.coilImages(field, TrajectorySamples.CENTRE_STEPS, Device.cpu()), Axis.spatial());
  }

  @Override
  public void close() {
    owner.close();
  }

  private static ComplexArray inside(ComplexArray cycles, double[] halfAxes) {
    ComplexArray outside = TrajectorySamples.beyond(cycles, halfAxes);
    try (ComplexArray one = ComplexArray.ones(Shape.of())) {
      return ArrayMath.combine(outside, -1, outside, 1, one);
    }
  }

  /** The centre of another frame of the slice, if that has samples for the same grid. */
  private static Optional<TrajectorySamples> ofFrame(
      TrajectoryFrame known, long number, Workspace owner) throws IOException {
    Slice slice = known.slice();
    slice.journal.all().reach(0);
    try (TrajectoryFrame frame = known.reader().read(slice, slice.frame(number)).orElse(null)) {
      return frame == null || !frame.samples().grid().equals(known.samples().grid())
          ? Optional.empty()
          : Optional.of(owner.own(of(frame)).samples());
    }
  }

  /** Every frame passes through the origin, where only contrast and phase tell them apart. */
  private static boolean isAlike(TrajectorySamples first, TrajectorySamples second) {
    try (ComplexArray one = atOrigin(first);
        ComplexArray other = atOrigin(second);
        ComplexArray change = ArrayMath.subtract(one, other)) {
      return ArrayMath.norm(change) <= ALIKE * ArrayMath.norm(one);
    }
  }

  private static ComplexArray atOrigin(TrajectorySamples samples) {
    try (ComplexArray near = inside(samples.cycles(), new double[] {ORIGIN, ORIGIN, ORIGIN});
        ComplexArray measured = Coverage.sampled(samples.roots(), Axis.COIL);
        ComplexArray count =
            ArrayMath.sum(ArrayMath.multiply(near, near, measured), Axis.spatial());
        ComplexArray sum =
            ComplexArray.allocate(samples.kspace().shape().without(Axis.spatial()))) {
      return ArrayMath.divide(ArrayMath.multiply(sum, samples.kspace(), near), count);
    }
  }

  private static boolean differs(TrajectorySamples first, TrajectorySamples second) {
    return !first.cycles().shape().equals(second.cycles().shape())
        || ArrayMath.nrmse(first.cycles(), second.cycles()) > 0;
  }

  /** Returns the readouts of all in turn, the shorter ones padded with zeros. */
  private static ComplexArray joined(
      List<TrajectorySamples> pool, Function<TrajectorySamples, ComplexArray> part) {
    List<ComplexArray> arrays = pool.stream().map(part).toList();
    long longest = arrays.stream().mapToLong(one -> one.size(Axis.PHASE1)).max().orElseThrow();
    long readouts = arrays.stream().mapToLong(one -> one.size(Axis.PHASE2)).sum();
    Shape shape = arrays.getFirst().shape().with(Axis.PHASE1, longest).with(Axis.PHASE2, readouts);
    ComplexArray all = ComplexArray.zeros(shape);
    long first = 0;
    for (ComplexArray one : arrays) {
      long end = first + one.size(Axis.PHASE2);
      all.range(Axis.PHASE1, 0, one.size(Axis.PHASE1)).range(Axis.PHASE2, first, end).copyFrom(one);
      first = end;
    }
    return all;
  }
}
