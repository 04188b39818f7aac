package io.github.bartj.mri;

/**
 * The mean structural similarity of Wang and others (2004), with a uniform window, the samples'
 * covariance, and no window beyond the border. It takes a volume plane by plane.
 */
final class Similarity {
  static final int WINDOW = 7;

  private static final int MOMENTS = 5;

  private final int width;
  private final int height;

  /** The window's size along each axis: 1 where the image is too short for it. */
  private final int[] window;

  private final double c1;
  private final double c2;

  /** For each of the last planes, the windows' sums of x, y, xx, yy and xy. */
  private final double[][][] recent;

  private double sum;
  private long windows;

  Similarity(int width, int height, long depth, double range) {
    this.width = width;
    this.height = height;
    window = new int[] {along(width), along(height), along(depth)};
    recent = new double[window[2]][MOMENTS][];
    c1 = Math.pow(0.01 * range, 2);
    c2 = Math.pow(0.03 * range, 2);
  }

  /** Takes plane z of both images. The planes of each volume come in turn. */
  void add(long z, double[] x, double[] y) {
    double[][] sums = recent[(int) (z % window[2])];
    for (int moment = 0; moment < MOMENTS; moment++) {
      double[] values = new double[x.length];
      for (int i = 0; i < values.length; i++) {
        values[i] =
            switch (moment) {
              case 0 -> x[i];
              case 1 -> y[i];
              case 2 -> x[i] * x[i];
              case 3 -> y[i] * y[i];
              default -> x[i] * y[i];
            };
      }
      sumOnwards(values, 1, window[0]);
      sumOnwards(values, width, window[1]);
      sums[moment] = values;
    }
    for (int row = 0; z + 1 >= window[2] && row + window[1] <= height; row++) {
      for (int column = 0; column + window[0] <= width; column++) {
        sum += index(row * width + column);
        windows++;
      }
    }
  }

  double mean() {
    return sum / (double) windows;
  }

  private double index(int corner) {
    double count = window[0] * window[1] * window[2];
    double x = total(0, corner) / count;
    double y = total(1, corner) / count;
    double variances =
        (total(2, corner) + total(3, corner) - count * (x * x + y * y)) / (count - 1);
    double covariance = (total(4, corner) - count * x * y) / (count - 1);
    return (2 * x * y + c1) * (2 * covariance + c2) / ((x * x + y * y + c1) * (variances + c2));
  }

  private double total(int moment, int corner) {
    double total = 0;
    for (double[][] plane : recent) {
      total += plane[moment][corner];
    }
    return total;
  }

  /** Adds to each value the next ones at this stride. Sums that cross a border are never read. */
  private static void sumOnwards(double[] values, int stride, int count) {
    for (int i = 0; i + (count - 1) * stride < values.length; i++) {
      for (int step = 1; step < count; step++) {
        values[i] += values[i + step * stride];
      }
    }
  }

  private static int along(long size) {
    return size >= WINDOW ? WINDOW : 1;
  }
}
