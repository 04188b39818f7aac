package io.github.bartj.array;

import io.github.bartj.internal.memory.View;

/** Products that are summed along the axes where only the output has size 1. */
final class Products {
  private Products() {}

  static ComplexArray add(ComplexArray out, ComplexArray x, ComplexArray y, boolean conjugateY) {
    if (sums(out, x, y) && (overlap(out, x) || overlap(out, y))) {
      throw new IllegalArgumentException("a sum cannot be written over its own terms");
    }
    return Operation.update(
        out, x, y, conjugateY ? 1 : 0, 0, (p, o, u, v, c, _) -> p.multiplyAdd(o, u, v, c != 0));
  }

  static ComplexArray set(ComplexArray out, ComplexArray x, ComplexArray y, boolean conjugateY) {
    if (!sums(out, x, y)) {
      return Operation.update(
          out, x, y, conjugateY ? 1 : 0, 0, (p, o, u, v, c, _) -> p.multiply(o, u, v, c != 0));
    }
    if (overlap(out, x) || overlap(out, y)) {
      try (ComplexArray apart = set(out.like(out.shape()), x, y, conjugateY)) {
        return out.copyFrom(apart);
      }
    }
    Operation.requireUsable(x, y);
    Operation.requireUsable(out, x);
    return add(out.fill(0, 0), x, y, conjugateY);
  }

  /** The reciprocal waits in the output, unless that holds x or y is the smaller. */
  static ComplexArray divide(ComplexArray out, ComplexArray x, ComplexArray y) {
    x.shape().requireBroadcastsTo(out.shape(), "the input", "the output");
    y.shape().requireBroadcastsTo(out.shape(), "the second input", "the output");
    if (!overlap(out, x) && y.shape().equals(out.shape())) {
      Operation.requireUsable(x, y);
      return set(out, x, ArrayMath.reciprocal(out, y), false);
    }
    try (ComplexArray inverse = ArrayMath.reciprocal(y)) {
      return set(out, x, inverse, false);
    }
  }

  /** Checks the shapes of a product, and tells whether it is summed along any axis. */
  private static boolean sums(ComplexArray out, ComplexArray x, ComplexArray y) {
    boolean sums = false;
    for (int axis = 0; axis < View.AXES; axis++) {
      long kept = View.of(out).size(axis);
      long first = View.of(x).size(axis);
      long second = View.of(y).size(axis);
      long size = Math.max(kept, Math.max(first, second));
      if ((kept != 1 && kept != size)
          || (first != 1 && first != size)
          || (second != 1 && second != size)) {
        throw new IllegalArgumentException(
            "cannot multiply "
                + x.shape()
                + " by "
                + y.shape()
                + " into "
                + out.shape()
                + ": they differ along "
                + Axis.of(axis).describe());
      }
      sums |= kept < size;
    }
    return sums;
  }

  static boolean overlap(ComplexArray x, ComplexArray y) {
    return View.of(x).overlaps(View.of(y));
  }
}
