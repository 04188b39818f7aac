package io.github.bartj.linop;

import io.github.bartj.array.ArrayMath;
import io.github.bartj.array.Axis;
import io.github.bartj.array.Complex;
import io.github.bartj.array.ComplexArray;
import io.github.bartj.array.Shape;
import io.github.bartj.fft.Fft;
import io.github.bartj.fft.NufftPolicy;
import io.github.bartj.internal.kernel.GridSizes;
import io.github.bartj.internal.kernel.Gridding;
import io.github.bartj.internal.kernel.NufftEngine.Problem;
import io.github.bartj.internal.memory.Raw;
import io.github.bartj.internal.memory.View;
import io.github.bartj.internal.memory.Workspace;
import io.github.bartj.internal.parallel.Pool;
import java.util.ArrayList;
import java.util.List;

/**
 * The transfer function of a non-uniform transform's normal map, which is a convolution.
 *
 * <p>The point-spread function is twice as large as the image along each axis that is sampled off
 * the grid. Its image-sized parts are adjoint transforms of phase ramps, done as one batch of
 * channels, and by symmetry only half of them are needed.
 */
final class ToeplitzSpectrum {
  /** An error in this function is one in the system itself, and can make it indefinite. */
  private static final double EXTRA_ACCURACY = 20;

  private static final int CHUNK = 4096;

  private final Trajectory trajectory;
  private final Shape space;
  private final List<Axis> padded = new ArrayList<>();
  private final Shape grid;

  ToeplitzSpectrum(Trajectory trajectory, Shape image) {
    this.trajectory = trajectory;
    space = image.only(Axis.spatial());
    Shape sizes = space;
    try (ComplexArray cycles = trajectory.cycles(space)) {
      for (Axis axis : space.axes()) {
        if (!Problem.areWhole(
            View.of(cycles).address(), trajectory.samples().elements(), axis.index())) {
          padded.add(axis);
          sizes = sizes.with(axis, GridSizes.smooth(2 * space.size(axis) - 1));
        }
      }
    }
    grid = sizes;
  }

  static NufftPolicy finer(NufftPolicy policy) {
    return policy.kernelWidth() > 0
        ? policy
        : policy.withTolerance(policy.tolerance() / EXTRA_ACCURACY);
  }

  /** The spatial sizes of the spectrum. */
  Shape grid() {
    return grid;
  }

  /**
   * The spectrum for factors on the samples, which are summed over echoes that the frames lack.
   * {@code frames} has the axes along which the images have convolutions of their own.
   */
  ComplexArray compute(ComplexArray factors, Shape frames, Coupling coupling, NufftPolicy policy) {
    if (coupling != Coupling.NONE) {
      return matrices(factors, frames.without(Axis.COEFFICIENT), coupling, policy);
    }
    try (Workspace owner = new Workspace()) {
      Batch batch = new Batch(frames, factors, policy, owner);
      ArrayMath.multiplyConjugate(batch.gains, factors, factors);
      return batch.spectra().share();
    }
  }

  /** The real or the imaginary part of an entry of the matrices, which has a real spectrum. */
  private record Share(int entry, Complex unit) {}

  private ComplexArray matrices(
      ComplexArray factors, Shape frames, Coupling coupling, NufftPolicy policy) {
    Shape all = BasisMatrices.triangle(grid.broadcast(frames), factors);
    List<Share> shares = new ArrayList<>();
    for (int entry = 0; entry < all.size(Axis.COEFFICIENT); entry++) {
      shares.add(new Share(entry, new Complex(1, 0)));
      if (coupling == Coupling.COMPLEX && !BasisMatrices.isDiagonal(entry)) {
        shares.add(new Share(entry, new Complex(0, 1)));
      }
    }
    int atOnce = Math.min(shares.size(), Gridding.CHANNELS_PER_PASS / parts());
    try (Workspace owner = new Workspace()) {
      ComplexArray matrices = owner.own(factors.like(all).fill(0, 0));
      Batch batch = new Batch(frames.with(Axis.COEFFICIENT, atOnce), factors, policy, owner);
      for (int first = 0; first < shares.size(); first += atOnce) {
        List<Share> some = shares.subList(first, Math.min(first + atOnce, shares.size()));
        for (int i = 0; i < atOnce; i++) {
          Share share = some.get(i % some.size());
          ComplexArray gains = batch.gains.slice(Axis.COEFFICIENT, i);
          BasisMatrices.product(gains, factors, share.entry);
          ArrayMath.scale(gains, gains, new Complex(share.unit.real(), -share.unit.imaginary()));
          ArrayMath.real(gains, gains);
        }
        ComplexArray spectra = batch.spectra();
        for (int i = 0; i < some.size(); i++) {
          ComplexArray term = spectra.slice(Axis.COEFFICIENT, i);
          ComplexArray sum = matrices.slice(Axis.COEFFICIENT, some.get(i).entry);
          ArrayMath.combine(sum, 1, sum, 1, ArrayMath.scale(term, term, some.get(i).unit));
        }
      }
      return matrices.share();
    }
  }

  private int parts() {
    return 1 << Math.max(0, padded.size() - 1);
  }

  /** Turns real gains on the samples into their spectra, as often as it is asked. */
  private final class Batch {
    /** For the caller to fill before each use. */
    final ComplexArray gains;

    private final Nufft nufft;
    private final ComplexArray ramps;
    private final ComplexArray data;
    private final ComplexArray spread;
    private final ComplexArray spectra;
    private final Fft fft;

    Batch(Shape frames, ComplexArray example, NufftPolicy policy, Workspace owner) {
      Shape images = space.broadcast(frames).with(Axis.COIL, parts());
      nufft = owner.own(Nufft.of(trajectory, images, finer(policy)));
      data = owner.own(example.like(nufft.outputShape()));
      gains = data.slice(Axis.COIL, 0);
      ramps = owner.own(owner.own(ramps(parts())).to(data.device()));
      spread = owner.own(data.like(images));
      spectra = owner.own(data.like(grid.broadcast(frames)));
      fft = owner.own(Fft.of(spectra.shape(), Axis.spatial()));
    }

    ComplexArray spectra() {
      for (int part = parts() - 1; part >= 0; part--) {
        ArrayMath.multiply(data.slice(Axis.COIL, part), gains, ramps.slice(Axis.COIL, part));
      }
      nufft.applyAdjoint(data, spread);
      spectra.fill(0, 0);
      double scale = (padded.isEmpty() ? 1 : 2) / Math.sqrt((double) space.elements());
      for (int part = 0; part < parts(); part++) {
        place(spread.slice(Axis.COIL, part), part, spectra, scale);
      }
      if (!padded.isEmpty()) {
        ComplexArray mirror = spectra.slice(padded.getLast(), 0);
        ArrayMath.scale(mirror, mirror, 0.5);
      }
      return ArrayMath.real(spectra, fft.execute(spectra, spectra));
    }
  }

  /** Whether a part holds the distances from -n to -1 along an axis, not those from 0 to n - 1. */
  private boolean isNegative(int part, Axis axis) {
    return padded.contains(axis) && (part >> padded.indexOf(axis) & 1) != 0;
  }

  private void place(ComplexArray values, int part, ComplexArray spectrum, double scale) {
    ComplexArray from = values;
    ComplexArray to = spectrum;
    for (Axis axis : padded) {
      long size = space.size(axis);
      if (isNegative(part, axis)) {
        from = from.range(axis, 1, size);
        to = to.range(axis, grid.size(axis) - size + 1, grid.size(axis));
      } else {
        to = to.range(axis, 0, size);
      }
    }
    ArrayMath.scale(to, from, scale);
  }

  private ComplexArray ramps(int parts) {
    long count = trajectory.samples().elements();
    ComplexArray ramps = ComplexArray.allocate(trajectory.samples().with(Axis.COIL, parts));
    try (ComplexArray cycles = trajectory.cycles(space);
        ComplexArray ramp = ComplexArray.allocate(trajectory.samples())) {
      for (int part = 0; part < parts; part++) {
        double[] slopes = new double[3];
        for (Axis axis : space.axes()) {
          long size = space.size(axis);
          long shift = size / 2 - (isNegative(part, axis) ? size : 0);
          slopes[axis.index()] = (double) shift / size;
        }
        long from = View.of(cycles).address();
        long to = View.of(ramp).address();
        Pool.run(
            Math.toIntExact(Math.ceilDiv(count, CHUNK)),
            Pool.workersFor(8 * count),
            (chunk, _) ->
                fillRamp(
                    to, from, slopes, (long) chunk * CHUNK, Math.min(count, (chunk + 1L) * CHUNK)));
        ramps.slice(Axis.COIL, part).copyFrom(ramp);
      }
    }
    return ramps;
  }

  private static void fillRamp(long ramp, long cycles, double[] slopes, long first, long end) {
    for (long i = first; i < end; i++) {
      double turns = 0;
      for (int axis = 0; axis < slopes.length; axis++) {
        turns += slopes[axis] * Problem.coordinate(cycles, i, axis);
      }
      double angle = 2 * Math.PI * (turns - Math.rint(turns));
      Raw.setComplex(ramp + i * View.ELEMENT, (float) Math.cos(angle), (float) Math.sin(angle));
    }
  }
}
