package io.github.bartj.raw.route;

import io.github.bartj.array.ArrayMath;
import io.github.bartj.array.Axis;
import io.github.bartj.array.ComplexArray;

/**
 * The sum of squares of weighted samples.
 *
 * @param flat what it would be if all of k-space were like its outer part, as noise is
 */
record Energy(double total, double flat) {
  static final Energy NONE = new Energy(0, 0);

  static Energy ofData(Samples samples) {
    try (ComplexArray norms = ArrayMath.rss(samples.kspace(), Axis.COIL)) {
      return ofNorms(ArrayMath.multiply(norms, norms, samples.roots()), samples);
    }
  }

  /** Takes values that are weighted already. */
  static Energy of(ComplexArray values, Samples samples) {
    try (ComplexArray norms = ArrayMath.rss(values, Axis.COIL)) {
      return ofNorms(norms, samples);
    }
  }

  /** The power of one sample of the outer part, which bounds the noise's variance. */
  static double outerPower(Samples samples) {
    ComplexArray roots = samples.roots();
    double repeats =
        (double) samples.kspace().shape().elements() / (double) roots.shape().elements();
    return ofData(samples).flat() / ArrayMath.realDot(roots, roots) / repeats;
  }

  Energy plus(Energy other) {
    return new Energy(total + other.total, flat + other.flat);
  }

  /** What is not noise: errors of a model grow with the signal, towards the centre. */
  double peaked() {
    return Math.max(0, total - flat);
  }

  private static Energy ofNorms(ComplexArray norms, Samples samples) {
    ComplexArray roots = samples.roots();
    try (ComplexArray outerRoots = ArrayMath.multiply(roots, samples.outer())) {
      double total = ArrayMath.realDot(norms, norms);
      ArrayMath.multiply(norms, norms, samples.outer());
      double share = ArrayMath.realDot(outerRoots, outerRoots) / ArrayMath.realDot(roots, roots);
      return new Energy(total, share > 0 ? ArrayMath.realDot(norms, norms) / share : 0);
    }
  }
}
