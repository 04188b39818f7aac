package io.github.bartj.mri.sampling;

import io.github.bartj.array.ArrayMath;
import io.github.bartj.array.Axis;
import io.github.bartj.array.ComplexArray;
import io.github.bartj.array.Device;
import io.github.bartj.array.Shape;
import io.github.bartj.internal.memory.Ledger;
import io.github.bartj.internal.memory.MappedFile;
import io.github.bartj.linop.Trajectory;
import java.util.Arrays;

/** What k-space tells of its own sampling, by BART's rules. */
public final class Sampling {
  /** The most positions that are looked at in one go, so that k-space may be larger than memory. */
  private static final long PIECE = 1 << 17;

  private Sampling() {}

  /**
   * Returns 1 where any coil has a sample that is not 0, with size 1 along the axes along which
   * that does not change. Refuses k-space with no usable sample.
   */
  public static ComplexArray pattern(ComplexArray kspace) {
    double[] squares = {0};
    try (ComplexArray pattern = Ledger.onRealData(kspace, () -> patternOfPiece(kspace, squares))) {
      requireSignal(kspace, squares[0]);
      return pattern.share();
    }
  }

  private static ComplexArray patternOfPiece(ComplexArray kspace, double[] squares) {
    Shape positions = kspace.shape().without(Axis.COIL);
    if (positions.elements() <= PIECE || Ledger.skipsWork()) {
      try (ComplexArray energy = ArrayMath.rss(kspace, Axis.COIL)) {
        squares[0] += ArrayMath.realDot(energy, energy);
        MappedFile.forget(kspace);
        return Ledger.skipsWork()
            ? energy.share()
            : ArrayMath.withoutRepeats(ArrayMath.nonZero(energy, energy)).copy();
      }
    }
    Axis last = Axis.of(positions.rank() - 1);
    long size = positions.size(last);
    try (ComplexArray lower = patternOfPiece(kspace.range(last, 0, size / 2), squares);
        ComplexArray upper = patternOfPiece(kspace.range(last, size / 2, size), squares)) {
      if (lower.size(last) == 1 && lower.shape().equals(upper.shape()) && areEqual(lower, upper)) {
        return lower.share();
      }
      ComplexArray both =
          lower.like(lower.shape().without(last).broadcast(upper.shape().with(last, size)));
      both.range(last, 0, size / 2).copyFrom(lower);
      both.range(last, size / 2, size).copyFrom(upper);
      return both;
    }
  }

  private static boolean areEqual(ComplexArray first, ComplexArray second) {
    try (ComplexArray difference = ArrayMath.subtract(first, second)) {
      return ArrayMath.norm(difference) == 0;
    }
  }

  /** Refuses k-space whose samples are not the trajectory's. */
  public static void requireAlong(Trajectory trajectory, ComplexArray kspace) {
    Shape samples = trajectory.samples();
    samples
        .only(Axis.spatial())
        .require(kspace.shape().only(Axis.spatial()), "the trajectory's samples");
    samples.requireBroadcastsTo(kspace.shape(), "the trajectory", "k-space");
  }

  /** Refuses k-space that is all zero or not finite. */
  public static void requireSignal(ComplexArray kspace) {
    requireSignal(kspace, ArrayMath.norm(kspace));
  }

  private static void requireSignal(ComplexArray kspace, double norm) {
    if (!Double.isFinite(norm)) {
      ArrayMath.requireFinite(kspace, "a sample of k-space");
    }
    if (norm == 0) {
      throw new IllegalArgumentException("k-space (" + kspace.shape() + ") is all zero");
    }
  }

  /**
   * Returns a view of the largest fully sampled box of at most these sizes, in the first frame. It
   * is central along the phase encodings, and lies where the readout has most energy.
   */
  public static ComplexArray calibrationRegion(ComplexArray kspace, Shape most) {
    return Ledger.onRealData(kspace, () -> findRegion(kspace, most));
  }

  private static ComplexArray findRegion(ComplexArray kspace, Shape most) {
    ComplexArray middle = kspace;
    for (Axis axis : kspace.shape().without(Axis.READ, Axis.COIL).axes()) {
      middle =
          axis.index() < 3
              ? middle(middle, axis, Math.min(most.size(axis), middle.size(axis)))
              : middle.slice(axis, 0);
    }
    long[] sizes;
    try (ComplexArray energy = ArrayMath.rss(middle, Axis.COIL);
        ComplexArray onHost = energy.to(Device.cpu())) {
      sizes = grow(ArrayMath.nonZero(onHost, onHost), most);
    }
    ComplexArray lines = middle(middle(middle, Axis.PHASE1, sizes[1]), Axis.PHASE2, sizes[2]);
    long start = strongestWindow(lines, (int) sizes[0]);
    return lines.range(Axis.READ, start, start + sizes[0]);
  }

  /** Widens the box by one along each axis in turn, until each has met a gap or its limit. */
  private static long[] grow(ComplexArray pattern, Shape most) {
    long[] sizes = {1, 1, 1};
    long[] limits = new long[sizes.length];
    Arrays.setAll(limits, axis -> Math.min(most.size(axis), pattern.shape().size(axis)));
    while (!Arrays.equals(sizes, limits)) {
      for (int axis = 0; axis < sizes.length; axis++) {
        if (sizes[axis] < limits[axis]) {
          sizes[axis]++;
          if (!isFull(pattern, sizes)) {
            limits[axis] = --sizes[axis];
          }
        }
      }
    }
    return sizes;
  }

  private static boolean isFull(ComplexArray pattern, long[] sizes) {
    ComplexArray box = pattern;
    for (Axis axis : Axis.spatial()) {
      box = middle(box, axis, sizes[axis.index()]);
    }
    return Ledger.skipsWork() || ArrayMath.realDot(box, box) == (double) box.shape().elements();
  }

  private static long strongestWindow(ComplexArray lines, int length) {
    try (ComplexArray profile = ArrayMath.rss(lines, Axis.PHASE1, Axis.PHASE2, Axis.COIL)) {
      float[] norms = profile.magnitudes();
      int best = 0;
      float strongest = 0;
      for (int start = 0; start + length <= norms.length; start++) {
        double energy = 0;
        for (int i = start; i < start + length; i++) {
          energy += (double) norms[i] * norms[i];
        }
        if ((float) Math.sqrt(energy) > strongest) {
          strongest = (float) Math.sqrt(energy);
          best = start;
        }
      }
      return best;
    }
  }

  private static ComplexArray middle(ComplexArray array, Axis axis, long size) {
    long from = (array.size(axis) - size) / 2;
    return array.range(axis, from, from + size);
  }
}
