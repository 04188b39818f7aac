package io.github.bartj.array;

import static io.github.bartj.array.Operation.resultOf;

import io.github.bartj.internal.memory.DataCheck;
import io.github.bartj.internal.parallel.Pool;

/**
 * Means, deviations and extremes: of all elements as a number, along the given axes as a new array,
 * or along the axes where {@code out} has size 1. Extremes are those of the real parts; take {@link
 * ArrayMath#abs} first for magnitudes. A deviation is the root of Σ |x - mean|² / (n - 1).
 */
public final class Statistics {
  /** Up to here single precision holds every whole number. */
  private static final long LONGEST_AXIS = 1 << 24;

  /** The larger or the smaller of two. */
  private interface Extreme {
    ComplexArray of(ComplexArray out, ComplexArray x, ComplexArray y);
  }

  private Statistics() {}

  /** Sets out to the mean. */
  public static ComplexArray mean(ComplexArray out, ComplexArray x) {
    double count = terms(out, x);
    return ArrayMath.scale(out, ArrayMath.sum(out, x), 1 / count);
  }

  /** Returns the mean along the given axes. */
  public static ComplexArray mean(ComplexArray x, Axis... axes) {
    return mean(resultOf(x, x.shape().without(axes)), x);
  }

  /** Returns the mean of all elements. */
  public static Complex mean(ComplexArray x) {
    return number(mean(x, Axis.values()));
  }

  /**
   * Returns the mean of the elements where a mask is not 0. It repeats along its axes of size 1.
   */
  public static Complex meanWithin(ComplexArray x, ComplexArray mask) {
    try (ComplexArray inside = ArrayMath.nonZero(mask)) {
      double count = count(x, inside, 1);
      return number(ArrayMath.multiply(x.like(Shape.of()), x, inside)).times(1 / count);
    }
  }

  /** Sets out to the standard deviation. */
  public static ComplexArray deviation(ComplexArray out, ComplexArray x) {
    double count = terms(out, x);
    requireEnough(count, 2);
    try (ComplexArray mean = mean(resultOf(x, out.shape()), x);
        ComplexArray centred = ArrayMath.subtract(x, mean)) {
      return ArrayMath.scale(out, ArrayMath.rss(out, centred), 1 / Math.sqrt(count - 1));
    }
  }

  /** Returns the standard deviation along the given axes. */
  public static ComplexArray deviation(ComplexArray x, Axis... axes) {
    return deviation(resultOf(x, x.shape().without(axes)), x);
  }

  /** Returns the standard deviation of all elements. */
  public static double deviation(ComplexArray x) {
    try (ComplexArray all = Operation.constant(x, 1)) {
      return deviationWithin(x, all);
    }
  }

  /** Returns the standard deviation of the elements where a mask is not 0. */
  public static double deviationWithin(ComplexArray x, ComplexArray mask) {
    Complex mean = meanWithin(x, mask);
    try (ComplexArray inside = ArrayMath.nonZero(mask);
        ComplexArray offset = x.like(Shape.of()).fill(mean.real(), mean.imaginary());
        ComplexArray centred = ArrayMath.subtract(x, offset)) {
      double count = count(x, inside, 2);
      return ArrayMath.norm(ArrayMath.multiply(centred, centred, inside)) / Math.sqrt(count - 1);
    }
  }

  /** Sets out to the largest real part. */
  public static ComplexArray max(ComplexArray out, ComplexArray x) {
    return fold(out, x, Comparisons::maximum);
  }

  /** Returns the largest real part along the given axes. */
  public static ComplexArray max(ComplexArray x, Axis... axes) {
    return max(resultOf(x, x.shape().without(axes)), x);
  }

  /** Returns the largest real part of all. */
  public static double max(ComplexArray x) {
    return number(max(x, Axis.values())).real();
  }

  /**
   * Sets out to the first index of the largest real part along the one axis where it has size 1.
   */
  public static ComplexArray indexOfMax(ComplexArray out, ComplexArray x) {
    return index(out, x, Comparisons::maximum);
  }

  /** Returns the first index of the largest real part along an axis. */
  public static ComplexArray indexOfMax(ComplexArray x, Axis axis) {
    return indexOfMax(resultOf(x, x.shape().without(axis)), x);
  }

  /** Returns the indices of the first largest real part of all, for {@link ComplexArray#get}. */
  public static long[] positionOfMax(ComplexArray x) {
    return position(x, Comparisons::maximum);
  }

  /** Sets out to the smallest real part. */
  public static ComplexArray min(ComplexArray out, ComplexArray x) {
    return fold(out, x, Comparisons::minimum);
  }

  /** Returns the smallest real part along the given axes. */
  public static ComplexArray min(ComplexArray x, Axis... axes) {
    return min(resultOf(x, x.shape().without(axes)), x);
  }

  /** Returns the smallest real part of all. */
  public static double min(ComplexArray x) {
    return number(min(x, Axis.values())).real();
  }

  /**
   * Sets out to the first index of the smallest real part along the one axis where it has size 1.
   */
  public static ComplexArray indexOfMin(ComplexArray out, ComplexArray x) {
    return index(out, x, Comparisons::minimum);
  }

  /** Returns the first index of the smallest real part along an axis. */
  public static ComplexArray indexOfMin(ComplexArray x, Axis axis) {
    return indexOfMin(resultOf(x, x.shape().without(axis)), x);
  }

  /** Returns the indices of the first smallest real part of all, for {@link ComplexArray#get}. */
  public static long[] positionOfMin(ComplexArray x) {
    return position(x, Comparisons::minimum);
  }

  private static double terms(ComplexArray out, ComplexArray x) {
    out.shape().requireBroadcastsTo(x.shape(), "the output", "the input");
    Operation.requireUsable(out, x);
    return (double) x.shape().elements() / (double) out.shape().elements();
  }

  private static double count(ComplexArray x, ComplexArray inside, int least) {
    inside.shape().requireBroadcastsTo(x.shape(), "the mask", "the array");
    double count = ArrayMath.realDot(inside, inside) * terms(inside, x);
    requireEnough(count, least);
    return count;
  }

  private static void requireEnough(double count, int least) {
    DataCheck.require(
        count >= least,
        () ->
            new IllegalArgumentException(
                least == 1 ? "the mask is empty" : "a deviation needs at least two elements"));
  }

  /** Halves the last axis that is left, so that it takes few and long passes on any device. */
  private static ComplexArray fold(ComplexArray out, ComplexArray x, Extreme extreme) {
    if (terms(out, x) == 1) {
      return extreme.of(out, x, x);
    }
    Axis axis = Axis.of(x.shape().without(out.shape().axes()).rank() - 1);
    long size = x.size(axis);
    long half = Math.ceilDiv(size, 2);
    try (ComplexArray folded = x.like(x.shape().with(axis, half))) {
      extreme.of(folded, x.range(axis, 0, half), x.range(axis, size - half, size));
      return fold(out, folded, extreme);
    }
  }

  private static ComplexArray index(ComplexArray out, ComplexArray x, Extreme extreme) {
    long size = (long) terms(out, x);
    Shape along = x.shape().without(out.shape().axes());
    if (along.axes().length > 1 || size > LONGEST_AXIS) {
      throw new IllegalArgumentException(
          "an index runs along one axis of up to 2^24 positions, not along " + along);
    }
    try (ComplexArray best = fold(x.like(out.shape()), x, extreme);
        ComplexArray marks = Comparisons.atLeast(x, best);
        ComplexArray reached = Comparisons.atMost(x, best);
        ComplexArray onHost =
            ComplexArray.generate(Shape.of(size), i -> new Complex((double) (i[0] - size), 0));
        ComplexArray fromEnd = onHost.reshape(along).to(x.device())) {
      ArrayMath.requireFinite(best, "the extreme");
      ArrayMath.multiply(marks, ArrayMath.multiply(marks, marks, reached), fromEnd);
      return ArrayMath.add(out, min(out, marks), (double) size);
    }
  }

  private static long[] position(ComplexArray x, Extreme extreme) {
    long[] position = new long[x.shape().rank()];
    ComplexArray part = x;
    for (int i = position.length - 1; i >= 0; i--) {
      Axis axis = Axis.of(i);
      try (ComplexArray profile = fold(resultOf(x, part.shape().only(axis)), part, extreme)) {
        position[i] = (long) number(index(x.like(Shape.of()), profile, extreme)).real();
      }
      part = part.slice(axis, position[i]);
    }
    return position;
  }

  /** Takes the array over. */
  private static Complex number(ComplexArray one) {
    try (one;
        ComplexArray onHost = one.to(Device.cpu())) {
      Complex[] value = {Complex.ZERO};
      Pool.alone(() -> value[0] = onHost.get());
      return value[0];
    }
  }
}
