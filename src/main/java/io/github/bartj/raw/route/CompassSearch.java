package io.github.bartj.raw.route;

import java.util.Arrays;
import java.util.function.ToDoubleFunction;

/** Finds the nearest minimum of a function of a few numbers, which need not be smooth. */
final class CompassSearch {
  private static final int HALVINGS = 8;
  private static final int MOST_MOVES = 200;

  private CompassSearch() {}

  /** A start: the best of evenly spaced multiples of a direction, up to a reach either way. */
  static double[] bestAlong(
      ToDoubleFunction<double[]> cost, double reach, double step, double... direction) {
    double[] best = new double[direction.length];
    double least = Double.POSITIVE_INFINITY;
    for (double length = -reach; length <= reach; length += step) {
      double factor = length;
      double[] next = Arrays.stream(direction).map(part -> factor * part).toArray();
      double value = cost.applyAsDouble(next);
      best = value < least ? next : best;
      least = Math.min(least, value);
    }
    return best;
  }

  /** Steps along each number while that helps, and then halves the steps. */
  static double[] minimum(ToDoubleFunction<double[]> cost, double[] start, double... steps) {
    double[] best = start;
    double least = cost.applyAsDouble(best);
    for (int halvings = 0, moves = 0; halvings < HALVINGS && moves < MOST_MOVES; moves++) {
      double before = least;
      for (int i = 0; i < 2 * best.length; i++) {
        double[] next = best.clone();
        next[i / 2] += Math.scalb(i % 2 == 0 ? steps[i / 2] : -steps[i / 2], -halvings);
        double value = cost.applyAsDouble(next);
        if (value < least) {
          least = value;
          best = next;
        }
      }
      halvings += least < before ? 0 : 1;
    }
    return best;
  }
}
