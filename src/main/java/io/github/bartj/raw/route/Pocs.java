package io.github.bartj.raw.route;

import io.github.bartj.array.ArrayMath;
import io.github.bartj.array.Axis;
import io.github.bartj.array.Complex;
import io.github.bartj.array.ComplexArray;
import io.github.bartj.array.Shape;
import io.github.bartj.fft.Fft;

/** Partial Fourier reconstruction, by projections onto convex sets. */
public final class Pocs {
  private static final int ITERATIONS = 8;

  /** Where there is only noise, the phase follows it, and less of it shows across the phase. */
  private static final double MARGIN = 2;

  private Pocs() {}

  /** Returns k-space with the side filled that its zeros show to be missing. */
  public static ComplexArray fill(ComplexArray kspace) {
    return fill(kspace, Coverage.of(kspace));
  }

  /** Uses only what lies in the coverage's box. */
  static ComplexArray fill(ComplexArray kspace, Coverage coverage) {
    if (coverage.partialAxes().isEmpty()) {
      return kspace.copy();
    }
    try (Fft forward = Fft.of(kspace.shape(), Axis.spatial()).centred().unitary();
        Fft inverse = forward.inverse();
        ComplexArray estimate = ComplexArray.zeros(kspace.shape());
        ComplexArray phase = ComplexArray.allocate(kspace.shape())) {
      coverage.box(estimate).copyFrom(coverage.box(kspace));
      phase.copyFrom(estimate);
      for (Axis axis : coverage.partialAxes()) {
        taper(phase, axis, coverage.overlap(axis));
      }
      keepPhase(inverse.execute(phase, phase));
      for (int iteration = 0; iteration < ITERATIONS; iteration++) {
        inverse.execute(estimate, estimate);
        ArrayMath.real(estimate, ArrayMath.multiplyConjugate(estimate, estimate, phase));
        forward.execute(ArrayMath.multiply(estimate, estimate, phase), estimate);
        coverage.box(estimate).copyFrom(coverage.box(kspace));
      }
      try (ComplexArray noise = noiseLevel(inverse.execute(estimate), phase, coverage)) {
        coverage.box(estimate).fill(0, 0);
        forward.execute(denoise(inverse.execute(estimate, estimate), noise), estimate);
      }
      coverage.box(estimate).copyFrom(coverage.box(kspace));
      return estimate.share();
    }
  }

  /** Divides each element by its magnitude. */
  static ComplexArray keepPhase(ComplexArray values) {
    try (ComplexArray magnitudes = ArrayMath.abs(values)) {
      return ArrayMath.multiply(values, values, ArrayMath.reciprocal(magnitudes, magnitudes));
    }
  }

  /**
   * The estimated side mirrors the measured side's noise. Its level follows from what the image has
   * across its phase, which is half the noise of the samples that were measured on both sides.
   * Takes over the image.
   */
  private static ComplexArray noiseLevel(
      ComplexArray image, ComplexArray phase, Coverage coverage) {
    double sides = 1;
    for (Axis axis : coverage.partialAxes()) {
      sides *=
          (double) (coverage.to(axis) - coverage.from(axis))
              / (2.0 * (double) coverage.overlap(axis) + 1);
    }
    try (image) {
      ArrayMath.scale(image, ArrayMath.multiplyConjugate(image, image, phase), new Complex(0, 1));
      try (ComplexArray norms = ArrayMath.rss(ArrayMath.real(image, image), Axis.COIL)) {
        // A mean of roots is little moved by the edges, where the phase is wrong.
        ComplexArray level = ArrayMath.sum(ArrayMath.sqrt(norms, norms), Axis.spatial());
        double voxels = (double) norms.shape().only(Axis.spatial()).elements();
        ArrayMath.scale(level, level, Math.pow(2 * MARGIN * (sides - 1), 0.25) / voxels);
        return ArrayMath.multiply(level, level, level);
      }
    }
  }

  /** Keeps of each voxel's energy the part that stands above the noise. */
  private static ComplexArray denoise(ComplexArray detail, ComplexArray noise) {
    try (ComplexArray gain = ArrayMath.rss(detail, Axis.COIL);
        ComplexArray one = ComplexArray.ones(Shape.of())) {
      ArrayMath.multiply(gain, ArrayMath.reciprocal(gain, gain), noise);
      ArrayMath.combine(gain, -1, ArrayMath.multiply(gain, gain, gain), 1, one);
      return ArrayMath.multiply(detail, detail, ArrayMath.positive(gain, gain));
    }
  }

  private static void taper(ComplexArray kspace, Axis axis, long reach) {
    long centre = kspace.size(axis) / 2;
    try (ComplexArray window =
        ComplexArray.generate(
            kspace.shape().only(axis),
            at -> {
              double distance = Math.abs(at[axis.index()] - centre) / (reach + 1.0);
              return new Complex(distance < 1 ? Math.cos(Math.PI / 2 * distance) : 0, 0);
            })) {
      ArrayMath.multiply(kspace, kspace, window);
    }
  }
}
