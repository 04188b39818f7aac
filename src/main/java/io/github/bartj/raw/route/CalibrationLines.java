package io.github.bartj.raw.route;

import io.github.bartj.array.ArrayMath;
import io.github.bartj.array.Axis;
import io.github.bartj.array.ComplexArray;
import io.github.bartj.array.Shape;
import io.github.bartj.internal.Unsettled;
import io.github.bartj.mri.Nlinv;
import io.github.bartj.raw.source.Part;
import io.github.bartj.raw.source.Reading;
import java.io.IOException;
import java.util.Optional;
import java.util.function.Function;

/** Chooses the central lines from which a Cartesian slice gets its coil maps. */
final class CalibrationLines {
  /** The fewest central lines from which ESPIRiT gives maps worth having. */
  static final int LEAST_CENTRE = 10;

  private static final int LEAST_CENTRE_TO_COMPLETE = 3;
  private static final int COMPLETING_STEPS = 11;
  private static final int SURVEYED_FRAMES = 8;

  private CalibrationLines() {}

  /** Settles the slice's compression by a frame's own central lines, for want of a calibration. */
  static void chooseCompression(GridFrame frame) {
    Slice slice = frame.slice();
    Reading<Slice> choice =
        () -> {
          try (ComplexArray lines = frame.slabs().centre(Cut.NONE.centre(frame.slabs().shape()))) {
            slice.chooseCompression(lines);
            return slice;
          }
        };
    if (slice.awaitsCompression()) {
      var _ = slice.plan.source().inspect(choice);
    }
  }

  /** Lines for the caller to close, and whether NLINV filled their gaps. */
  record Found(ComplexArray lines, boolean completed) {}

  static ComplexArray find(GridFrame first, Cut cut) throws IOException {
    return choose(first, cut).lines();
  }

  /** Separate calibration lines, else a frame's own centre, else what the frames have together. */
  static Found choose(GridFrame first, Cut cut) throws IOException {
    Slice slice = first.slice();
    Shape box = cut.centre(first.slabs().shape());
    if (slice.plan.source().hasSeparateCalibration()) {
      try (Slabs separate = new Slabs(slice.plan, Part.CALIBRATION, first.position())) {
        slice.journal.note(Stage.CALIBRATE, "ESPIRiT on the separate calibration lines");
        return new Found(separate.centre(box), false);
      }
    }
    try (ComplexArray own = strongest(first, box)) {
      if (Coverage.hasFullCentre(own, LEAST_CENTRE)) {
        slice.journal.note(Stage.CALIBRATE, "ESPIRiT on the centre of k-space");
        return new Found(own.share(), false);
      }
      Optional<ComplexArray> together = new Turns(slice, cut, box).lines(first);
      if (together.isPresent()) {
        return new Found(together.get(), false);
      }
      if (!Coverage.hasFullCentre(own, LEAST_CENTRE_TO_COMPLETE)) {
        throw new Unsettled(
            "k-space ("
                + slice.region.size()
                + ") is undersampled and lacks the "
                + LEAST_CENTRE_TO_COMPLETE
                + " adjacent central lines that coil maps need at least; give maps",
            "maps");
      }
      slice.journal.note(Stage.CALIBRATE, "ESPIRiT on the centre of k-space, completed by NLINV");
      return new Found(
          cut.axis().filter(axis -> axis != Axis.READ).isEmpty()
              ? completed(own)
              : completedInPlanes(own, cut.axis().get()),
          true);
    }
  }

  static ComplexArray centre(Slice slice, long frame, Shape box) throws IOException {
    try (Slabs slabs = new Slabs(slice.plan, Part.KSPACE, slice.frame(frame))) {
      return slabs.centre(box);
    }
  }

  /** The first frame may be the one whose signal an inversion pulse has nulled. */
  private static ComplexArray strongest(GridFrame first, Shape box) throws IOException {
    long frames = first.slice().frameCount();
    ComplexArray best = first.slabs().centre(box);
    try {
      long step = Math.ceilDiv(frames, SURVEYED_FRAMES);
      for (long frame = frames - 1; frame > 0; frame -= step) {
        try (ComplexArray other = centre(first.slice(), frame, box)) {
          boolean full = Coverage.hasFullCentre(other, LEAST_CENTRE);
          boolean stronger = ArrayMath.norm(other) > 2 * ArrayMath.norm(best);
          if (full == Coverage.hasFullCentre(best, LEAST_CENTRE) ? stronger : full) {
            best.copyFrom(other);
          }
        }
      }
      return best.share();
    } finally {
      best.close();
    }
  }

  private static ComplexArray completedInPlanes(ComplexArray lines, Axis axis) {
    try (ComplexArray planes = Transforms.toImage(lines.copy(), axis);
        ComplexArray full = completed(planes.transpose(axis, Axis.SLICE))) {
      return Transforms.toKspace(planes.copyFrom(full.transpose(axis, Axis.SLICE)), axis).share();
    }
  }

  /** Fills the gaps of the central lines. */
  private static ComplexArray completed(ComplexArray lines) {
    Shape small = lines.shape().with(Axis.READ, Math.min(Slice.CENTRE, lines.size(Axis.READ)));
    Function<Shape, Nlinv.Result> inversion =
        grid -> {
          try (ComplexArray measured = ArrayMath.resize(lines.centre(small), grid)) {
            return factors(Nlinv.of(measured));
          }
        };
    try (ComplexArray full = completed(small, inversion)) {
      return ArrayMath.resize(full, lines.shape());
    }
  }

  /**
   * Returns a central box of the k-space that NLINV finds. Its maps have detail in proportion to
   * its grid, so the inversion is given one that is larger than the box.
   */
  static ComplexArray completed(Shape box, Function<Shape, Nlinv.Result> inversion) {
    Axis[] axes = box.only(Axis.spatial()).axes();
    Shape grid = box;
    for (Axis axis : axes) {
      grid = grid.with(axis, (axes.length == 3 ? 2 : 5) * Math.min(Slice.CENTRE, box.size(axis)));
    }
    try (Nlinv.Result factors = inversion.apply(grid);
        ComplexArray coils = ArrayMath.multiply(factors.image(), factors.maps())) {
      return Transforms.toKspace(coils, Axis.spatial()).centre(box).copy();
    }
  }

  static Nlinv.Result factors(Nlinv problem) {
    return problem.iterations(COMPLETING_STEPS).run();
  }
}
