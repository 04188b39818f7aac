package io.github.bartj.raw.route;

import io.github.bartj.array.ArrayMath;
import io.github.bartj.array.Axis;
import io.github.bartj.array.Complex;
import io.github.bartj.array.ComplexArray;
import io.github.bartj.array.Shape;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.IntStream;

/**
 * The shifts that late gradients give to spokes, as a symmetric matrix times each one's direction.
 * Where two spokes really cross, they measure the same values; so the delays are those under which
 * pairs of spokes agree best there.
 */
final class SpokeDelays implements Delays {
  private static final int MOST_PAIRS = 48;
  private static final int FEWEST_PAIRS = 6;
  private static final int MOST_CHANNELS = 16;

  /** In cycles per field of view, like the next two. */
  private static final double MOST_DELAY = 3;

  private static final double LEAST_DELAY = 0.05;
  private static final double SEARCH_STEP = 0.25;

  /** Values for each cycle of a spoke's middle, between which a straight line will do. */
  private static final int FINE = 16;

  private static final int SINC_SAMPLES = 12;

  /** The share of the pairs' energy that may differ even under the right delays. */
  private static final double MOST_MISFIT = 0.1;

  private final double[] matrix;

  /** A spoke with each channel's values around its centre, finely spaced and interleaved. */
  private record Measured(Spoke spoke, float[][] values) {
    double part(int channel, int part, double position) {
      double index = Math.clamp((position + Spoke.REACH) * FINE, 0, 2 * Spoke.REACH * FINE - 1);
      int at = 2 * (int) index + part;
      float[] own = values[channel];
      return own[at] + index % 1 * (own[at + 2] - own[at]);
    }
  }

  private record Pair(Measured first, Measured second) {}

  private SpokeDelays(double[] matrix) {
    this.matrix = matrix;
  }

  /** Returns delays if all readouts are spokes in one plane, and agree twice as well with them. */
  static Optional<Delays> estimate(ComplexArray kspace, ComplexArray cycles) {
    return fit(pairs(kspace, spokes(cycles)));
  }

  @Override
  public ComplexArray applyTo(ComplexArray cycles) {
    List<Spoke> spokes = spokes(cycles);
    if (spokes.isEmpty()) {
      return cycles.share();
    }
    try (ComplexArray shifts =
        ComplexArray.generate(
            Shape.of(3, 1, spokes.size()),
            at -> {
              Spoke planned = spokes.get((int) at[2]);
              Spoke real = planned.delayed(matrix);
              double[] shift = {real.x() - planned.x(), real.y() - planned.y(), 0};
              return new Complex(shift[(int) at[0]], 0);
            })) {
      return ArrayMath.add(cycles, shifts);
    }
  }

  @Override
  public String toString() {
    return String.format(
        Locale.ROOT,
        "%.2f, %.2f and %.2f cycles (xx, yy, xy), from where the spokes cross",
        matrix[0],
        matrix[1],
        matrix[2]);
  }

  /** All readouts, or none if any is no spoke. */
  private static List<Spoke> spokes(ComplexArray cycles) {
    List<Spoke> spokes = new ArrayList<>();
    for (long i = 0; i < cycles.size(Axis.PHASE2); i++) {
      Optional<Spoke> spoke = Spoke.of(cycles.slice(Axis.PHASE2, i));
      if (spoke.isEmpty()) {
        return List.of();
      }
      spokes.add(spoke.get());
    }
    return spokes;
  }

  /** Partners are as close in time as their angle allows, since the contrast may change. */
  private static List<Pair> pairs(ComplexArray kspace, List<Spoke> spokes) {
    List<Pair> pairs = new ArrayList<>();
    int count = spokes.size();
    for (int i = 0; i < count; i += Math.ceilDiv(count, MOST_PAIRS)) {
      Spoke one = spokes.get(i);
      ComplexArray own = kspace.slice(Axis.PHASE2, i);
      IntStream.range(i + 1, i + count)
          .map(j -> j % count)
          .filter(j -> Math.abs(one.across(spokes.get(j))) > Math.sqrt(0.5))
          .limit(1)
          .mapToObj(j -> measured(spokes.get(j), kspace.slice(Axis.PHASE2, j)))
          .forEach(other -> pairs.add(new Pair(measured(one, own), other)));
    }
    return pairs;
  }

  /** Interpolates with Lanczos' kernel. A stack's planes count as further coils. */
  private static Measured measured(Spoke spoke, ComplexArray readout) {
    int samples = (int) readout.size(Axis.PHASE1);
    float[] all = readout.toFloatArray();
    int channels = all.length / (2 * samples);
    int points = (int) (2 * Spoke.REACH * FINE) + 1;
    float[][] values = new float[Math.min(channels, MOST_CHANNELS)][2 * points];
    for (int point = 0; point < points; point++) {
      double at = spoke.centre() + ((double) point / FINE - Spoke.REACH) / spoke.step();
      int last = Math.min(samples - 1, (int) at + SINC_SAMPLES);
      for (int i = Math.max(0, (int) at - SINC_SAMPLES + 1); i <= last; i++) {
        float weight = (float) (sinc(at - i) * sinc((at - i) / SINC_SAMPLES));
        for (int kept = 0; kept < values.length; kept++) {
          int source = 2 * (kept * channels / values.length * samples + i);
          values[kept][2 * point] += weight * all[source];
          values[kept][2 * point + 1] += weight * all[source + 1];
        }
      }
    }
    return new Measured(spoke, values);
  }

  private static double sinc(double x) {
    return x == 0 ? 1 : Math.sin(Math.PI * x) / (Math.PI * x);
  }

  private static Optional<Delays> fit(List<Pair> pairs) {
    if (pairs.size() < FEWEST_PAIRS) {
      return Optional.empty();
    }
    double[] start = new double[3];
    for (double delay = -MOST_DELAY; delay <= MOST_DELAY; delay += SEARCH_STEP) {
      double[] alike = {delay, delay, 0};
      start = misfit(pairs, alike) < misfit(pairs, start) ? alike : start;
    }
    double[] best =
        CompassSearch.minimum(
            delays -> misfit(pairs, delays), start, SEARCH_STEP, SEARCH_STEP, SEARCH_STEP);
    double largest = Arrays.stream(best).map(Math::abs).max().orElseThrow();
    boolean helps =
        misfit(pairs, best) < Math.min(MOST_MISFIT, misfit(pairs, new double[3]) / 2)
            && largest > LEAST_DELAY
            && largest < MOST_DELAY;
    return helps ? Optional.of(new SpokeDelays(best)) : Optional.empty();
  }

  /** The energy of the pairs' differences at their crossings, as a share of all that is there. */
  private static double misfit(List<Pair> pairs, double[] delays) {
    double differences = 0;
    double energy = 0;
    for (Pair pair : pairs) {
      Spoke first = pair.first().spoke().delayed(delays);
      Spoke second = pair.second().spoke().delayed(delays);
      for (int i = 0; i < 2 * pair.first().values().length; i++) {
        double one = pair.first().part(i / 2, i % 2, first.crossing(second));
        double other = pair.second().part(i / 2, i % 2, second.crossing(first));
        differences += (one - other) * (one - other);
        energy += one * one + other * other;
      }
    }
    return differences / energy;
  }
}
