package io.github.bartj.newton;

import io.github.bartj.array.ArrayMath;
import io.github.bartj.array.Axis;
import io.github.bartj.array.ComplexArray;
import io.github.bartj.array.Shape;
import io.github.bartj.fft.NufftPolicy;
import io.github.bartj.internal.memory.Workspace;
import io.github.bartj.linop.Nufft;
import io.github.bartj.linop.Trajectory;
import io.github.bartj.linop.Trajectory.Unit;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * k-space along a trajectory, encoded as a {@link Nufft} encodes an image of half the grid's sizes.
 * The caller keeps the arrays open.
 *
 * @param cycles on the host, in cycles per field of view of the grid
 * @param weights they multiply the model's samples. Like the cycles, they broadcast, and repeat
 *     along {@link Axis#TIME}.
 * @param basis functions of {@link Axis#ECHO} along {@link Axis#COEFFICIENT}, if there are any
 */
public record PathSamples(
    ComplexArray kspace,
    ComplexArray cycles,
    ComplexArray weights,
    @Nullable ComplexArray basis,
    Shape grid,
    NufftPolicy policy)
    implements Acquisition {
  /** An error in the kernel is one in the system itself, and can make it indefinite. */
  private static final double EXTRA_ACCURACY = 20;

  /** Returns the grid for images of these sizes. */
  public static Shape gridFor(Shape image) {
    Shape grid = image;
    for (Axis axis : image.axes()) {
      grid = grid.with(axis, 2 * image.size(axis));
    }
    return grid;
  }

  @Override
  public Shape channels() {
    return SampleArrays.channels(kspace, basis);
  }

  @Override
  public PathSamples frames(long from, long to, Workspace owner) {
    return new PathSamples(
        kspace.range(Axis.TIME, from, to),
        SampleArrays.frames(cycles, from, to, owner),
        SampleArrays.frames(weights, from, to, owner),
        basis,
        grid,
        policy);
  }

  /** Returns a view of the samples in a range of each readout. */
  public PathSamples readouts(long from, long to) {
    return new PathSamples(
        kspace.range(Axis.PHASE1, from, to),
        cycles.range(Axis.PHASE1, from, to),
        weights.size(Axis.PHASE1) == 1 ? weights : weights.range(Axis.PHASE1, from, to),
        basis,
        grid,
        policy);
  }

  @Override
  public ComplexArray coilImages(Shape image) {
    try (ComplexArray factors =
        basis == null ? weights.share() : ArrayMath.multiply(weights, basis)) {
      return adjoint(kspace, factors, image.broadcast(channels()), Math.sqrt(voxels()), policy);
    }
  }

  @Override
  public Convolution normal(Shape image) {
    try (ComplexArray kernel = pointSpread()) {
      return Convolution.ofKernel(kernel, image, basis != null, SampleArrays.isComplex(basis));
    }
  }

  @Override
  public double norm() {
    try (ComplexArray whole = coilImages(grid)) {
      return ArrayMath.norm(whole);
    }
  }

  /** Returns the kernel of AᴴA, centred on the grid. */
  public ComplexArray pointSpread() {
    try (Workspace owner = new Workspace()) {
      ComplexArray distinct = ArrayMath.withoutRepeats(weights);
      Shape frames = cycles.shape().broadcast(distinct.shape()).without(Axis.spatial());
      ComplexArray values = distinct;
      if (basis != null) {
        ComplexArray products = owner.own(SampleArrays.products(basis));
        values = owner.own(ArrayMath.multiply(distinct, products));
        frames = frames.broadcast(products.shape()).without(Axis.ECHO);
      }
      double finer =
          Math.max(policy.tolerance() / EXTRA_ACCURACY, NufftPolicy.CALIBRATION.tolerance());
      boolean asGiven = policy.kernelWidth() > 0 || finer >= policy.tolerance();
      return adjoint(
          values,
          distinct,
          grid.broadcast(frames),
          voxels(),
          asGiven ? policy : policy.withTolerance(finer));
    }
  }

  private double voxels() {
    return grid.elements() / Math.pow(2, grid.axes().length);
  }

  /** The plain sum of waves with the amplitudes x conj(y), over the divisor. */
  private ComplexArray adjoint(
      ComplexArray x, ComplexArray y, Shape images, double divisor, NufftPolicy accuracy) {
    double[] stretch = new double[Math.toIntExact(cycles.size(Axis.READ))];
    Arrays.setAll(stretch, axis -> (double) images.size(axis) / grid.size(axis));
    try (Workspace owner = new Workspace()) {
      ComplexArray factors = owner.own(ComplexArray.ofReal(Shape.of(stretch.length), stretch));
      ComplexArray stretched = owner.own(ArrayMath.multiply(cycles, factors));
      Trajectory path = owner.own(Trajectory.of(stretched, Unit.CYCLES_PER_FIELD_OF_VIEW));
      Nufft nufft = owner.own(Nufft.of(owner.own(path.to(kspace.device())), images, accuracy));
      ComplexArray samples = owner.own(kspace.like(nufft.outputShape()));
      ComplexArray sums = nufft.applyAdjoint(ArrayMath.multiplyConjugate(samples, x, y));
      double root = Math.sqrt((double) images.only(Axis.spatial()).elements());
      return ArrayMath.scale(sums, sums, root / divisor);
    }
  }
}
