package io.github.bartj.mri;

import io.github.bartj.array.ArrayMath;
import io.github.bartj.array.Axis;
import io.github.bartj.array.ComplexArray;
import io.github.bartj.array.Device;
import io.github.bartj.array.Shape;
import io.github.bartj.internal.memory.Ledger;
import io.github.bartj.internal.memory.Rounds;
import io.github.bartj.internal.parallel.Cancellation;
import io.github.bartj.internal.parallel.Pool;
import io.github.bartj.mri.Neighbours.Run;
import io.github.bartj.mri.sampling.Sampling;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Fills the gaps of regularly undersampled Cartesian k-space by GRAPPA (Griswold et al., 2002). The
 * measured samples stay as they are.
 *
 * {@snippet :
 * try (ComplexArray filled = Grappa.of(kspace).calibration(lines).run()) {
 *   // An inverse FFT gives the coils' images.
 * }
 * }
 *
 * <p>One or two axes may be undersampled, each up to 8 times and 16 times in all, also with the
 * shifts of CAIPIRINHA. Each position along the axes after the coils is filled on its own.
 * Interrupting the thread cancels the run.
 */
public final class Grappa {
  /** The most measured samples in one kernel, over all coils. */
  public static final int MAX_KERNEL_ELEMENTS = 8192;

  /** Further from the centre of k-space, samples add more noise than knowledge. */
  private static final Shape PLANE_REGION = Shape.of(96, 96, 96);

  private static final Shape VOLUME_REGION = Shape.of(32, 32, 32);

  /** Below this, single precision cannot tell a Gram matrix from a singular one. */
  private static final double LEAST_REGULARISATION = 1e-5;

  private static final int LONGEST_KERNEL = 33;

  private final ComplexArray kspace;
  private ComplexArray calibration;
  private @Nullable Shape kernel;
  private double regularisation = 2e-3;

  private Grappa(ComplexArray kspace) {
    this.kspace = kspace;
    this.calibration = kspace;
  }

  /** Begins with k-space that has zeros where it was not sampled, and coils along axis 3. */
  public static Grappa of(ComplexArray kspace) {
    if (kspace.shape().only(Axis.spatial()).elements() > Integer.MAX_VALUE) {
      throw new IllegalArgumentException(kspace.shape() + " has 2^31 or more samples in one coil");
    }
    return new Grappa(kspace);
  }

  /**
   * Calibrates on the fully sampled centre of other samples, with the same coils and spacing, and
   * not on that of k-space itself. They may have size 1 along the axes after the coils.
   */
  public Grappa calibration(ComplexArray lines) {
    Shape frames = kspace.shape().without(Axis.spatial());
    Shape own = lines.shape().without(Axis.spatial());
    own.only(Axis.COIL).require(frames.only(Axis.COIL), "the calibration's coils");
    own.requireBroadcastsTo(frames, "the calibration's frames", "k-space's");
    calibration = lines;
    return this;
  }

  /**
   * Sets the odd sizes of the window around a gap, whose measured samples predict it. By default it
   * is 5, or reaches the nearest samples on both sides; along a volume's full axes it is 3.
   */
  public Grappa kernel(Shape sizes) {
    for (Axis axis : sizes.axes()) {
      if (axis.index() > 2 || sizes.size(axis) % 2 == 0 || sizes.size(axis) > LONGEST_KERNEL) {
        throw new IllegalArgumentException(
            "a kernel has up to three odd sizes of at most "
                + LONGEST_KERNEL
                + ", unlike "
                + sizes);
      }
    }
    kernel = sizes;
    return this;
  }

  /**
   * Sets Tikhonov's weight, relative to the mean eigenvalue of the calibration's normal equations.
   * The default is 0.002; more gives less noise and more aliasing.
   */
  public Grappa regularisation(double share) {
    if (!(share >= LEAST_REGULARISATION && share <= 1)) {
      throw new IllegalArgumentException(
          "the regularisation must be from " + LEAST_REGULARISATION + " to 1, but is " + share);
    }
    regularisation = share;
    return this;
  }

  /**
   * Returns the filled k-space. What partial Fourier left out stays 0.
   *
   * @throws IllegalArgumentException if the sampling is not regular, or too little is fully sampled
   */
  public ComplexArray run() {
    Shape frames = kspace.shape().without(Axis.spatial()).without(Axis.COIL);
    try (var _ = Ledger.phase("GRAPPA", Grappa.class);
        ComplexArray onHost = kspace.to(Device.cpu());
        ComplexArray filled = onHost.copy();
        ComplexArray lines = calibration.to(Device.cpu())) {
      Pool.alone(() -> Sampling.requireSignal(filled));
      for (long frame : Rounds.of(frames.elements())) {
        long[] at = frames.indices(frame);
        Pool.alone(() -> fill(frameOf(filled, at), frameOf(lines, at)));
      }
      return filled.to(kspace.device());
    }
  }

  private static ComplexArray frameOf(ComplexArray array, long[] at) {
    ComplexArray frame = array;
    for (Axis axis : array.shape().without(Axis.spatial()).without(Axis.COIL).axes()) {
      frame = frame.slice(axis, at[axis.index()]);
    }
    return frame;
  }

  private void fill(ComplexArray frame, ComplexArray lines) {
    if (ArrayMath.norm(frame) == 0) {
      return;
    }
    SamplingLattice lattice = latticeOf(frame);
    if (lattice.factor() == 1) {
      return;
    }
    int coils = (int) frame.size(Axis.COIL);
    if (coils == 1) {
      throw new IllegalArgumentException(
          "GRAPPA needs several coils along axis 3, but k-space is " + kspace.shape());
    }
    List<List<Run>> gaps = gaps(lattice, frame.shape());
    ComplexArray centre =
        Sampling.calibrationRegion(lines, isVolume() ? VOLUME_REGION : PLANE_REGION);
    ArrayMath.requireFinite(centre, "a sample of the calibration");
    double norm = ArrayMath.norm(centre);
    try (ComplexArray block = ArrayMath.scale(centre, norm > 0 ? 1 / norm : 0)) {
      for (int kind = 0; kind < lattice.factor(); kind++) {
        if (!gaps.get(kind).isEmpty() && !lattice.isMeasured(kind, new int[3])) {
          Cancellation.check("GRAPPA");
          try (GrappaKernel weights = new GrappaKernel(offsets(lattice, kind), coils)) {
            weights.calibrate(block, regularisation);
            weights.fill(frame, gaps.get(kind));
          }
        }
      }
    }
  }

  private static SamplingLattice latticeOf(ComplexArray frame) {
    try (ComplexArray pattern = Sampling.pattern(frame)) {
      SamplingLattice lattice = new SamplingLattice(pattern.shape(), pattern.magnitudes());
      if (!lattice.find()) {
        throw new IllegalArgumentException(
            "GRAPPA needs regular undersampling of one or two axes, by up to "
                + SamplingLattice.MOST_PER_AXIS
                + " each and "
                + SamplingLattice.MOST_UNDERSAMPLING
                + " in all, which k-space ("
                + frame.shape()
                + ") does not have");
      }
      return lattice;
    }
  }

  /** The gaps of each class of positions. */
  private static List<List<Run>> gaps(SamplingLattice lattice, Shape shape) {
    List<List<Run>> gaps = new ArrayList<>();
    for (int kind = 0; kind < lattice.factor(); kind++) {
      gaps.add(new ArrayList<>());
    }
    int step = lattice.step(0);
    int length = (int) shape.size(0);
    for (int z = 0; z < shape.size(2); z++) {
      for (int y = 0; y < shape.size(1); y++) {
        for (int start = 0; start < step; start++) {
          int[] at = {start, y, z};
          List<Run> runs = gaps.get(lattice.classOf(at));
          while (at[0] < length) {
            int first = at[0];
            int count = 0;
            for (; at[0] < length && count < GrappaKernel.BLOCK && lattice.isGap(at); count++) {
              at[0] += step;
            }
            if (count > 0) {
              runs.add(new Run(first, y, z, count, step));
            } else {
              at[0] += step;
            }
          }
        }
      }
    }
    return gaps;
  }

  private List<int[]> offsets(SamplingLattice lattice, int kind) {
    int[] reach = new int[3];
    for (int axis = 0; axis < 3; axis++) {
      int usual = isVolume() && !lattice.variesAlong(axis) ? 1 : 2;
      int wanted =
          kernel == null ? Math.max(usual, lattice.step(axis) - 1) : (int) kernel.size(axis) / 2;
      reach[axis] = (int) Math.min(wanted, (kspace.shape().size(axis) - 1) / 2);
    }
    List<int[]> offsets = new ArrayList<>();
    for (int z = -reach[2]; z <= reach[2]; z++) {
      for (int y = -reach[1]; y <= reach[1]; y++) {
        for (int x = -reach[0]; x <= reach[0]; x++) {
          int[] offset = {x, y, z};
          if (lattice.isMeasured(kind, offset)) {
            offsets.add(offset);
          }
        }
      }
    }
    return offsets;
  }

  private boolean isVolume() {
    return kspace.shape().only(Axis.spatial()).axes().length == 3;
  }
}
