package io.github.bartj.raw.route;

import io.github.bartj.array.ComplexArray;
import io.github.bartj.array.Shape;
import io.github.bartj.raw.route.Journal.Span;
import io.github.bartj.raw.source.Reading;

/**
 * Each coil's image from density-weighted samples, and their root sum of squares. No weights are
 * exact at the centre of k-space, so a few steps of conjugate gradients take their haze away.
 */
final class GriddingRoute implements Route<TrajectoryFrame> {
  private static final int STEPS = 4;

  private final Slice slice;
  private final Fields fields = new Fields();

  GriddingRoute(Slice slice) {
    this.slice = slice;
  }

  @Override
  public Class<TrajectoryFrame> frames() {
    return TrajectoryFrame.class;
  }

  @Override
  public String method() {
    return Choices.DIRECT;
  }

  @Override
  public boolean suits(TrajectoryFrame frame) {
    return false;
  }

  @Override
  public void reconstruct(TrajectoryFrame frame, ComplexArray image, Span span) {
    if (slice.choices.virtualCoils > 0) {
      slice.chooseCompression(frame.samples().kspace());
    }
    frame.note("gridding" + slice.describeCombination());
    Shape field = fields.of(frame);
    Reading<Shape> job =
        () -> {
          try (ComplexArray kspace = slice.compress(frame.samples().kspace());
              ComplexArray coils =
                  frame.samples().with(kspace).coilImages(field, STEPS, slice.device());
              ComplexArray combined = Slice.combineCoils(coils)) {
            frame.write(combined, image);
            return field;
          }
        };
    var _ = slice.fitted(frame.position(), 1, _ -> job);
  }
}
