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
  private static final int MOST_CHANNELS = 8;

  /** In cycles per field of view, like the next two. */
  private static final double MOST_DELAY = 3;

  private static final double LEAST_DELAY = 0.05;
  private static final double SEARCH_STEP = 0.25;

  private static final int SINC_SAMPLES = 12;

  /** The share of the pairs' energy that may differ even under the right delays. */
  private static final double MOST_MISFIT = 0.1;

  /** Spokes that differ by less have no delay worth the search. */
  private static final double LEAST_MISFIT = 1e-3;

  private final double[] matrix;

  /** A spoke with all channels' samples. A stack's planes count as further coils. */
  private record Measured(Spoke spoke, int samples, float[] values) {
    static Measured of(Spoke spoke, ComplexArray readout) {
      return new Measured(spoke, (int) readout.size(Axis.PHASE1), readout.toFloatArray());
    }

    /** Some channels' values at a distance along it, interleaved, by a windowed sinc. */
    double[] at(double distance) {
      int channels = values.length / (2 * samples);
      int kept = Math.min(channels, MOST_CHANNELS);
      double[] found = new double[2 * kept];
      double at = spoke.centre() + distance / spoke.step();
      double sine = StrictMath.sin(Math.PI * at) / Math.PI;
      int last = (int) Math.min(samples - 1, at + SINC_SAMPLES);
      for (int i = (int) Math.max(0, Math.ceil(at - SINC_SAMPLES)); i <= last; i++) {
        double window = 1 - (at - i) * (at - i) / (SINC_SAMPLES * SINC_SAMPLES);
        double sinc = Math.abs(at - i) < 1e-6 ? 1 : (i % 2 == 0 ? sine : -sine) / (at - i);
        for (int channel = 0; channel < kept; channel++) {
          int source = 2 * (channel * channels / kept * samples + i);
          found[2 * channel] += sinc * window * window * values[source];
          found[2 * channel + 1] += sinc * window * window * values[source + 1];
        }
      }
      return found;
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
          .mapToObj(j -> Measured.of(spokes.get(j), kspace.slice(Axis.PHASE2, j)))
          .forEach(other -> pairs.add(new Pair(Measured.of(one, own), other)));
    }
    return pairs;
  }

  private static Optional<Delays> fit(List<Pair> pairs) {
    double asPlanned = misfit(pairs, new double[3]);
    if (pairs.size() < FEWEST_PAIRS || !(asPlanned > LEAST_MISFIT)) {
      return Optional.empty();
    }
    double[] start =
        CompassSearch.bestAlong(delays -> misfit(pairs, delays), MOST_DELAY, SEARCH_STEP, 1, 1, 0);
    double[] best =
        CompassSearch.minimum(
            delays -> misfit(pairs, delays), start, SEARCH_STEP, SEARCH_STEP, SEARCH_STEP);
    double largest = Arrays.stream(best).map(Math::abs).max().orElseThrow();
    boolean helps =
        misfit(pairs, best) < Math.min(MOST_MISFIT, asPlanned / 2)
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
      double[] one = pair.first().at(first.crossing(second));
      double[] other = pair.second().at(second.crossing(first));
      for (int i = 0; i < one.length; i++) {
        differences += (one[i] - other[i]) * (one[i] - other[i]);
        energy += one[i] * one[i] + other[i] * other[i];
      }
    }
    return differences / energy;
  }
}
