package io.github.bartj.raw.reader;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * Tests whether readouts that have no counters are Cartesian lines in their plain order. Spokes,
 * segments and slices in turn have no single peak. Echoes, slices and directions that take turns
 * make neighbouring readouts resemble each other in a rhythm.
 */
final class LineOrder {
  private static final double MOST_RIVAL = 0.1;
  private static final double MOST_LINES_PER_SAMPLE = 2.5;
  private static final int LONGEST_PERIOD = 16;
  private static final int LEAST_CYCLES = 6;

  /** The least share of the variance that a rhythm explains. */
  private static final double LEAST_SHARE = 0.2;

  /** In standard deviations. Measured plain scans reach 5, and measured others start at 8. */
  private static final double LEAST_SIGNIFICANCE = 7;

  private static final double LEAST_VARIANCE = 1e-5;

  private LineOrder() {}

  /** Takes one frame's readouts in the assumed order, and their energies. */
  static boolean isPlain(Probe probe, List<Readout> lines, Profile profile) throws IOException {
    int samples = lines.getFirst().samples();
    if (!profile.hasPlainPeak()
        || profile.rival() > MOST_RIVAL
        || 8 * profile.margin() < lines.size()
        || lines.size() > MOST_LINES_PER_SAMPLE * samples
        || lines.stream().anyMatch(one -> one.samples() != samples)) {
      return false;
    }
    List<double[]> likeness = new ArrayList<>();
    List<double[]> shift = new ArrayList<>();
    List<double[]> place = new ArrayList<>();
    int first = Math.clamp(profile.peak() - lines.size() / 3, 0, lines.size() - 1);
    int last = Math.min(lines.size() - 1, profile.peak() + lines.size() / 3);
    float[][] before = normalised(probe.samples(lines.get(first)));
    for (Readout line : lines.subList(first + 1, last + 1)) {
      float[][] now = normalised(probe.samples(line));
      likeness.add(new double[] {likeness(before, now)});
      shift.add(new double[] {shift(before, now)});
      place.add(Arrays.stream(now).mapToDouble(coil -> product(coil, coil, 1)[1]).toArray());
      before = now;
    }
    return !hasRhythm(likeness) && !hasRhythm(shift) && !hasRhythm(place);
  }

  private static float[][] normalised(float[][] coils) {
    double norm = Math.sqrt(Probe.energy(coils));
    for (float[] coil : coils) {
      for (int i = 0; i < coil.length && norm > 0; i++) {
        coil[i] = (float) (coil[i] / norm);
      }
    }
    return coils;
  }

  private static double likeness(float[][] first, float[][] second) {
    double real = 0;
    double imaginary = 0;
    for (int coil = 0; coil < first.length; coil++) {
      double[] product = product(first[coil], second[coil], 0);
      real += product[0];
      imaginary += product[1];
    }
    return Math.hypot(real, imaginary);
  }

  /** Its sign says whether the second echo comes later than the first. */
  private static double shift(float[][] first, float[][] second) {
    double sum = 0;
    for (int coil = 0; coil < first.length; coil++) {
      for (int i = 0; i + 2 < first[coil].length; i += 2) {
        sum += Math.sqrt(power(first[coil], i) * power(second[coil], i + 2));
        sum -= Math.sqrt(power(first[coil], i + 2) * power(second[coil], i));
      }
    }
    return sum;
  }

  private static double power(float[] values, int at) {
    return values[at] * values[at] + values[at + 1] * values[at + 1];
  }

  /** An inner product. With itself at a lag of 1, a line's phase says where the object lies. */
  private static double[] product(float[] first, float[] second, int lag) {
    double[] sum = new double[2];
    for (int i = 0, j = 2 * lag; j < second.length; i += 2, j += 2) {
      sum[0] += first[i] * second[j] + first[i + 1] * second[j + 1];
      sum[1] += first[i] * second[j + 1] - first[i + 1] * second[j];
    }
    return sum;
  }

  /** An analysis of variance, with the positions in a cycle as its groups. */
  private static boolean hasRhythm(List<double[]> values) {
    double total = values.size() < 2 ? 0 : variance(values, 1);
    int longest = Math.min(LONGEST_PERIOD, values.size() / LEAST_CYCLES);
    for (int period = 2; period <= longest && total > LEAST_VARIANCE; period++) {
      double share = 1 - variance(values, period) / total;
      if (share > LEAST_SHARE
          && share * values.size() > LEAST_SIGNIFICANCE * Math.sqrt(2.0 * (period - 1))) {
        return true;
      }
    }
    return false;
  }

  private static double variance(List<double[]> values, int period) {
    double squares = 0;
    for (int part = 0; part < values.getFirst().length; part++) {
      for (int start = 0; start < period; start++) {
        double sum = 0;
        int count = 0;
        for (int i = start; i < values.size(); i += period, count++) {
          sum += values.get(i)[part];
          squares += values.get(i)[part] * values.get(i)[part];
        }
        squares -= sum * sum / count;
      }
    }
    return squares / (values.size() - period);
  }
}
