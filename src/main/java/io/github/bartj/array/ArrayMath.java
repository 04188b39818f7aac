package io.github.bartj.array;

import io.github.bartj.internal.kernel.Primitives;
import io.github.bartj.internal.kernel.Primitives.Function;
import io.github.bartj.internal.kernel.Squares;
import io.github.bartj.internal.memory.Ledger;
import io.github.bartj.internal.memory.View;
import java.util.Arrays;

/**
 * Arithmetic on arrays. An input repeats along its axes of size 1.
 *
 * <p>A method whose first parameter is {@code out} writes there, returns it and allocates nothing;
 * {@code out} may be one of the inputs. Every other method that returns an array returns a new one.
 */
public final class ArrayMath {
  private static final Function[] FUNCTIONS = Function.values();

  private ArrayMath() {}

  /** Sets out = a x + b y. */
  public static ComplexArray combine(
      ComplexArray out, double a, ComplexArray x, double b, ComplexArray y) {
    return Operation.write(out, x, y, a, b, (p, o, u, v, s, t) -> p.combine(o, s, u, t, v));
  }

  /** Returns x + y. */
  public static ComplexArray add(ComplexArray x, ComplexArray y) {
    return combine(resultOf(x, y), 1, x, 1, y);
  }

  /** Returns x - y. */
  public static ComplexArray subtract(ComplexArray x, ComplexArray y) {
    return combine(resultOf(x, y), 1, x, -1, y);
  }

  /** Sets out = factor x. */
  public static ComplexArray scale(ComplexArray out, ComplexArray x, double factor) {
    return Operation.write(out, x, x, factor, 0, ArrayMath::scaled);
  }

  /** Sets out = factor x. */
  public static ComplexArray scale(ComplexArray out, ComplexArray x, Complex factor) {
    return Operation.write(out, x, x, factor.real(), factor.imaginary(), ArrayMath::scaled);
  }

  /** Returns factor x. */
  public static ComplexArray scale(ComplexArray x, double factor) {
    return scale(resultOf(x, x), x, factor);
  }

  /** Sets out = x y, summed over the axes along which only {@code out} has size 1. */
  public static ComplexArray multiply(ComplexArray out, ComplexArray x, ComplexArray y) {
    return product(out, x, y, false);
  }

  /** Returns x y, element by element. */
  public static ComplexArray multiply(ComplexArray x, ComplexArray y) {
    return multiply(resultOf(x, y), x, y);
  }

  /** Sets out = x conj(y), summed over the axes along which only {@code out} has size 1. */
  public static ComplexArray multiplyConjugate(ComplexArray out, ComplexArray x, ComplexArray y) {
    return product(out, x, y, true);
  }

  /** Adds x y, or x conj(y), summed over the axes along which only {@code out} has size 1. */
  public static ComplexArray multiplyAdd(
      ComplexArray out, ComplexArray x, ComplexArray y, boolean conjugateY) {
    if (sums(out, x, y) && (overlap(out, x) || overlap(out, y))) {
      throw new IllegalArgumentException("a sum cannot be written over its own terms");
    }
    return Operation.update(
        out, x, y, conjugateY ? 1 : 0, 0, (p, o, u, v, c, _) -> p.multiplyAdd(o, u, v, c != 0));
  }

  /** Returns x / y, element by element, and 0 where y is 0. */
  public static ComplexArray divide(ComplexArray x, ComplexArray y) {
    try (ComplexArray inverse = reciprocal(resultOf(y, y), y)) {
      return multiply(x, inverse);
    }
  }

  /** Sets out = 1 / x, and 0 where x is 0. */
  public static ComplexArray reciprocal(ComplexArray out, ComplexArray x) {
    return apply(out, x, Function.RECIPROCAL);
  }

  /** Sets out = conj(x). */
  public static ComplexArray conjugate(ComplexArray out, ComplexArray x) {
    return apply(out, x, Function.CONJUGATE);
  }

  /** Sets out = |x|. */
  public static ComplexArray abs(ComplexArray out, ComplexArray x) {
    return apply(out, x, Function.MAGNITUDE);
  }

  /** Returns |x|. */
  public static ComplexArray abs(ComplexArray x) {
    return abs(resultOf(x, x), x);
  }

  /** Sets out to the real part of x. */
  public static ComplexArray real(ComplexArray out, ComplexArray x) {
    return apply(out, x, Function.REAL_PART);
  }

  /** Sets out to the square root of the real part of x, which must not be negative. */
  public static ComplexArray sqrt(ComplexArray out, ComplexArray x) {
    return apply(out, x, Function.REAL_ROOT);
  }

  /** Sets out = exp(x). */
  public static ComplexArray exp(ComplexArray out, ComplexArray x) {
    return apply(out, x, Function.EXPONENTIAL);
  }

  /** Sets out to x with each negative real or imaginary part replaced by 0. */
  public static ComplexArray positive(ComplexArray out, ComplexArray x) {
    return apply(out, x, Function.POSITIVE_PARTS);
  }

  /** Sets out to 1 where x is not 0, and to 0 elsewhere. */
  public static ComplexArray nonZero(ComplexArray out, ComplexArray x) {
    return apply(out, x, Function.INDICATOR);
  }

  /** Sets out to x with its magnitude lowered by the threshold, but not below 0. */
  public static ComplexArray softThreshold(ComplexArray out, ComplexArray x, double threshold) {
    if (!(threshold >= 0)) {
      throw new IllegalArgumentException("the threshold must be 0 or more, but is " + threshold);
    }
    double factor = Squares.areSafe(threshold) ? 1 : rescaling(x);
    ComplexArray in = factor == 1 ? x : scale(out, x, factor);
    Operation.write(
        out, in, in, factor * threshold, 0, (p, o, u, _, t, _) -> p.softThreshold(o, u, t));
    return factor == 1 ? out : scale(out, out, 1 / factor);
  }

  /** Returns the sum along the given axes, which are left with size 1. */
  public static ComplexArray sum(ComplexArray x, Axis... axes) {
    try (ComplexArray one = resultOf(x, Shape.of()).fill(1, 0)) {
      return multiply(x.like(x.shape().without(axes)), x, one);
    }
  }

  /** Returns the root of the sum of squared magnitudes along the given axes. */
  public static ComplexArray rss(ComplexArray x, Axis... axes) {
    ComplexArray out = resultOf(x, x.shape().without(axes));
    sqrt(out, multiplyConjugate(out, x, x));
    double factor =
        Squares.areSafe(norm(out) / Math.sqrt((double) x.shape().elements())) ? 1 : rescaling(x);
    if (factor == 1) {
      return out;
    }
    try (out;
        ComplexArray scaled = scale(x, factor)) {
      return scale(out, sqrt(out, multiplyConjugate(out, scaled, scaled)), 1 / factor).share();
    }
  }

  /** Returns x cropped or padded with zeros about its centre, which is at half of each size. */
  public static ComplexArray resize(ComplexArray x, Shape shape) {
    long[] common = shape.sizes();
    Arrays.setAll(common, axis -> Math.min(common[axis], x.shape().size(axis)));
    ComplexArray out = resultOf(x, shape).fill(0, 0);
    out.centre(Shape.of(common)).copyFrom(x.centre(Shape.of(common)));
    return out;
  }

  /** Returns x shifted circularly along an axis: the element at 0 moves to {@code shift}. */
  public static ComplexArray roll(ComplexArray x, Axis axis, long shift) {
    long size = x.size(axis);
    long wrapped = Math.floorMod(shift, size);
    ComplexArray out = resultOf(x, x);
    out.range(axis, wrapped, size).copyFrom(x.range(axis, 0, size - wrapped));
    if (wrapped > 0) {
      out.range(axis, 0, wrapped).copyFrom(x.range(axis, size - wrapped, size));
    }
    return out;
  }

  /** Returns a view with size 1 along each axis along which the elements do not change. */
  public static ComplexArray withoutRepeats(ComplexArray x) {
    return Ledger.onRealData(
        x,
        () -> {
          ComplexArray reduced = x;
          for (Axis axis : x.shape().axes()) {
            try (ComplexArray change = subtract(reduced, reduced.slice(axis, 0))) {
              reduced = norm(change) == 0 ? reduced.slice(axis, 0) : reduced;
            }
          }
          return reduced.range(Axis.READ, 0, reduced.size(Axis.READ));
        });
  }

  /** Returns the real part of the sum of x conj(y). */
  public static double realDot(ComplexArray x, ComplexArray y) {
    y.shape().require(x.shape(), "the second array");
    View first = View.of(x);
    return Operation.hold(
        first,
        first,
        View.of(y),
        0,
        0,
        (p, _, u, v, _, _) -> Squares.checkedDot(p.realDot(u, v), u, v));
  }

  /** Returns the sum of x conj(y). */
  public static Complex dot(ComplexArray x, ComplexArray y) {
    try (ComplexArray turned = scale(resultOf(y, y), y, new Complex(0, 1))) {
      return new Complex(realDot(x, y), realDot(x, turned));
    }
  }

  /** Returns the Euclidean norm. */
  public static double norm(ComplexArray x) {
    return Math.sqrt(realDot(x, x));
  }

  /** Returns ‖x - reference‖ / ‖reference‖. */
  public static double nrmse(ComplexArray reference, ComplexArray x) {
    x.shape().require(reference.shape(), "the compared array");
    try (ComplexArray difference = subtract(x, reference)) {
      return norm(difference) / norm(reference);
    }
  }

  /** Throws, giving the index, if an element is infinite or not a number. */
  public static void requireFinite(ComplexArray x, String name) {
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

  static ComplexArray fill(ComplexArray out, double real, double imaginary) {
    return Operation.update(out, out, out, real, imaginary, (p, o, _, _, a, b) -> p.fill(o, a, b));
  }

  static ComplexArray copy(ComplexArray out, ComplexArray x) {
    return Operation.write(out, x, x, 0, 0, (p, o, u, _, _, _) -> p.copy(o, u));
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

  private static ComplexArray product(
      ComplexArray out, ComplexArray x, ComplexArray y, boolean conjugateY) {
    if (!sums(out, x, y)) {
      return Operation.update(
          out, x, y, conjugateY ? 1 : 0, 0, (p, o, u, v, c, _) -> p.multiply(o, u, v, c != 0));
    }
    if (overlap(out, x) || overlap(out, y)) {
      try (ComplexArray apart = product(out.like(out.shape()), x, y, conjugateY)) {
        return out.copyFrom(apart);
      }
    }
    Operation.requireUsable(x, y);
    Operation.requireUsable(out, x);
    return multiplyAdd(out.fill(0, 0), x, y, conjugateY);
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

  private static boolean overlap(ComplexArray x, ComplexArray y) {
    return View.of(x).overlaps(View.of(y));
  }

  private static ComplexArray apply(ComplexArray out, ComplexArray x, Function function) {
    return Operation.write(
        out, x, x, function.ordinal(), 0, (p, o, u, _, f, _) -> p.apply(o, u, FUNCTIONS[(int) f]));
  }

  @SuppressWarnings("UnusedVariable") // the signature of an operation
  private static void scaled(Primitives p, View out, View x, View y, float real, float imaginary) {
    p.scale(out, x, real, imaginary);
  }

  private static ComplexArray resultOf(ComplexArray x, ComplexArray y) {
    Operation.requireUsable(x, y);
    return x.like(x.shape().broadcast(y.shape()));
  }

  private static ComplexArray resultOf(ComplexArray x, Shape shape) {
    Operation.requireUsable(x, x);
    return x.like(shape);
  }

  private static double rescaling(ComplexArray x) {
    return Squares.rescaling(norm(x), x.shape().elements());
  }
}
