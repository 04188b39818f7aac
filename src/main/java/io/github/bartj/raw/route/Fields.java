package io.github.bartj.raw.route;

import io.github.bartj.array.Axis;
import io.github.bartj.array.Shape;
import java.util.HashMap;
import java.util.Map;

/** The grid that a slice's frames are solved on, which its first frame settles. */
final class Fields {
  private final Map<Shape, Double> known = new HashMap<>();

  /** The matrix, or a wider grid if the object reaches beyond that. */
  Shape of(TrajectoryFrame frame) {
    return frame.samples().widened(widening(frame));
  }

  /** How many times wider than the matrix that is. */
  double widening(TrajectoryFrame frame) {
    return known.computeIfAbsent(frame.samples().grid(), _ -> choose(frame));
  }

  private static double choose(TrajectoryFrame frame) {
    try (Centre centre = Centre.of(frame)) {
      // Gaps put aliases beyond the matrix, which are no part of the object.
      double widening = centre.isFilled(1) ? centre.samples().widening() : 1;
      widening = widening > 1 && centre.isFilled(widening) ? widening : 1;
      if (widening > 1) {
        Shape wide = frame.samples().widened(widening).only(Axis.spatial());
        String sizes = wide + " to " + frame.samples().grid().only(Axis.spatial());
        frame
            .slice()
            .journal
            .note(Stage.CROP, sizes + ", since the object is wider than the image");
      }
      return widening;
    }
  }
}
