package io.github.bartj.raw.route;

import io.github.bartj.array.ArrayMath;
import io.github.bartj.array.Axis;
import io.github.bartj.array.Complex;
import io.github.bartj.array.ComplexArray;
import io.github.bartj.fft.Fft;

/** Partial Fourier reconstruction, by projections onto convex sets. */
public final class Pocs {
  private static final int ITERATIONS = 8;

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
      return estimate.share();
    }
  }

  /** Divides each element by its magnitude. */
  static ComplexArray keepPhase(ComplexArray values) {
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
