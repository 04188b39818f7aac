package io.github.bartj.internal.pulseq;

import java.util.ArrayList;
import java.util.List;
import java.util.NavigableMap;
import java.util.TreeMap;

/** Numbers the different paths that readouts take through k-space. */
final class Paths {
  /** In cycles per field of view. Files round their amplitudes to six digits. */
  private static final double TOLERANCE = 0.01;

  /** Unrelated numbers, so that different paths rarely have the same weighted sum. */
  private static final double[] WEIGHTS = {0.137, 0.271, 0.419};

  private final Space space;
  private final NavigableMap<Double, List<Known>> bySum = new TreeMap<>();
  private int count;

  /**
   * @param reversed whether the readout runs against the first that took the path
   */
  record Path(int number, boolean reversed) {}

  private record Known(int number, double[] first, double[] middle, double[] last) {}

  Paths(Space space) {
    this.space = space;
  }

  Path of(Acquisition one) {
    double[] first = cycles(one, 0);
    double[] middle = cycles(one, (one.samples() - 1) / 2.0);
    double[] last = cycles(one, one.samples() - 1);
    double sum = (Math.abs(weighted(first)) + Math.abs(weighted(last)) + weighted(middle)) / 3;
    for (List<Known> near : bySum.subMap(sum - TOLERANCE, sum + TOLERANCE).values()) {
      for (Known path : near) {
        boolean forwards = meet(first, path.first()) && meet(last, path.last());
        boolean backwards = meet(first, path.last()) && meet(last, path.first());
        if ((forwards || backwards) && meet(middle, path.middle())) {
          return new Path(path.number(), !forwards);
        }
      }
    }
    bySum.computeIfAbsent(sum, _ -> new ArrayList<>()).add(new Known(count, first, middle, last));
    return new Path(count++, false);
  }

  private double[] cycles(Acquisition one, double sample) {
    double[] k = one.position(sample);
    for (int axis = 0; axis < k.length; axis++) {
      k[axis] *= space.cyclesPerUnit(axis);
    }
    return k;
  }

  private static double weighted(double[] k) {
    return WEIGHTS[0] * k[0] + WEIGHTS[1] * k[1] + WEIGHTS[2] * k[2];
  }

  private static boolean meet(double[] a, double[] b) {
    return Math.abs(a[0] - b[0]) + Math.abs(a[1] - b[1]) + Math.abs(a[2] - b[2]) < TOLERANCE;
  }
}
