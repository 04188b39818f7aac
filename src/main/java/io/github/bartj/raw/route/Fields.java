package io.github.bartj.raw.route;

import io.github.bartj.array.Axis;
import io.github.bartj.array.Shape;
import java.util.HashMap;
import java.util.Map;

/** The grid that a slice's frames are solved on, which its first frame settles. */
final class Fields {
  private final Map<Shape, Shape> known = new HashMap<>();

  /** The matrix, or a wider grid if the object reaches beyond that. */
  Shape of(TrajectoryFrame frame) {
    return known.computeIfAbsent(frame.samples().grid(), _ -> choose(frame));
  }

  private static Shape choose(TrajectoryFrame frame) {
    Shape matrix = frame.samples().grid();
    try (Centre centre = Centre.of(frame)) {
      if (!centre.samples().showsWiderObject()) {
        return matrix;
      }
    }
    Shape wide = frame.samples().widened();
    String sizes = wide.only(Axis.spatial()) + " to " + matrix.only(Axis.spatial());
    frame.slice().journal.note(Stage.CROP, sizes + ", since the object is wider than the image");
    return wide;
  }
}
