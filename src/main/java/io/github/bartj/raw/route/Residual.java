package io.github.bartj.raw.route;

import io.github.bartj.array.ArrayMath;
import io.github.bartj.array.ComplexArray;
import io.github.bartj.linop.LinearOperator;
import io.github.bartj.solve.ConjugateGradient;
import io.github.bartj.solve.Solution;

/** How an image, put through the encoding, compares with the samples. */
record Residual(Energy data, Energy left) {
  static final Residual NONE = new Residual(Energy.NONE, Energy.NONE);

  /** Measured scans leave 2 to 3 % unexplained by any smooth maps. */
  private static final double GOOD = 0.04;

  private static final double WORST = 0.15;

  /** The estimate of the noise scatters, which must not refuse a slice that holds nothing else. */
  private static final double NOISE_MARGIN = 1.2;

  private static final int POLISHING_STEPS = 6;

  /** That of an image of zeros. */
  static Residual ofNothing(Samples samples) {
    Energy data = Energy.ofData(samples);
    return new Residual(data, data);
  }

  /**
   * Judges the maps rather than the solver: what a few least-squares steps explain of a large
   * residual is the work of a strong prior or of few iterations, and is left out.
   */
  static Residual of(Samples samples, ComplexArray maps, ComplexArray image) {
    Energy data = Energy.ofData(samples);
    try (LinearOperator encoding = samples.encoding(maps, image.shape());
        ComplexArray left = difference(samples, encoding, image)) {
      Residual plain = new Residual(data, Energy.of(left, samples));
      if (plain.isGood(0)) {
        return plain;
      }
      double norm = Math.sqrt(plain.left.total());
      ArrayMath.scale(left, left, 1 / norm);
      try (Solution step =
              ConjugateGradient.of(encoding, left).iterations(POLISHING_STEPS).solve();
          ComplexArray explained = encoding.apply(step.estimate())) {
        ArrayMath.combine(left, norm, left, -norm, explained);
        return new Residual(data, Energy.of(left, samples));
      }
    }
  }

  /** That of an image as it is. */
  static Residual plain(Samples samples, ComplexArray maps, ComplexArray image) {
    try (LinearOperator encoding = samples.encoding(maps, image.shape());
        ComplexArray left = difference(samples, encoding, image)) {
      return new Residual(Energy.ofData(samples), Energy.of(left, samples));
    }
  }

  private static ComplexArray difference(
      Samples samples, LinearOperator encoding, ComplexArray image) {
    ComplexArray left = encoding.apply(image);
    ArrayMath.scale(left, left, -1);
    return ArrayMath.multiplyAdd(left, samples.kspace(), samples.roots(), false);
  }

  Residual plus(Residual other) {
    return new Residual(data.plus(other.data), left.plus(other.left));
  }

  /** The norm of the residual, relative to the samples'. */
  double size() {
    return Math.sqrt(left.total() / data.total());
  }

  /** The part of that which is not noise. */
  double misfit() {
    return Math.sqrt(left.peaked() / data.total());
  }

  /**
   * Whether no other model is worth a try.
   *
   * @param typical the energy of a volume's other planes, beside which a faint one matters less
   */
  boolean isGood(double typical) {
    return left.peaked() <= Math.max(left.flat(), GOOD * GOOD * Math.max(typical, data.total()));
  }

  /** Whether the image is wrong. Few coils leave no noise in a residual, so the data tell it. */
  boolean isBad(double typical) {
    return left.total() - NOISE_MARGIN * data.flat()
        > WORST * WORST * Math.max(typical, data.total());
  }
}
