package io.github.bartj.linop;

import io.github.bartj.array.ArrayMath;
import io.github.bartj.array.Axis;
import io.github.bartj.array.ComplexArray;
import io.github.bartj.array.Shape;
import io.github.bartj.fft.NufftPolicy;
import io.github.bartj.internal.memory.Workspace;

/**
 * The iteration of Pipe and Menon: divide the weights by their convolution with a positive kernel
 * until that is 1. The convolution is a window between an adjoint and a forward transform.
 */
final class DensityWeights {
  private static final int ITERATIONS = 30;

  /** Densities span orders of magnitude, and the transform's error is relative to the largest. */
  private static final NufftPolicy POLICY = NufftPolicy.of(1e-4, 1.25);

  private DensityWeights() {}

  static ComplexArray estimate(Trajectory trajectory, Shape image) {
    Shape samples = trajectory.samples();
    Shape space = image.only(Axis.spatial());
    // Frames that the image has get weights of their own; others pool their samples.
    Shape shape = space.broadcast(samples.only(image.axes()).without(Axis.spatial()));
    try (Workspace owner = new Workspace()) {
      Nufft nufft = owner.own(Nufft.of(trajectory, shape, POLICY));
      ComplexArray window = owner.own(owner.own(window(space)).to(trajectory.device()));
      ComplexArray spread = owner.own(window.like(shape));
      ComplexArray density = owner.own(window.like(samples));
      ComplexArray weights = owner.own(window.like(samples).fill(1, 0));
      for (int i = 0; i < ITERATIONS; i++) {
        nufft.applyAdjoint(weights, spread);
        nufft.apply(ArrayMath.multiply(spread, spread, window), density);
        ArrayMath.reciprocal(density, ArrayMath.abs(density, density));
        ArrayMath.multiply(weights, weights, density);
      }
      return weights.share();
    }
  }

  /** Bohman's window: of all that end at the image's edge, it has the narrowest positive kernel. */
  private static ComplexArray window(Shape space) {
    ComplexArray window = ComplexArray.ones(space);
    for (Axis axis : space.axes()) {
      int size = Math.toIntExact(space.size(axis));
      double[] taper = new double[size];
      for (int i = 0; i < size; i++) {
        double x = Math.abs(i - (size >> 1)) * 2.0 / size;
        taper[i] = (1 - x) * Math.cos(Math.PI * x) + Math.sin(Math.PI * x) / Math.PI;
      }
      try (ComplexArray factors = ComplexArray.ofReal(space.only(axis), taper)) {
        ArrayMath.multiply(window, window, factors);
      }
    }
    return window;
  }
}
