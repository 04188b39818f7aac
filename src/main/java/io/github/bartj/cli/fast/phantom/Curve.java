package io.github.bartj.cli.fast.phantom;

import java.util.Arrays;
import java.util.function.DoubleUnaryOperator;

/** An even function of radians from a table, to about 1e-8 of its local size. */
final class Curve {
  private static final int PER_RADIAN = 32;

  /** Beyond this, the function itself is called. */
  private static final double LONGEST = 8192;

  /** From here on, Hankel's expansion of J₁ is exact to 1e-12. */
  private static final double FAR = 20;

  private static final Curve COSINE = new Curve(Math::cos, 2 * Math.PI);

  private final DoubleUnaryOperator function;
  private final double end;

  /** For each interval, the factors of the cubic through the four nearest values. */
  private final double[] cubics;

  private Curve(DoubleUnaryOperator function, double reach) {
    this.function = function;
    int intervals = (int) (Math.min(reach, LONGEST) * PER_RADIAN) + 1;
    end = (double) intervals / PER_RADIAN;
    double[] y = new double[intervals + 3];
    Arrays.setAll(y, i -> function.applyAsDouble(Math.abs(i - 1.0) / PER_RADIAN));
    cubics = new double[4 * intervals];
    for (int i = 0; i < intervals; i++) {
      cubics[4 * i] = y[i + 1];
      cubics[4 * i + 1] = y[i + 2] - y[i] / 3 - y[i + 1] / 2 - y[i + 3] / 6;
      cubics[4 * i + 2] = (y[i] + y[i + 2]) / 2 - y[i + 1];
      cubics[4 * i + 3] = (y[i + 3] - y[i]) / 6 + (y[i + 1] - y[i + 2]) / 2;
    }
  }

  /** The Fourier transform of a unit disc or ball over its size, tabulated up to a radius. */
  static Curve transform(boolean solid, double reach) {
    return new Curve(solid ? Curve::ball : Curve::disc, reach);
  }

  static double cosineOfTurns(double turns) {
    return COSINE.at(2 * Math.PI * (turns - Math.floor(turns)));
  }

  /** It is exactly 0 at 0, so that a real phantom stays real. */
  static double sineOfTurns(double turns) {
    return turns == 0 ? 0 : cosineOfTurns(turns - 0.25);
  }

  /** The argument must not be negative. */
  double at(double x) {
    if (!(x < end)) {
      return function.applyAsDouble(x);
    }
    int interval = (int) (x * PER_RADIAN);
    double t = x * PER_RADIAN - interval;
    int i = 4 * interval;
    return cubics[i] + t * (cubics[i + 1] + t * (cubics[i + 2] + t * cubics[i + 3]));
  }

  private static double ball(double x) {
    return x == 0 ? 1 : 3 * (Math.sin(x) - x * Math.cos(x)) / (x * x * x);
  }

  /** 2 J₁(x) / x. */
  private static double disc(double x) {
    if (x < FAR) {
      // The mean of 2 sin²θ cos(x cos θ) is periodic, so the midpoint rule converges at once.
      int nodes = 16;
      double sum = 0;
      for (int i = 0; i < nodes; i++) {
        double cosine = Math.cos(Math.PI / 2 * (i + 0.5) / nodes);
        sum += (1 - cosine * cosine) * Math.cos(x * cosine);
      }
      return 2 * sum / nodes;
    }
    double[] sums = {1, 0};
    double term = 1;
    for (int k = 1; k <= 12; k++) {
      term *= (4 - (2 * k - 1) * (2 * k - 1)) / (8 * k * x);
      sums[k % 2] += k % 4 < 2 ? term : -term;
    }
    double phase = x - 0.75 * Math.PI;
    return 2
        / x
        * Math.sqrt(2 / (Math.PI * x))
        * (sums[0] * Math.cos(phase) - sums[1] * Math.sin(phase));
  }
}
