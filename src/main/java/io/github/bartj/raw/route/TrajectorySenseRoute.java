package io.github.bartj.raw.route;

import io.github.bartj.array.Axis;
import io.github.bartj.array.ComplexArray;
import io.github.bartj.array.Shape;
import io.github.bartj.raw.route.Journal.Span;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.Function;

/** Density-weighted SENSE on a trajectory. */
final class TrajectorySenseRoute implements Route<TrajectoryFrame> {
  private static final int ITERATIONS = 30;
  private static final int COILS_FOR_TWO_SETS = 4;

  private final Slice slice;
  private final Fields fields = new Fields();

  /** By the frames' grid, since a stack's last frame may be cut short and be no stack. */
  private final Map<Shape, Shared> shared = new HashMap<>();

  private record Shared(
      Ladder ladder, BiFunction<TrajectoryFrame, TrajectorySamples, List<Model>> models) {}

  TrajectorySenseRoute(Slice slice) {
    this.slice = slice;
  }

  @Override
  public Class<TrajectoryFrame> frames() {
    return TrajectoryFrame.class;
  }

  @Override
  public String method() {
    return Choices.SENSE;
  }

  @Override
  public boolean suits(TrajectoryFrame frame) {
    return true;
  }

  @Override
  public void reconstruct(TrajectoryFrame frame, ComplexArray image, Span span) throws IOException {
    Shared known = shared.get(frame.samples().grid());
    if (known == null) {
      slice.chooseCompression(frame.samples().kspace());
      known = prepare(frame);
      shared.put(frame.samples().grid(), known);
    }
    Sense sense = new Sense(slice, ITERATIONS, 0);
    frame.note(sense.describe());
    var models = known.models();
    frame.solve(known.ladder(), samples -> models.apply(frame, samples), sense, image, span);
  }

  private Shared prepare(TrajectoryFrame first) throws IOException {
    if (!slice.calibrates()) {
      Model only =
          slice
              .givenMaps()
              .map(maps -> Model.given(first.inPlanes(maps)))
              .orElseGet(() -> Model.unit(fields.of(first)));
      return new Shared(new Ladder(slice), (_, _) -> List.of(only));
    }
    Shape field = fields.of(first);
    ComplexArray lines;
    try (Centre centre = Centre.pooled(first)) {
      boolean filled = centre.isFilled(1);
      lines =
          slice.owned.own(filled ? centre.lines(fields.widening(first)) : centre.completedLines());
      slice.journal.note(
          Stage.CALIBRATE,
          filled
              ? "ESPIRiT on the gridded centre of k-space"
              : "ESPIRiT on the centre of k-space, completed by NLINV");
    }
    CoilMaps maps = CoilMaps.of(lines);
    Ladder ladder = new Ladder(slice, field.with(Axis.COIL, slice.compressedCoils()), Cut.NONE);
    return new Shared(ladder, (frame, samples) -> models(frame, samples, field, lines, maps));
  }

  private List<Model> models(
      TrajectoryFrame frame,
      TrajectorySamples samples,
      Shape field,
      ComplexArray lines,
      CoilMaps maps) {
    BiFunction<ComplexArray, CoilMaps.Setting, Function<Span, Optional<ComplexArray>>> espirit =
        (centre, setting) -> span -> maps.espirit(centre, field, noise(samples), setting, span);
    Function<Span, Optional<ComplexArray>> own =
        span -> {
          if (slice.frameCount() == 1) {
            return Optional.empty();
          }
          try (Centre centre = Centre.of(frame);
              ComplexArray alone =
                  centre.isFilled(1)
                      ? centre.lines(fields.widening(frame))
                      : centre.completedLines()) {
            return espirit.apply(alone, CoilMaps.Setting.ONE_SET).apply(span);
          }
        };
    // A widened field holds what would fold, and a second set on few coils fits any samples.
    boolean folds = field.equals(samples.grid()) && slice.compressedCoils() >= COILS_FOR_TWO_SETS;
    List<Model> models = new ArrayList<>();
    models.add(new Model("ESPIRiT", true, espirit.apply(lines, CoilMaps.Setting.ONE_SET)));
    if (folds) {
      models.add(new Model("2 sets of maps", true, espirit.apply(lines, CoilMaps.Setting.USUAL)));
    }
    models.add(new Model("maps of the frame's own", false, own));
    CoilMaps.Setting small = CoilMaps.Setting.SMALL.folding(folds);
    models.add(new Model("a smaller kernel", true, espirit.apply(lines, small)));
    models.add(new Model("NLINV's maps", false, span -> samples.nlinv(maps, field, span)));
    return models;
  }

  /** Of the fitted centre, in which several samples share each cell. */
  private static double noise(TrajectorySamples samples) {
    double voxels = (double) samples.grid().only(Axis.spatial()).elements();
    return samples.noise() * Math.min(1, voxels / (double) samples.roots().shape().elements()) / 2;
  }
}
