package io.github.bartj.mri;

import java.util.Arrays;
import java.util.Comparator;
import java.util.stream.IntStream;

/**
 * The part of the half turn that each angle is nearest to, so that repeated and uneven angles count
 * rightly.
 */
final class AngleShares {
  /** An angle beside a missing wedge counts as at most this many of an even spread. */
  private static final double HEAVIEST = 4;

  /** Angles that are closer than this fraction of an even step are repeats of one. */
  private static final double SAME_ANGLE = 0.01;

  private AngleShares() {}

  static double[] of(double[] radians) {
    int count = radians.length;
    double[] folded =
        Arrays.stream(radians)
            .map(angle -> angle - Math.PI * Math.floor(angle / Math.PI))
            .toArray();
    int[] order =
        IntStream.range(0, count)
            .boxed()
            .sorted(Comparator.comparingDouble(i -> folded[i]))
            .mapToInt(i -> i)
            .toArray();
    double[] gaps = new double[count];
    Arrays.setAll(
        gaps,
        i -> folded[order[(i + 1) % count]] - folded[order[i]] + (i + 1 == count ? Math.PI : 0));
    long distinct = Arrays.stream(gaps).filter(gap -> gap > SAME_ANGLE * Math.PI / count).count();
    double[] shares = new double[count];
    for (int i = 0; i < count; i++) {
      double half = Math.min(gaps[i], HEAVIEST * Math.PI / (double) distinct) / 2;
      shares[order[i]] += half;
      shares[order[(i + 1) % count]] += half;
    }
    return shares;
  }
}
