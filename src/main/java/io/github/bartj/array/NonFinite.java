package io.github.bartj.array;

import static io.github.bartj.array.ArrayMath.realDot;

import java.util.Arrays;

/** Finds the first element that is infinite or not a number. */
final class NonFinite {
  private NonFinite() {}

  static void refuse(ComplexArray x, String name) {
    if (!Double.isFinite(realDot(x, x))) {
      long[] index = firstNotFinite(x);
      Complex value = elementAt(x, index);
      throw new IllegalArgumentException(
          name
              + " is not finite: "
              + (float) value.real()
              + " + "
              + (float) value.imaginary()
              + "i at index "
              + Arrays.toString(index));
    }
  }

  private static Complex elementAt(ComplexArray x, long[] index) {
    ComplexArray one = x;
    for (int axis = 0; axis < index.length; axis++) {
      one = one.slice(Axis.of(axis), index[axis]);
    }
    float[] parts = one.toFloatArray();
    return new Complex(parts[0], parts[1]);
  }

  /** Bisects each axis, last first, so the search costs about two passes. */
  private static long[] firstNotFinite(ComplexArray x) {
    long[] index = new long[x.shape().rank()];
    ComplexArray suspect = x;
    for (int position = index.length - 1; position >= 0; position--) {
      Axis axis = Axis.of(position);
      while (suspect.size(axis) > 1) {
        long half = suspect.size(axis) / 2;
        ComplexArray lower = suspect.range(axis, 0, half);
        boolean above = Double.isFinite(realDot(lower, lower));
        index[position] += above ? half : 0;
        suspect = above ? suspect.range(axis, half, suspect.size(axis)) : lower;
      }
    }
    return index;
  }
}
