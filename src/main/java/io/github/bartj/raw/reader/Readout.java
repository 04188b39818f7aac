package io.github.bartj.raw.reader;

import io.github.bartj.array.Axis;
import io.github.bartj.internal.files.ElementType;
import io.github.bartj.internal.files.Numbers;
import java.nio.ByteOrder;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The header of one readout of all coils, in the terms that twix and MRD share.
 *
 * @param at where its first coil's first sample lies in the file
 * @param coilStride the bytes from one coil's samples to the next's
 * @param centre the sample, line and partition at the centre of k-space, as the file claims them; a
 *     backward readout's sample is counted after its reversal
 * @param counters the loop counters, in the order of the constants here
 * @param trajectoryAt where its coordinates lie in the file
 * @param dimensions how many coordinates each sample has there
 * @param gains each coil's complex factor, if its samples were recorded at another gain
 * @param numbers how the file spells its samples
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
    int dimensions,
    float @Nullable [] gains,
    Numbers numbers) {

  /** How twix and MRD spell their samples. */
  static final Numbers FLOATS = Numbers.of(ElementType.COMPLEX64, ByteOrder.LITTLE_ENDIAN);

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
    IMAGE("image"),
    IMAGE_AND_CALIBRATION("image"),
    CALIBRATION("calibration only"),
    PHASE_CORRECTION("phase-correction"),
    CALIBRATION_PHASE_CORRECTION("calibration-phase-correction"),
    NOISE("noise"),
    DUMMY("dummy"),
    NAVIGATOR("navigator or feedback"),
    STABILISATION("phase stabilisation"),
    COIL_CORRECTION("surface-coil correction"),
    OTHER_ENCODING("of another encoding space"),
    EMPTY("without samples");

    final String label;

    Kind(String label) {
      this.label = label;
    }

    boolean hasUse() {
      return compareTo(NOISE) <= 0;
    }
  }

  /** One that is only counted. */
  static Readout unused(Kind kind) {
    return new Readout(
        kind, 0, 0, 0, 0, false, new char[3], new char[SEGMENT + 1], 0, 0, null, FLOATS);
  }

  /** Counts a centre from the other end if the samples are stored backwards, as MRpro does. */
  static char centreAfterReversal(int stored, int samples, boolean reversed) {
    return (char) (stored <= 0 || stored >= samples ? 0 : reversed ? samples - stored : stored);
  }

  /** Its kind, where a line for both image and calibration is an image line. */
  Kind use() {
    return kind == Kind.IMAGE_AND_CALIBRATION ? Kind.IMAGE : kind;
  }

  /** A key that readouts share if they have one slice, echo, repetition and so on. */
  String frame() {
    return new String(counters, SLICE, SEGMENT - SLICE);
  }

  /** A key that readouts share if they have one place in k-space. */
  String place() {
    return new String(counters, 0, SEGMENT);
  }

  /** Where its last coil's samples end in the file. */
  long end() {
    return at + (coils - 1L) * coilStride + (long) samples * numbers.bytes();
  }

  /** The sample at the centre of k-space. Files that do not know it say 0. */
  int centreSample() {
    return centre[0] > 0 && centre[0] < samples ? centre[0] : samples / 2;
  }

  Readout withCounters(char[] others) {
    return new Readout(
        kind,
        at,
        coilStride,
        samples,
        coils,
        reversed,
        centre,
        others,
        trajectoryAt,
        dimensions,
        gains,
        numbers);
  }

  Readout withCentre(int sample, int line, int partition) {
    char[] other = {(char) sample, (char) line, (char) partition};
    return new Readout(
        kind,
        at,
        coilStride,
        samples,
        coils,
        reversed,
        other,
        counters,
        trajectoryAt,
        dimensions,
        gains,
        numbers);
  }

  /** Neither reversed nor corrected. */
  Readout asStored() {
    return new Readout(
        kind,
        at,
        coilStride,
        samples,
        coils,
        false,
        centre,
        counters,
        trajectoryAt,
        dimensions,
        null,
        numbers);
  }
}
