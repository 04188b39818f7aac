package io.github.bartj.raw.reader;

import java.util.Arrays;

/** The energy at each position along one axis. It is 0 where nothing was measured. */
final class Profile {
  private static final double LEAST_CONTRAST = 10;
  private static final double MOST_RIVAL = 0.25;
  private static final int LEAST_WIDTH = 4;

  private final double[] energy;
  private final double[] measured;
  private final int peak;

  Profile(double[] energy) {
    this.energy = energy;
    this.measured = Arrays.stream(energy).filter(value -> value > 0).toArray();
    int best = 0;
    for (int i = 1; i < energy.length; i++) {
      best = energy[i] > energy[best] ? i : best;
    }
    this.peak = best;
  }

  int size() {
    return energy.length;
  }

  int peak() {
    return peak;
  }

  /** The energy at a position as a share of the peak's, and 0 beyond the ends. */
  double share(int position) {
    return position >= 0 && position < energy.length ? energy[position] / energy[peak] : 0;
  }

  /** Whether the peak is in the middle, with about the same energy on both sides. */
  boolean isSymmetric() {
    double ratio = share(peak - 1) / share(peak + 1);
    return peak == energy.length / 2 && ratio > 0.6 && ratio < 1 / 0.6;
  }

  boolean isComplete() {
    return measured.length == energy.length;
  }

  /** Whether one peak stands out, as the centre of k-space does. */
  boolean hasPlainPeak() {
    return contrast() > LEAST_CONTRAST && rival() < MOST_RIVAL;
  }

  /** The peak, in medians. */
  double contrast() {
    double[] sorted = Arrays.stream(measured).sorted().toArray();
    return sorted.length == 0 ? 0 : energy[peak] / sorted[sorted.length / 2];
  }

  /** The most energy at a distance from the peak, as a share of the peak. */
  double rival() {
    double most = 0;
    for (int i = 0; i < energy.length; i++) {
      boolean far = Math.abs(i - peak) > Math.max(LEAST_WIDTH, energy.length / 10);
      most = far ? Math.max(most, energy[i]) : most;
    }
    return most / energy[peak];
  }

  /** The most energy over the least. */
  double range() {
    return energy[peak] / Arrays.stream(measured).min().orElse(0);
  }

  /** How many positions of equal energy would be as concentrated. */
  double width() {
    double sum = 0;
    double squares = 0;
    for (double value : measured) {
      sum += value;
      squares += value * value;
    }
    return sum * sum / squares;
  }

  /** The peak, over the mean energy in the outer half of the axis. */
  double fall() {
    double sum = 0;
    int count = 0;
    for (int i = 0; i < energy.length; i++) {
      if (4 * Math.abs(i - energy.length / 2) > energy.length) {
        sum += energy[i];
        count++;
      }
    }
    return energy[peak] * count / sum;
  }

  /** How many positions lie between the peak and the nearer end. */
  int margin() {
    return Math.min(peak, energy.length - 1 - peak);
  }
}
