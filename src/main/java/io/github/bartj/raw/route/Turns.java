package io.github.bartj.raw.route;

import io.github.bartj.array.ArrayMath;
import io.github.bartj.array.Axis;
import io.github.bartj.array.ComplexArray;
import io.github.bartj.array.Device;
import io.github.bartj.array.Shape;
import io.github.bartj.internal.Unsettled;
import io.github.bartj.internal.memory.Workspace;
import io.github.bartj.linop.CartesianSense;
import io.github.bartj.linop.LinearOperator;
import io.github.bartj.mri.Pics;
import io.github.bartj.prior.Priors;
import io.github.bartj.raw.route.Journal.Span;
import java.io.IOException;
import java.util.List;
import java.util.Optional;

/**
 * Calibration lines from frames that take turns on the centre of k-space.
 *
 * <p>Frames of different contrast or phase put a ghost into their mean, just where the frames' own
 * aliases lie. Maps made from that fit every sample and still cannot unfold, so no residual shows
 * it. A mean is therefore put to a test: its maps must predict one frame's lines from the others'.
 */
final class Turns {
  private static final double GOOD = 0.02;
  private static final double WORST = 0.04;
  private static final int WINDOWS = 8;
  private static final int STEPS = 30;

  private final Slice slice;
  private final Cut cut;
  private final Shape box;

  /** Frames with weights that peak in the middle, which cancels a steady change, or with none. */
  private record Window(long first, long count, boolean peaks) {
    double weight(long i) {
      return peaks ? (double) Math.min(i + 1, count - i) : 1;
    }
  }

  Turns(Slice slice, Cut cut, Shape box) {
    this.slice = slice;
    this.cut = cut;
    this.box = box;
  }

  /** Returns nothing if the frames do not fill the centre together, and refuses if they differ. */
  Optional<ComplexArray> lines(GridFrame frame) throws IOException {
    long period = period();
    if (period == 0) {
      return Optional.empty();
    }
    Window best = new Window(0, slice.frameCount(), false);
    double least;
    try (ComplexArray own = frame.slabs().centre(box);
        ComplexArray opposite = CalibrationLines.centre(slice, period / 2, box);
        ComplexArray first = Coverage.sampled(own, Axis.COIL);
        ComplexArray second = Coverage.sampled(opposite, Axis.COIL)) {
      // What only one of the two frames has.
      ArrayMath.combine(first, 1, first, -1, second);
      ArrayMath.positive(second, ArrayMath.scale(second, first, -1));
      List<ComplexArray> patterns = List.of(ArrayMath.positive(first, first), second);
      double noise = noise(own);
      least = error(best, patterns, noise);
      long length = 2 * period - 1;
      long last = slice.frameCount() - length;
      for (long start = last; start >= 0 && least > GOOD; start -= last / WINDOWS + 1) {
        Window window = new Window(start, length, true);
        double error = error(window, patterns, noise);
        best = error < least ? window : best;
        least = Math.min(error, least);
      }
    }
    if (least > WORST) {
      throw new Unsettled(
          "the frames of k-space ("
              + slice.region.size()
              + ") take turns on the central lines, but differ too much in contrast or phase to"
              + " give coil maps together, or the coils are too few; give maps",
          "maps");
    }
    slice.journal.note(Stage.CALIBRATE, "ESPIRiT on the mean of " + best.count() + " frames");
    return Optional.of(mean(best));
  }

  /** How many frames it takes to fill the centre, or 0. */
  private long period() throws IOException {
    try (ComplexArray seen = ComplexArray.zeros(box.without(Axis.COIL))) {
      for (long frame = 0; frame < slice.frameCount(); frame++) {
        try (ComplexArray lines = CalibrationLines.centre(slice, frame, box);
            ComplexArray sampled = Coverage.sampled(lines, Axis.COIL)) {
          ArrayMath.combine(seen, 1, seen, 1, sampled);
        }
        if (Coverage.hasFullCentre(seen, CalibrationLines.LEAST_CENTRE)) {
          return frame + 1;
        }
      }
      return 0;
    }
  }

  private ComplexArray mean(Window window) throws IOException {
    try (ComplexArray sums = ComplexArray.zeros(box);
        ComplexArray counts = ComplexArray.zeros(box.without(Axis.COIL))) {
      for (long i = 0; i < window.count(); i++) {
        try (ComplexArray lines = CalibrationLines.centre(slice, window.first() + i, box);
            ComplexArray sampled = Coverage.sampled(lines, Axis.COIL)) {
          ArrayMath.combine(sums, 1, sums, window.weight(i), lines);
          ArrayMath.combine(counts, 1, counts, window.weight(i), sampled);
        }
      }
      return ArrayMath.divide(sums, counts);
    }
  }

  private static double noise(ComplexArray lines) {
    try (ComplexArray outer = Coverage.of(lines).outer(lines.shape().only(Axis.spatial()));
        GridSamples samples = GridSamples.of(lines, outer)) {
      return samples.noise();
    }
  }

  /** The share of a window's mean, less its noise, that its maps fail to predict. */
  private double error(Window window, List<ComplexArray> patterns, double noise)
      throws IOException {
    int middle = (int) (box.elements() / cut.piece(box).elements() / 2);
    Shape small = cut.piece(box);
    small = small.with(Axis.READ, Math.min(Slice.CENTRE, small.size(Axis.READ)));
    // A finer grid lets the image go on beyond the box, which would else ring against the maps'
    // edge.
    Shape grid = small.without(Axis.COIL);
    for (Axis axis : grid.axes()) {
      grid = grid.with(axis, grid.size(axis) < Slice.CENTRE ? grid.size(axis) : 2 * Slice.CENTRE);
    }
    try (Workspace owner = new Workspace()) {
      ComplexArray plane = owner.own(cut.transformed(owner.own(mean(window)), middle));
      ComplexArray all =
          owner.own(ArrayMath.resize(plane.centre(small), grid.broadcast(small.only(Axis.COIL))));
      double norm = ArrayMath.norm(all);
      if (norm == 0 || !Coverage.hasFullCentre(all, CalibrationLines.LEAST_CENTRE)) {
        return Double.POSITIVE_INFINITY;
      }
      Span unreported = slice.journal.all().part(0, 0);
      Optional<ComplexArray> found =
          CoilMaps.of(all).espirit(all, grid, noise, CoilMaps.Setting.USUAL, unreported);
      if (found.isEmpty()) {
        return Double.POSITIVE_INFINITY;
      }
      ComplexArray maps = owner.own(found.get());
      ComplexArray known = owner.own(Coverage.sampled(all, Axis.COIL));
      LinearOperator encoding = owner.own(CartesianSense.of(maps, known));
      double worst = 0;
      for (ComplexArray pattern : patterns) {
        ComplexArray hidden = cut.piece(pattern, middle).centre(small.without(Axis.COIL));
        ComplexArray kept = owner.own(ArrayMath.resize(hidden, grid));
        if (window.peaks()) {
          // The frames are known to differ by now, so one frame's lines must predict all others.
          ArrayMath.multiply(kept, kept, known);
        } else {
          ArrayMath.positive(kept, ArrayMath.combine(kept, -1, kept, 1, known));
        }
        if (ArrayMath.norm(kept) == 0) {
          continue;
        }
        Pics pics = Pics.of(all, maps).device(Device.cpu()).pattern(kept).iterations(STEPS);
        ComplexArray predicted =
            owner.own(encoding.apply(owner.own(pics.prior(Priors.l2(0.001)).run())));
        double missed = ArrayMath.norm(ArrayMath.combine(predicted, 1, predicted, -1, all));
        worst = Math.max(worst, missed * missed - 2 * noise * (double) small.elements());
      }
      return Math.sqrt(worst) / norm;
    }
  }
}
