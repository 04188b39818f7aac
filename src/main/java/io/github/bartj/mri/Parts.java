package io.github.bartj.mri;

import io.github.bartj.array.Axis;
import io.github.bartj.array.ComplexArray;
import io.github.bartj.array.Shape;

/** Goes through an image a part at a time, so that it may be larger than memory. */
final class Parts {
  private Parts() {}

  /** A view of one position, counted with the first axis fastest, along the axes of a shape. */
  static ComplexArray at(ComplexArray image, Shape outer, long position) {
    long[] index = outer.indices(position);
    ComplexArray part = image;
    for (Axis axis : outer.axes()) {
      part = part.slice(axis, index[axis.index()]);
    }
    return part;
  }
}
