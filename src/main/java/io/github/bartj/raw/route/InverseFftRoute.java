package io.github.bartj.raw.route;

import io.github.bartj.array.Axis;
import io.github.bartj.array.ComplexArray;
import io.github.bartj.array.Shape;
import io.github.bartj.raw.route.Journal.Span;

/** The inverse FFT of Cartesian k-space, and the root sum of squares of several coils. */
record InverseFftRoute(Slice slice) implements Route<GridFrame> {
  @Override
  public Class<GridFrame> frames() {
    return GridFrame.class;
  }

  @Override
  public String method() {
    return Choices.DIRECT;
  }

  @Override
  public boolean suits(GridFrame frame) {
    return frame.coverage().isFull() && !slice.choices.setsSolver();
  }

  @Override
  public void reconstruct(GridFrame frame, ComplexArray image, Span span) {
    if (slice.choices.virtualCoils > 0 && slice.awaitsCompression()) {
      CalibrationLines.chooseCompression(frame);
    }
    Coverage coverage = frame.coverage();
    Cut cut = Cut.across(coverage, Axis.READ);
    frame.note("inverse FFT" + slice.describeCombination(), cut);
    boolean fills = coverage.isFull() && frame.notesPartialFourier();
    var _ =
        frame.solve(
            cut, image, span, (_, kspace, target, _) -> transform(kspace, coverage, fills, target));
  }

  /** Overwrites k-space, whose missing side it may fill, and writes the image. */
  static Shape transform(
      ComplexArray kspace, Coverage coverage, boolean fills, ComplexArray image) {
    try (ComplexArray full = fills ? Pocs.fill(kspace, coverage) : kspace.share();
        ComplexArray combined = Slice.combineCoils(Transforms.toImage(full, Axis.spatial()))) {
      return image.copyFrom(combined.centre(image.shape())).shape();
    }
  }
}
