package io.github.bartj.raw;

import io.github.bartj.array.ArrayMath;
import io.github.bartj.array.Axis;
import io.github.bartj.array.Complex;
import io.github.bartj.array.ComplexArray;
import io.github.bartj.fft.Fft;
import io.github.bartj.raw.route.Coverage;

/**
 * Estimates the side of Cartesian k-space that was left out, by projections onto convex sets: the
 * image keeps the phase of its low-resolution version, and k-space keeps its measured samples.
 */
public final class PartialFourier {
  private static final int ITERATIONS = 8;

  private PartialFourier() {}

  /**
   * Returns k-space with its missing side filled, for each coil and frame. The side is found from
   * the zeros, and the rest must be fully sampled. Symmetric k-space comes back as it is.
   */
  public static ComplexArray fill(ComplexArray kspace) {
    return fill(kspace, Coverage.of(kspace));
  }

  /** Uses only what lies in the coverage's box. */
  public static ComplexArray fill(ComplexArray kspace, Coverage coverage) {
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
      return estimate.share();
    }
  }

  /** Divides each element by its magnitude. */
  public static ComplexArray keepPhase(ComplexArray values) {
    try (ComplexArray magnitudes = ArrayMath.abs(values)) {
      return ArrayMath.multiply(values, values, ArrayMath.reciprocal(magnitudes, magnitudes));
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
