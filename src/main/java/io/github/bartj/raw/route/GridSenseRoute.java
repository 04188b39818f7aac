package io.github.bartj.raw.route;

import io.github.bartj.array.ArrayMath;
import io.github.bartj.array.Axis;
import io.github.bartj.array.ComplexArray;
import io.github.bartj.array.Shape;
import io.github.bartj.mri.sampling.DataScale;
import io.github.bartj.raw.route.Journal.Span;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** SENSE on Cartesian k-space. One coil gets the same solver, with a map of 1. */
final class GridSenseRoute implements Route<GridFrame> {
  private static final int ITERATIONS = 60;

  private final Slice slice;

  /** The frames of a slice are nearly always cut alike. */
  private final Map<Cut, Shared> shared = new HashMap<>();

  /** What the frames share. The maps are calibrated, or given, or else 1. */
  private record Shared(
      Optional<Calibration> calibration, Optional<ComplexArray> given, Ladder ladder) {}

  GridSenseRoute(Slice slice) {
    this.slice = slice;
  }

  @Override
  public Class<GridFrame> frames() {
    return GridFrame.class;
  }

  @Override
  public String method() {
    return Choices.SENSE;
  }

  @Override
  public boolean suits(GridFrame frame) {
    return true;
  }

  @Override
  public void reconstruct(GridFrame frame, ComplexArray image, Span span) {
    Coverage coverage = frame.coverage();
    Cut cut = Cut.forCalibration(coverage, slice.plan.solved());
    Shared known = shared.computeIfAbsent(cut, _ -> prepare(frame, cut));
    Unfolding unfolding = new Unfolding(slice, coverage);
    unfolding.requireCoils();
    Level level = slice.plan.source().inspect(() -> level(frame, cut, known));
    Sense sense = new Sense(slice, ITERATIONS, level.brightness());
    frame.note(sense.describe(), cut);
    boolean fills = frame.notesPartialFourier();
    try (ComplexArray outer = coverage.outer(cut.piece(slice.plan.solved()))) {
      GridFrame.Piece<Outcome> piece =
          (plane, kspace, target, own) -> {
            try (GridSamples samples = GridSamples.of(kspace, outer);
                Ladder.Solved solved =
                    known
                        .ladder()
                        .climb(
                            plane,
                            samples,
                            models(known, cut, plane, samples),
                            sense,
                            level.energy(),
                            own)) {
              // The maps of a faint plane, or of noise, may fold by chance.
              Energy data = solved.outcome().residual().data();
              if (known.calibration().isPresent()
                  && data.peaked() > Math.max(data.flat(), level.energy() / 4)) {
                unfolding.requireRoomForFolds(solved, samples, known.calibration().get());
              }
              try (ComplexArray result = fills ? sharpened(solved, coverage) : solved.combined()) {
                target.copyFrom(result.centre(target.shape()));
              }
              return solved.outcome();
            }
          };
      known.ladder().remember(frame.solve(cut, image, span, piece));
    }
  }

  /**
   * What a volume's planes are measured by, since their own level would turn the noise of an empty
   * plane into signal.
   *
   * @param brightness the scale that the prior's weight refers to, or 0 if it is unknown
   * @param energy that of a plane's samples, in the mean
   */
  private record Level(double brightness, double energy) {}

  private Level level(GridFrame frame, Cut cut, Shared known) throws IOException {
    Shape whole = frame.slabs().shape();
    try (ComplexArray all = frame.slabs().centre(Cut.NONE.centre(whole));
        ComplexArray lines = slice.compress(all)) {
      double share = (double) all.shape().elements() / (double) whole.elements();
      double found =
          known
              .calibration()
              .map(calibration -> calibration.brightness(lines))
              .orElseGet(() -> DataScale.ofKspace(lines));
      double planeShare = (double) cut.piece(whole).elements() / (double) whole.elements();
      return new Level(found * Math.sqrt(share), ArrayMath.realDot(lines, lines) * planeShare);
    }
  }

  private Shared prepare(GridFrame first, Cut cut) {
    if (!slice.calibrates()) {
      CalibrationLines.chooseCompression(first);
      return new Shared(Optional.empty(), slice.givenMaps(), new Ladder(slice));
    }
    Calibration calibration =
        slice.owned.own(slice.plan.source().inspect(() -> Calibration.of(first, cut)));
    return new Shared(
        Optional.of(calibration), Optional.empty(), new Ladder(slice, first.compressed(), cut));
  }

  private static List<Model> models(Shared known, Cut cut, int plane, GridSamples samples) {
    if (known.calibration().isPresent()) {
      return known.calibration().get().models(plane, samples);
    }
    return List.of(
        known
            .given()
            .map(maps -> Model.given(cut.piece(maps, plane)))
            .orElseGet(() -> Model.unit(samples.grid())));
  }

  /** Where sets mix, only the coils' own images have a smooth phase. */
  private ComplexArray sharpened(Ladder.Solved solved, Coverage coverage) {
    if (solved.maps().size(Axis.MAPS) == 1 || !slice.calibrates()) {
      return Lines.replace(solved.combined(), image -> sharpened(image, coverage));
    }
    try (ComplexArray coilImages = ComplexArray.allocate(solved.maps().shape().without(Axis.MAPS));
        ComplexArray filled =
            sharpened(ArrayMath.multiply(coilImages, solved.maps(), solved.image()), coverage)) {
      ArrayMath.multiplyConjugate(solved.image(), filled, solved.maps());
      return solved.combined();
    }
  }

  private static ComplexArray sharpened(ComplexArray image, Coverage coverage) {
    Transforms.toKspace(image, Axis.spatial());
    return Transforms.toImage(Pocs.fill(image, coverage), Axis.spatial());
  }
}
