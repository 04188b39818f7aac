package io.github.bartj.internal.pulseq;

import java.util.Arrays;

/** A function of time in straight pieces, which is 0 outside them. */
final class Waveform {
  private final double[] times;
  private final double[] starts;
  private final double[] slopes;
  private final double[] areas;

  private Waveform(double[] times, double[] starts, double[] slopes) {
    this.times = times;
    this.starts = starts;
    this.slopes = slopes;
    areas = new double[times.length];
    for (int piece = 0; piece < starts.length; piece++) {
      areas[piece + 1] = areas[piece] + partOf(piece, times[piece + 1] - times[piece]);
    }
  }

  /** Joins corners, whose times do not fall. */
  static Waveform through(double[] times, double[] values) {
    double[] slopes = new double[times.length - 1];
    Arrays.setAll(
        slopes,
        i -> times[i + 1] > times[i] ? (values[i + 1] - values[i]) / (times[i + 1] - times[i]) : 0);
    return new Waveform(times, Arrays.copyOf(values, slopes.length), slopes);
  }

  /**
   * Takes each sample as the mean of its cell. Joining the samples would cut the corners, and those
   * errors add up over a train of blips.
   */
  static Waveform ofCells(double[] samples, double raster) {
    int count = samples.length;
    double[] times = new double[count + 1];
    double[] starts = new double[count];
    double[] slopes = new double[count];
    for (int i = 0; i < count; i++) {
      int before = Math.max(i - 1, 0);
      int after = Math.min(i + 1, count - 1);
      slopes[i] = (samples[after] - samples[before]) / (Math.max(1, after - before) * raster);
      starts[i] = samples[i] - slopes[i] * raster / 2;
      times[i + 1] = (i + 1) * raster;
    }
    return new Waveform(times, starts, slopes);
  }

  double end() {
    return times[starts.length];
  }

  int pieces() {
    return starts.length;
  }

  /** When a piece starts. */
  double corner(int piece) {
    return times[piece];
  }

  double value(double time) {
    if (time < times[0] || time >= end()) {
      return 0;
    }
    int piece = pieceAt(time);
    return starts[piece] + slopes[piece] * (time - times[piece]);
  }

  /** The integral up to a time. */
  double area(double time) {
    if (time <= times[0] || time >= end()) {
      return time <= times[0] ? 0 : areas[starts.length];
    }
    int piece = pieceAt(time);
    return areas[piece] + partOf(piece, time - times[piece]);
  }

  private int pieceAt(double time) {
    int found = Arrays.binarySearch(times, time);
    return found < 0 ? ~found - 1 : found;
  }

  private double partOf(int piece, double duration) {
    return (starts[piece] + slopes[piece] * duration / 2) * duration;
  }
}
