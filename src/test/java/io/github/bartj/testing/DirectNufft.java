package io.github.bartj.testing;

import io.github.bartj.array.Axis;
import io.github.bartj.array.Complex;
import io.github.bartj.array.ComplexArray;
import io.github.bartj.array.Shape;
import java.util.SplittableRandom;

/** The defining sums of the non-uniform transform, in double precision, for one frame. */
public final class DirectNufft {
  private DirectNufft() {}

  /** Samples each coil's image at coordinates in cycles per field of view. */
  public static ComplexArray forward(ComplexArray cycles, ComplexArray image) {
    Shape kspace = cycles.shape().without(Axis.READ).with(Axis.COIL, image.size(Axis.COIL));
    return sum(cycles, image.shape(), image, kspace, -1);
  }

  /** The adjoint of {@link #forward}, onto images of these spatial sizes. */
  public static ComplexArray adjoint(ComplexArray cycles, ComplexArray kspace, Shape matrix) {
    Shape image = matrix.with(Axis.COIL, kspace.size(Axis.COIL));
    return sum(cycles, image, kspace, image, 1);
  }

  /** Uniform coordinates, of which the first two lie on opposite corners of k-space. */
  public static ComplexArray randomCycles(Shape matrix, int samples, long seed) {
    SplittableRandom random = new SplittableRandom(seed);
    return ComplexArray.generate(
        Shape.of(3, samples),
        at -> {
          long size = matrix.size((int) at[0]);
          double way = at[1] < 2 ? at[1] : random.nextDouble();
          return new Complex(size == 1 ? 0 : (way - 0.5) * size, 0);
        });
  }

  private static ComplexArray sum(
      ComplexArray cycles, Shape image, ComplexArray input, Shape result, int sign) {
    float[] k = cycles.toFloatArray();
    float[] in = input.toFloatArray();
    int samples = k.length / 6;
    int voxels = (int) image.only(Axis.spatial()).elements();
    double[] out = new double[2 * (int) result.elements()];
    double[] phases = new double[2 * voxels];
    for (int sample = 0; sample < samples; sample++) {
      tabulate(phases, image, k, sample, sign);
      for (int coil = 0; coil < image.size(Axis.COIL); coil++) {
        for (int voxel = 0; voxel < voxels; voxel++) {
          int inImage = 2 * (coil * voxels + voxel);
          int inKspace = 2 * (coil * samples + sample);
          int from = sign < 0 ? inImage : inKspace;
          int to = sign < 0 ? inKspace : inImage;
          out[to] += in[from] * phases[2 * voxel] - in[from + 1] * phases[2 * voxel + 1];
          out[to + 1] += in[from] * phases[2 * voxel + 1] + in[from + 1] * phases[2 * voxel];
        }
      }
    }
    float[] scaled = new float[out.length];
    for (int i = 0; i < out.length; i++) {
      scaled[i] = (float) (out[i] / Math.sqrt(voxels));
    }
    return ComplexArray.of(result, scaled);
  }

  /** The exponential of one sample at every voxel, as a product of one factor per axis. */
  private static void tabulate(double[] phases, Shape image, float[] k, int sample, int sign) {
    phases[0] = 1;
    phases[1] = 0;
    int filled = 1;
    for (int axis = 0; axis < 3; axis++) {
      int size = (int) image.size(axis);
      for (int j = size - 1; j >= 0; j--) {
        double angle = sign * 2 * Math.PI * k[6 * sample + 2 * axis] * (j - size / 2) / size;
        double cos = Math.cos(angle);
        double sin = Math.sin(angle);
        for (int i = 0; i < filled; i++) {
          double real = phases[2 * i];
          double imaginary = phases[2 * i + 1];
          phases[2 * (j * filled + i)] = real * cos - imaginary * sin;
          phases[2 * (j * filled + i) + 1] = real * sin + imaginary * cos;
        }
      }
      filled *= size;
    }
  }
}
