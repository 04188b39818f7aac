package io.github.bartj.mri;

import io.github.bartj.array.ArrayMath;
import io.github.bartj.array.Axis;
import io.github.bartj.array.ComplexArray;
import io.github.bartj.array.Shape;
import io.github.bartj.internal.memory.Rounds;

/**
 * Takes the ringing from an image's edges with a Hann window over the measured k-space. The
 * overshoot falls from 9 % to below 1 %, and the point spread widens from 1.2 to 2 voxels.
 */
public final class Ringing {
  /** The kernel is below 0.1 % of its peak beyond this many measured voxels. */
  private static final double REACH = 4;

  private Ringing() {}

  /** Filters an image in place. It has as many voxels as there were samples. */
  public static void filter(ComplexArray image) {
    filter(image, 1, 1, 1);
  }

  /**
   * Filters, in place, an image that was interpolated. Its borders are mirrored, so nothing wraps.
   *
   * @param measured for each spatial axis, the share of the image's k-space that was measured
   */
  public static void filter(ComplexArray image, double... measured) {
    Axis[] spatial = Axis.spatial();
    for (double share : measured) {
      if (!(share > 0 && share <= 1) || measured.length != spatial.length) {
        throw new IllegalArgumentException(
            "the measured shares of k-space must be three numbers above 0 and up to 1");
      }
    }
    for (Axis axis : image.shape().only(spatial).axes()) {
      double[] kernel = kernel(measured[axis.index()], image.size(axis));
      Shape planes = image.shape().without(axis, axis == Axis.READ ? Axis.PHASE1 : Axis.READ);
      for (long position : Rounds.of(planes.elements())) {
        convolve(Parts.at(image, planes, position), axis, kernel);
      }
    }
  }

  /** One half of the window's Fourier transform, from the middle on. The whole sums to 1. */
  private static double[] kernel(double share, long size) {
    int reach = (int) Math.min(size, share == 1 ? 1 : (long) (REACH / share));
    double[] kernel = new double[reach + 1];
    double sum = 0;
    for (int n = 0; n <= reach; n++) {
      double x = share * n;
      kernel[n] = sinc(x) + (sinc(x - 1) + sinc(x + 1)) / 2;
      sum += n == 0 ? kernel[n] : 2 * kernel[n];
    }
    for (int n = 0; n <= reach; n++) {
      kernel[n] /= sum;
    }
    return kernel;
  }

  private static void convolve(ComplexArray plane, Axis axis, double[] kernel) {
    long size = plane.size(axis);
    int reach = kernel.length - 1;
    try (ComplexArray padded = plane.like(plane.shape().with(axis, size + 2L * reach))) {
      padded.range(axis, 0, reach).copyFrom(plane.range(axis, 0, reach).flip(axis));
      padded.range(axis, reach, reach + size).copyFrom(plane);
      padded
          .range(axis, reach + size, size + 2L * reach)
          .copyFrom(plane.range(axis, size - reach, size).flip(axis));
      plane.fill(0, 0);
      for (int shift = 0; shift <= 2 * reach; shift++) {
        double weight = kernel[Math.abs(shift - reach)];
        ArrayMath.combine(plane, 1, plane, weight, padded.range(axis, shift, shift + size));
      }
    }
  }

  private static double sinc(double x) {
    return x == 0 ? 1 : Math.sin(Math.PI * x) / (Math.PI * x);
  }
}
