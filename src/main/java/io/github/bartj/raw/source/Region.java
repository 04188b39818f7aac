package io.github.bartj.raw.source;

import io.github.bartj.array.Axis;
import io.github.bartj.array.ComplexArray;
import io.github.bartj.array.Shape;
import io.github.bartj.internal.memory.Rounds;
import java.util.stream.StreamSupport;

/** A box in an array of some shape. */
public record Region(long[] start, Shape size) {
  public static Region whole(Shape shape) {
    return new Region(new long[shape.sizes().length], shape);
  }

  public long start(Axis axis) {
    return start[axis.index()];
  }

  /** Narrows the box; the positions count from its own start. */
  public Region range(Axis axis, long from, long to) {
    long[] moved = start.clone();
    moved[axis.index()] += from;
    return new Region(moved, size.with(axis, to - from));
  }

  /** The boxes, first axis fastest, that have size 1 along the given axes. */
  public Iterable<Region> split(Axis... axes) {
    Shape counts = size.only(axes);
    return () ->
        StreamSupport.stream(Rounds.of(counts.elements()).spliterator(), false)
            .map(number -> piece(counts.indices(number), size.without(axes)))
            .iterator();
  }

  /** This box, counted from the start of one that holds it. */
  public Region within(Region outer) {
    long[] moved = start.clone();
    for (int axis = 0; axis < moved.length; axis++) {
      moved[axis] -= outer.start[axis];
    }
    return new Region(moved, size);
  }

  /**
   * The box for the same slices and frames in a companion of k-space, such as maps or calibration
   * lines. Where the companion has fewer frames, its first serves them all.
   */
  public Region in(Shape companion, Shape kspace) {
    Region box = whole(companion);
    for (Axis axis : companion.without(Axis.spatial()).without(Axis.COIL, Axis.AVERAGE).axes()) {
      if (companion.size(axis) == kspace.size(axis)) {
        box = box.range(axis, start(axis), start(axis) + size.size(axis));
      } else if (size.size(axis) < kspace.size(axis)) {
        box = box.range(axis, 0, 1);
      }
    }
    return box;
  }

  public ComplexArray of(ComplexArray array) {
    ComplexArray view = array;
    for (Axis axis : array.shape().axes()) {
      view = view.range(axis, start(axis), start(axis) + size.size(axis));
    }
    return view;
  }

  private Region piece(long[] indices, Shape pieceSize) {
    long[] moved = start.clone();
    for (int axis = 0; axis < indices.length; axis++) {
      moved[axis] += indices[axis];
    }
    return new Region(moved, pieceSize);
  }
}
