package io.github.bartj.raw.route;

import io.github.bartj.array.Axis;
import io.github.bartj.array.ComplexArray;
import io.github.bartj.array.Shape;
import io.github.bartj.mri.Grappa;
import io.github.bartj.raw.route.Journal.Span;
import io.github.bartj.raw.source.Part;
import java.io.IOException;
import java.util.Optional;

/** Fills Cartesian k-space by GRAPPA, and goes on as the inverse FFT does. */
record GrappaRoute(Slice slice) implements Route<GridFrame> {
  /** Fewer adjacent lines than these are no block for calibration. */
  private static final int LEAST_CENTRE = 4;

  private static final int MOST_PARTITIONS = 48;

  @Override
  public Class<GridFrame> frames() {
    return GridFrame.class;
  }

  @Override
  public String method() {
    return "grappa";
  }

  @Override
  public boolean suits(GridFrame frame) {
    return false;
  }

  @Override
  public void reconstruct(GridFrame frame, ComplexArray image, Span span) throws IOException {
    Coverage coverage = frame.coverage();
    if (coverage.isFull()) {
      new InverseFftRoute(slice).reconstruct(frame, image, span);
      return;
    }
    if (slice.choices.virtualCoils > 0) {
      CalibrationLines.chooseCompression(frame);
    }
    frame.note("GRAPPA, inverse FFT" + slice.describeCombination(), Cut.NONE);
    boolean fills = frame.notesPartialFourier();
    try (ComplexArray lines =
        slice.plan.source().inspect(() -> Lines.replace(calibration(frame), slice::compress))) {
      var _ =
          frame.solve(
              Cut.NONE,
              image,
              span,
              (_, kspace, target, _) -> {
                try (ComplexArray filled = Grappa.of(kspace).calibration(lines).run()) {
                  return InverseFftRoute.transform(filled, coverage, fills, target);
                }
              });
    }
  }

  /**
   * Separate calibration lines, else the frame's own centre, else what the frames have together.
   */
  private ComplexArray calibration(GridFrame frame) throws IOException {
    Shape whole = frame.slabs().shape();
    Shape box = whole.with(Axis.PHASE2, Math.min(MOST_PARTITIONS, whole.size(Axis.PHASE2)));
    if (slice.plan.source().hasSeparateCalibration()) {
      try (Slabs separate = new Slabs(slice.plan, Part.CALIBRATION, frame.position())) {
        slice.journal.note(Stage.CALIBRATE, "GRAPPA on the separate calibration lines");
        return separate.centre(box);
      }
    }
    try (ComplexArray own = frame.slabs().centre(box)) {
      if (!Coverage.hasFullCentre(own, LEAST_CENTRE)) {
        slice.journal.note(Stage.CALIBRATE, "GRAPPA on what the frames have together");
        Optional<ComplexArray> together =
            new Turns(slice, Cut.NONE, Cut.NONE.centre(whole)).lines(frame);
        if (together.isPresent()) {
          return together.get();
        }
      }
      slice.journal.note(Stage.CALIBRATE, "GRAPPA on the centre of k-space");
      return own.share();
    }
  }
}
