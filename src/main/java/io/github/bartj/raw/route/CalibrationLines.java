package io.github.bartj.raw.route;

import static io.github.bartj.raw.route.Slice.CENTRE;

import io.github.bartj.array.ArrayMath;
import io.github.bartj.array.Axis;
import io.github.bartj.array.ComplexArray;
import io.github.bartj.array.Shape;
import io.github.bartj.internal.memory.Ledger;
import io.github.bartj.mri.Nlinv;
import io.github.bartj.raw.Scan.Part;
import io.github.bartj.raw.source.Region;
import java.io.IOException;

/** Chooses the central lines from which a Cartesian slice gets its coil maps. */
final class CalibrationLines {
  /** The fewest central lines from which ESPIRiT gives maps worth having. */
  private static final int LEAST_CENTRE = 10;

  private static final int LEAST_CENTRE_TO_COMPLETE = 3;
  private static final int COMPLETING_STEPS = 11;

  private CalibrationLines() {}

  /** Separate calibration lines, else the first frame's centre, else the frames' mean centre. */
  static ComplexArray find(Slice slice, Slabs first) throws IOException {
    Plan plan = slice.plan;
    Journal journal = slice.journal;
    if (plan.source().hasSeparateCalibration()) {
      try (Slabs separate = new Slabs(plan, Part.CALIBRATION, slice.frames().iterator().next())) {
        journal.note(Stage.CALIBRATE, "ESPIRiT on the separate calibration lines");
        return separate.centre(CENTRE);
      }
    }
    try (ComplexArray own = first.centre(CENTRE)) {
      if (hasFullCentre(own, LEAST_CENTRE)) {
        journal.note(Stage.CALIBRATE, "ESPIRiT on the centre of k-space");
        return own.share();
      }
      try (ComplexArray mean = meanCentre(slice, own.shape())) {
        if (hasFullCentre(mean, LEAST_CENTRE)) {
          journal.note(Stage.CALIBRATE, "ESPIRiT on the mean of " + slice.frameCount() + " frames");
          return mean.share();
        }
        if (!hasFullCentre(mean, LEAST_CENTRE_TO_COMPLETE)) {
          throw new IllegalArgumentException(
              "k-space ("
                  + slice.region.size()
                  + ") is undersampled and lacks the "
                  + LEAST_CENTRE_TO_COMPLETE
                  + " adjacent central lines that coil maps need at least; give maps");
        }
        journal.note(Stage.CALIBRATE, "ESPIRiT on the centre of k-space, completed by NLINV");
        return completed(mean);
      }
    }
  }

  /** Fills the gaps of the central lines. NLINV's maps have detail in proportion to its grid. */
  private static ComplexArray completed(ComplexArray lines) {
    Shape small = lines.shape().with(Axis.READ, Math.min(CENTRE, lines.size(Axis.READ)));
    Axis[] axes = small.only(Axis.spatial()).axes();
    Shape grid = small;
    for (Axis axis : axes) {
      grid = grid.with(axis, (axes.length == 3 ? 2 : 5) * small.size(axis));
    }
    try (ComplexArray measured = ArrayMath.resize(lines.centre(small), grid);
        Nlinv.Result factors = Nlinv.of(measured).iterations(COMPLETING_STEPS).run();
        ComplexArray coils = ArrayMath.multiply(factors.image(), factors.maps())) {
      return ArrayMath.resize(
          Transforms.toKspace(coils, Axis.spatial()).centre(small), lines.shape());
    }
  }

  private static ComplexArray meanCentre(Slice slice, Shape shape) throws IOException {
    try (ComplexArray sums = ComplexArray.zeros(shape);
        ComplexArray counts = ComplexArray.zeros(shape.without(Axis.COIL))) {
      for (Region frame : slice.frames()) {
        try (Slabs slabs = new Slabs(slice.plan, Part.KSPACE, frame);
            ComplexArray lines = slabs.centre(CENTRE);
            ComplexArray sampled = Coverage.sampled(lines, Axis.COIL)) {
          ArrayMath.combine(sums, 1, sums, 1, lines);
          ArrayMath.combine(counts, 1, counts, 1, sampled);
        }
      }
      return ArrayMath.divide(sums, counts);
    }
  }

  private static boolean hasFullCentre(ComplexArray lines, int size) {
    Shape box = lines.shape();
    for (Axis axis : Axis.spatial()) {
      box = box.with(axis, Math.min(size, box.size(axis)));
    }
    try (ComplexArray sampled = Coverage.sampled(lines.centre(box), Axis.COIL)) {
      return Ledger.skipsWork()
          || ArrayMath.realDot(sampled, sampled) == (double) sampled.shape().elements();
    }
  }
}
