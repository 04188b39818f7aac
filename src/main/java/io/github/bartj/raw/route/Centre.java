package io.github.bartj.raw.route;

import io.github.bartj.array.ArrayMath;
import io.github.bartj.array.Axis;
import io.github.bartj.array.ComplexArray;
import io.github.bartj.array.Device;
import io.github.bartj.array.Shape;
import io.github.bartj.internal.memory.Workspace;
import io.github.bartj.raw.source.Region;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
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

  /** Together, frames whose trajectories differ fill the centre even where each alone does not. */
  static Centre pooled(TrajectoryFrame first) throws IOException {
    Slice slice = first.slice();
    try (Workspace parts = new Workspace()) {
      TrajectorySamples own = parts.own(of(first)).samples();
      List<TrajectorySamples> pool = new ArrayList<>(List.of(own));
      long wanted = ENOUGH * own.grid().only(Axis.spatial()).elements();
      long frames =
          Math.min(slice.frameCount(), Math.ceilDiv(wanted, own.roots().shape().elements()));
      // The last frames have recovered most from an inversion, and are nearest a steady state.
      for (long i = 1; i < frames; i++) {
        slice.journal.all().reach(0);
        Region position = slice.frame(slice.frameCount() - i);
        try (TrajectoryFrame frame = first.reader().read(slice, position).orElse(null)) {
          TrajectorySamples other = frame == null ? null : parts.own(of(frame)).samples();
          if (other != null && other.grid().equals(own.grid()) && differs(own, other)) {
            pool.add(other);
          }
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

  /** Returns Cartesian central lines for the matrix's field of view, or for the wider one. */
  ComplexArray lines(boolean wide) {
    Shape field = wide ? samples.widened() : samples.grid();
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
