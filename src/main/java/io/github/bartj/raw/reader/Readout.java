package io.github.bartj.raw.reader;

import io.github.bartj.array.Axis;
import io.github.bartj.internal.memory.View;
import java.util.List;

/**
 * The header of one readout of all coils, in the terms that twix and MRD share.
 *
 * @param at where its first coil's first sample lies in the file
 * @param coilStride the bytes from one coil's samples to the next's
 * @param centre the sample, line and partition at the centre of k-space, as the file claims them
 * @param counters the loop counters, in the order of the constants here
 * @param trajectoryAt where its coordinates lie in the file
 * @param dimensions how many coordinates each sample has there
 */
record Readout(
    Kind kind,
    long at,
    int coilStride,
    int samples,
    int coils,
    boolean reversed,
    char[] centre,
    char[] counters,
    long trajectoryAt,
    int dimensions) {

  /** The most readouts in one measurement. */
  static final int MAX_COUNT = 1 << 24;

  static final int LINE = 0;
  static final int PARTITION = 1;
  static final int AVERAGE = 2;
  static final int SLICE = 3;

  /** The segment and the user's counters come after those that have an axis. */
  static final int SEGMENT = 8;

  /** The axis of each counter before {@link #SEGMENT}, as BART's twixread assigns them. */
  static final List<Axis> AXES =
      List.of(
          Axis.PHASE1,
          Axis.PHASE2,
          Axis.AVERAGE,
          Axis.SLICE,
          Axis.ECHO,
          Axis.COEFFICIENT,
          Axis.TIME,
          Axis.TIME2);

  static final List<String> COUNTER_NAMES =
      List.of(
          "line", "partition", "average", "slice", "echo", "phase", "repetition", "set", "segment");

  enum Kind {
    IMAGE,
    IMAGE_AND_CALIBRATION,
    CALIBRATION,
    PHASE_CORRECTION,
    CALIBRATION_PHASE_CORRECTION,
    NOISE,
    /** Dummy scans, feedback, navigators and the like. */
    OTHER
  }

  /** Where its last coil's samples end in the file. */
  long end() {
    return at + (coils - 1L) * coilStride + (long) samples * View.ELEMENT;
  }

  /** The sample at the centre of k-space. Files that do not know it say 0. */
  int centreSample() {
    return centre[0] > 0 && centre[0] < samples ? centre[0] : samples / 2;
  }

  Readout withCounters(char[] others) {
    return new Readout(
        kind, at, coilStride, samples, coils, reversed, centre, others, trajectoryAt, dimensions);
  }

  Readout forwards() {
    return new Readout(
        kind, at, coilStride, samples, coils, false, centre, counters, trajectoryAt, dimensions);
  }
}
