package io.github.bartj.raw.reader;

import java.io.IOException;
import java.util.Arrays;
import java.util.IntSummaryStatistics;
import java.util.Optional;

/**
 * The phase encodings of one image of a ParaVision scan, in the order of their measurement.
 *
 * @param steps by axis of phase encoding and then by readout, counted from the centre of k-space
 */
record BrukerSteps(int[][] steps) {
  /** Reads the tables of a scan with two or three axes, if they describe what was played. */
  static Optional<BrukerSteps> of(BrukerParameters scan, int dimensions) throws IOException {
    double[] lines = scan.numbers("PVM_EncGenSteps1");
    double[] partitions = scan.numbers("PVM_EncGenSteps2");
    if (lines.length == 0 || lines.length != partitions.length) {
      // Before there were tables for both axes at once, the partitions were the outer loop.
      double[] inner = scan.numbers("PVM_EncSteps1");
      double[] outer = dimensions == 3 ? scan.numbers("PVM_EncSteps2") : new double[1];
      if ((long) inner.length * outer.length > Readout.MAX_COUNT) {
        throw scan.damaged("they ask for more than 2^24 phase encodings");
      }
      lines = new double[inner.length * outer.length];
      partitions = new double[lines.length];
      Arrays.setAll(lines, i -> inner[i % inner.length]);
      Arrays.setAll(partitions, i -> outer[i / inner.length]);
    }
    return lines.length > 0 && arePlayed(lines, scan.numbers("ACQ_spatial_phase_1"))
        ? Optional.of(new BrukerSteps(new int[][] {whole(scan, lines), whole(scan, partitions)}))
        : Optional.empty();
  }

  int count() {
    return steps[0].length;
  }

  /** How many steps along an axis come before the centre. */
  int centre(int axis) {
    return -Math.min(0, range(axis).getMin());
  }

  /** The size of k-space that holds all steps and has the centre in its middle. */
  int size(int axis) {
    int above = Math.max(0, range(axis).getMax());
    return above == centre(axis) ? 2 * above + 1 : 2 * Math.max(centre(axis), above + 1);
  }

  private IntSummaryStatistics range(int axis) {
    return Arrays.stream(steps[axis]).summaryStatistics();
  }

  /** A method of a laboratory's own may play another table than the one that it states. */
  private static boolean arePlayed(double[] steps, double[] gradients) {
    int count = Math.min(steps.length, gradients.length);
    double unit =
        Arrays.stream(gradients, 0, count).map(Math::abs).sum()
            / Arrays.stream(steps, 0, count).map(Math::abs).sum();
    for (int i = 0; i < count; i++) {
      // Even sizes may be played half a step off, to make them symmetric.
      if (Math.abs(gradients[i] / unit - steps[i]) > 0.75) {
        return false;
      }
    }
    return true;
  }

  private static int[] whole(BrukerParameters scan, double[] steps) throws IOException {
    if (Arrays.stream(steps).anyMatch(step -> step != (int) step || Math.abs(step) > 16_384)) {
      throw scan.damaged("a step of phase encoding is no whole number up to 16384");
    }
    return Arrays.stream(steps).mapToInt(step -> (int) step).toArray();
  }
}
