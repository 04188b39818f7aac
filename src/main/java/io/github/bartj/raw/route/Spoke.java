package io.github.bartj.raw.route;

import io.github.bartj.array.Axis;
import io.github.bartj.array.ComplexArray;
import java.util.Optional;

/**
 * A straight, evenly sampled readout through the centre of the plane of axes 0 and 1. Lengths are
 * in cycles per field of view.
 *
 * @param x the position nearest to the centre, with {@code y}
 * @param cosine the direction, with {@code sine}
 * @param centre the number of the sample at that position, which need not be whole
 */
record Spoke(double x, double y, double cosine, double sine, double step, double centre) {
  /** How far it must reach to both sides of the centre. */
  private static final double REACH = 6;

  private static final double TOLERANCE = 0.01;
  private static final double MOST_MISS = 2;

  /** Takes one readout of a trajectory. */
  static Optional<Spoke> of(ComplexArray cycles) {
    int last = (int) cycles.size(Axis.PHASE1) - 1;
    float[] k = cycles.toFloatArray();
    double width = k[6 * last] - k[0];
    double height = k[6 * last + 2] - k[2];
    double length = Math.hypot(width, height);
    double before = -(k[0] * width + k[2] * height) / length;
    double x = k[0] + before * width / length;
    double y = k[2] + before * height / length;
    boolean fits = before > REACH && length - before > REACH && Math.hypot(x, y) < MOST_MISS;
    for (int i = 0; i <= last && fits; i++) {
      double share = (double) i / last;
      fits =
          Math.abs(k[0] + share * width - k[6 * i]) < TOLERANCE
              && Math.abs(k[2] + share * height - k[6 * i + 2]) < TOLERANCE
              && Math.abs(k[6 * i + 4]) < TOLERANCE;
    }
    double step = length / last;
    return fits
        ? Optional.of(new Spoke(x, y, width / length, height / length, step, before / step))
        : Optional.empty();
  }

  /** The sine of the angle to another. */
  double across(Spoke other) {
    return cosine * other.sine - sine * other.cosine;
  }

  /** Moved by the symmetric matrix with these entries xx, yy and xy, times its direction. */
  Spoke delayed(double[] delays) {
    return new Spoke(
        x + delays[0] * cosine + delays[2] * sine,
        y + delays[2] * cosine + delays[1] * sine,
        cosine,
        sine,
        step,
        centre);
  }

  /** How far along it, from its stated position, another crosses. */
  double crossing(Spoke other) {
    return ((other.x - x) * other.sine - (other.y - y) * other.cosine) / across(other);
  }
}
