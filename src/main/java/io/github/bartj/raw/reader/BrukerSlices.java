package io.github.bartj.raw.reader;

import io.github.bartj.io.Geometry.Vector;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** Where the slices or slabs of a ParaVision scan lie, as its own images state it. */
final class BrukerSlices {
  /**
   * The receiver's frequency centres the readout, but the phase encodings are left to the
   * reconstruction.
   *
   * @param offsets what remains along the two axes of phase encoding, in millimetres
   */
  record Slice(Pose pose, double[] offsets) {}

  private BrukerSlices() {}

  static List<Slice> of(BrukerParameters scan, int count, boolean volume) throws IOException {
    double[] packages = scan.numbers("PVM_SPackArrNSlices");
    double[] axes = scan.numbers("PVM_SPackArrGradOrient", 9 * packages.length);
    double[] read = scan.numbers("ACQ_read_offset", count);
    double[] phase = scan.numbers("ACQ_phase1_offset", count);
    double[] across = scan.numbers("ACQ_slice_offset", count);
    if (volume && scan.has("PVM_EffPhase2Offset")) {
      double[] effective = scan.numbers("PVM_EffPhase2Offset", count);
      Arrays.setAll(across, i -> -effective[i]);
    }
    List<Slice> slices = new ArrayList<>();
    for (int pack = 0; pack < packages.length; pack++) {
      Vector first = direction(axes, 9 * pack);
      Vector second = direction(axes, 9 * pack + 3);
      // Partitions are encoded against the slice gradient.
      Vector third = direction(axes, 9 * pack + 6).times(-1);
      int end = slices.size() + scan.counted("PVM_SPackArrNSlices", packages[pack]);
      for (int i = slices.size(); i < Math.min(end, count); i++) {
        Vector centre = first.times(-read[i]).plus(-phase[i], second).plus(across[i], third);
        double[] offsets = {phase[i], volume ? -across[i] : 0};
        slices.add(new Slice(new Pose(centre, first, second, third), offsets));
      }
    }
    if (slices.size() != count) {
      throw scan.damaged("the packages hold " + slices.size() + " slices, not " + count);
    }
    return slices;
  }

  /** The direction in which an image's index rises, from that of its gradient in the subject. */
  private static Vector direction(double[] axes, int at) {
    return new Vector(axes[at], axes[at + 1], -axes[at + 2]);
  }
}
