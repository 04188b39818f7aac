package io.github.bartj.quant;

import io.github.bartj.array.Axis;
import io.github.bartj.array.ComplexArray;
import io.github.bartj.array.Shape;
import java.util.function.Predicate;
import java.util.stream.IntStream;

/** Every combination of some values for each parameter. The first parameter changes fastest. */
final class Grid {
  private static final int MOST_POINTS = 1 << 24;

  private final double[][] values;
  private final int size;

  Grid(double[][] values) {
    this.values = values;
    double product = 1;
    for (double[] axis : values) {
      product *= axis.length;
    }
    if (product > MOST_POINTS) {
      throw new IllegalArgumentException(
          "the values make " + (long) product + " combinations; the most is " + MOST_POINTS);
    }
    size = (int) product;
  }

  /**
   * Values from one end to the other: in equal ratios if both are positive, else in equal steps.
   */
  static double[] spread(double from, double to, int count) {
    return IntStream.range(0, count)
        .mapToDouble(i -> between(from, to, i / Math.max(1.0, count - 1)))
        .toArray();
  }

  /** As {@link #spread}, but the middles of as many cells. */
  static double[] inside(double from, double to, int count) {
    return IntStream.range(0, count)
        .mapToDouble(i -> between(from, to, (i + 0.5) / count))
        .toArray();
  }

  int size() {
    return size;
  }

  double[] values(int parameter) {
    return values[parameter];
  }

  double[] point(int index) {
    double[] point = new double[values.length];
    for (int p = 0, rest = index; p < point.length; rest /= values[p++].length) {
      point[p] = values[p][rest % values[p].length];
    }
    return point;
  }

  /** The wanted points as parameter maps, one after another along the first axis. */
  ComplexArray maps(Predicate<double[]> wanted) {
    int[] kept = IntStream.range(0, size).filter(i -> wanted.test(point(i))).toArray();
    if (kept.length == 0) {
      throw new IllegalArgumentException("no combination of the values is possible");
    }
    double[] table = new double[Math.multiplyExact(kept.length, values.length)];
    for (int i = 0; i < kept.length; i++) {
      double[] point = point(kept[i]);
      for (int p = 0; p < point.length; p++) {
        table[i + p * kept.length] = point[p];
      }
    }
    return ComplexArray.ofReal(Shape.of(kept.length).with(Axis.COEFFICIENT, values.length), table);
  }

  private static double between(double from, double to, double fraction) {
    return from > 0 && to > 0
        ? from * Math.pow(to / from, fraction)
        : from + fraction * (to - from);
  }
}
