package io.github.bartj.array;

import static io.github.bartj.array.Operation.resultOf;

import io.github.bartj.internal.kernel.Primitives;
import io.github.bartj.internal.kernel.Primitives.Function;
import io.github.bartj.internal.kernel.Squares;
import io.github.bartj.internal.memory.Ledger;
import io.github.bartj.internal.memory.View;

/**
 * Arithmetic on arrays. An input repeats along its axes of size 1. See also {@link Comparisons},
 * {@link Statistics} and {@link Matrices}.
 *
 * <p>A method whose first parameter is {@code out} writes there and returns it; {@code out} may be
 * one of the inputs. Every other method that returns an array returns a new one.
 */
public final class ArrayMath {
  private static final Function[] FUNCTIONS = Function.values();

  private ArrayMath() {}

  /** Sets out = a x + b y. */
  public static ComplexArray combine(
      ComplexArray out, double a, ComplexArray x, double b, ComplexArray y) {
    return Operation.write(out, x, y, a, b, (p, o, u, v, s, t) -> p.combine(o, s, u, t, v));
  }

  /** Returns a x + b y. */
  public static ComplexArray combine(double a, ComplexArray x, double b, ComplexArray y) {
    return combine(resultOf(x, y), a, x, b, y);
  }

  /** Sets out to x + y. */
  public static ComplexArray add(ComplexArray out, ComplexArray x, ComplexArray y) {
    return combine(out, 1, x, 1, y);
  }

  /** Returns x + y. */
  public static ComplexArray add(ComplexArray x, ComplexArray y) {
    return add(resultOf(x, y), x, y);
  }

  /** Sets out to x plus a number. */
  public static ComplexArray add(ComplexArray out, ComplexArray x, double number) {
    try (ComplexArray y = Operation.constant(x, number)) {
      return add(out, x, y);
    }
  }

  /** Returns x plus a number. */
  public static ComplexArray add(ComplexArray x, double number) {
    return add(resultOf(x, x), x, number);
  }

  /** Sets out to x - y. */
  public static ComplexArray subtract(ComplexArray out, ComplexArray x, ComplexArray y) {
    return combine(out, 1, x, -1, y);
  }

  /** Returns x - y. */
  public static ComplexArray subtract(ComplexArray x, ComplexArray y) {
    return subtract(resultOf(x, y), x, y);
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

  /** Returns factor x. */
  public static ComplexArray scale(ComplexArray x, Complex factor) {
    return scale(resultOf(x, x), x, factor);
  }

  /** Sets out = x y, summed over the axes along which only {@code out} has size 1. */
  public static ComplexArray multiply(ComplexArray out, ComplexArray x, ComplexArray y) {
    return Products.set(out, x, y, false);
  }

  /** Returns x y, element by element. */
  public static ComplexArray multiply(ComplexArray x, ComplexArray y) {
    return multiply(resultOf(x, y), x, y);
  }

  /** Sets out = x conj(y), summed over the axes along which only {@code out} has size 1. */
  public static ComplexArray multiplyConjugate(ComplexArray out, ComplexArray x, ComplexArray y) {
    return Products.set(out, x, y, true);
  }

  /** Returns x conj(y), element by element. */
  public static ComplexArray multiplyConjugate(ComplexArray x, ComplexArray y) {
    return multiplyConjugate(resultOf(x, y), x, y);
  }

  /** Adds x y, or x conj(y), summed over the axes along which only {@code out} has size 1. */
  public static ComplexArray multiplyAdd(
      ComplexArray out, ComplexArray x, ComplexArray y, boolean conjugateY) {
    return Products.add(out, x, y, conjugateY);
  }

  /** Sets out to x / y, and 0 where y is 0. */
  public static ComplexArray divide(ComplexArray out, ComplexArray x, ComplexArray y) {
    return Products.divide(out, x, y);
  }

  /** Returns x / y, and 0 where y is 0. */
  public static ComplexArray divide(ComplexArray x, ComplexArray y) {
    return divide(resultOf(x, y), x, y);
  }

  /** Sets out to 1 / x, and 0 where x is 0. */
  public static ComplexArray reciprocal(ComplexArray out, ComplexArray x) {
    return apply(out, x, Function.RECIPROCAL);
  }

  /** Returns 1 / x, and 0 where x is 0. */
  public static ComplexArray reciprocal(ComplexArray x) {
    return reciprocal(resultOf(x, x), x);
  }

  /** Sets out to conj(x). */
  public static ComplexArray conjugate(ComplexArray out, ComplexArray x) {
    return apply(out, x, Function.CONJUGATE);
  }

  /** Returns conj(x). */
  public static ComplexArray conjugate(ComplexArray x) {
    return conjugate(resultOf(x, x), x);
  }

  /** Sets out to |x|. */
  public static ComplexArray abs(ComplexArray out, ComplexArray x) {
    return apply(out, x, Function.MAGNITUDE);
  }

  /** Returns |x|. */
  public static ComplexArray abs(ComplexArray x) {
    return abs(resultOf(x, x), x);
  }

  /** Sets out to the phase in radians, above -π and up to π, and 0 where x is 0. */
  public static ComplexArray phase(ComplexArray out, ComplexArray x) {
    return apply(out, x, Function.PHASE);
  }

  /** Returns the phase in radians, above -π and up to π, and 0 where x is 0. */
  public static ComplexArray phase(ComplexArray x) {
    return phase(resultOf(x, x), x);
  }

  /** Sets out to the real part of x. */
  public static ComplexArray real(ComplexArray out, ComplexArray x) {
    return apply(out, x, Function.REAL_PART);
  }

  /** Returns the real part of x. */
  public static ComplexArray real(ComplexArray x) {
    return real(resultOf(x, x), x);
  }

  /** Sets out to the imaginary part of x, as a real number. */
  public static ComplexArray imaginary(ComplexArray out, ComplexArray x) {
    return apply(out, x, Function.IMAGINARY_PART);
  }

  /** Returns the imaginary part of x, as a real number. */
  public static ComplexArray imaginary(ComplexArray x) {
    return imaginary(resultOf(x, x), x);
  }

  /** Sets out to the square root of the real part of x, which must not be negative. */
  public static ComplexArray sqrt(ComplexArray out, ComplexArray x) {
    return apply(out, x, Function.REAL_ROOT);
  }

  /** Returns the square root of the real part of x, which must not be negative. */
  public static ComplexArray sqrt(ComplexArray x) {
    return sqrt(resultOf(x, x), x);
  }

  /** Sets out to exp(x). */
  public static ComplexArray exp(ComplexArray out, ComplexArray x) {
    return apply(out, x, Function.EXPONENTIAL);
  }

  /** Returns exp(x). */
  public static ComplexArray exp(ComplexArray x) {
    return exp(resultOf(x, x), x);
  }

  /** Sets out to log |x| + i phase(x), and 0 where x is 0. */
  public static ComplexArray log(ComplexArray out, ComplexArray x) {
    return apply(out, x, Function.LOGARITHM);
  }

  /** Returns log |x| + i phase(x), and 0 where x is 0. */
  public static ComplexArray log(ComplexArray x) {
    return log(resultOf(x, x), x);
  }

  /** Sets out to x with each negative real or imaginary part replaced by 0. */
  public static ComplexArray positive(ComplexArray out, ComplexArray x) {
    return apply(out, x, Function.POSITIVE_PARTS);
  }

  /** Returns x with each negative real or imaginary part replaced by 0. */
  public static ComplexArray positive(ComplexArray x) {
    return positive(resultOf(x, x), x);
  }

  /** Sets out to 1 where x is not 0, and 0 elsewhere. */
  public static ComplexArray nonZero(ComplexArray out, ComplexArray x) {
    return apply(out, x, Function.INDICATOR);
  }

  /** Returns 1 where x is not 0, and 0 elsewhere. */
  public static ComplexArray nonZero(ComplexArray x) {
    return nonZero(resultOf(x, x), x);
  }

  /** Sets out to exp(exponent log x). Every power of 0 is 0, except that 0⁰ is 1. */
  public static ComplexArray power(ComplexArray out, ComplexArray x, double exponent) {
    return Exponents.raise(out, x, exponent);
  }

  /** Returns exp(exponent log x). Every power of 0 is 0, except that 0⁰ is 1. */
  public static ComplexArray power(ComplexArray x, double exponent) {
    return power(resultOf(x, x), x, exponent);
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

  /** Returns x with its magnitude lowered by the threshold, but not below 0. */
  public static ComplexArray softThreshold(ComplexArray x, double threshold) {
    return softThreshold(resultOf(x, x), x, threshold);
  }

  /** Sets out to the sum of x along the axes where only {@code out} has size 1. */
  public static ComplexArray sum(ComplexArray out, ComplexArray x) {
    try (ComplexArray one = Operation.constant(x, 1)) {
      return multiply(out, x, one);
    }
  }

  /** Returns the sum along the given axes, which are left with size 1. */
  public static ComplexArray sum(ComplexArray x, Axis... axes) {
    return sum(resultOf(x, x.shape().without(axes)), x);
  }

  /** Sets out to the root of the sum of squared magnitudes, along the axes where it has size 1. */
  public static ComplexArray rss(ComplexArray out, ComplexArray x) {
    return AlongAxes.rss(out, x);
  }

  /** Returns the root of the sum of squared magnitudes along the given axes. */
  public static ComplexArray rss(ComplexArray x, Axis... axes) {
    return rss(resultOf(x, x.shape().without(axes)), x);
  }

  /** Sets out to x cropped or padded with zeros about its centre, at half of each size. */
  public static ComplexArray resize(ComplexArray out, ComplexArray x) {
    return AlongAxes.resize(out, x);
  }

  /** Returns x cropped or padded with zeros about its centre, which is at half of each size. */
  public static ComplexArray resize(ComplexArray x, Shape shape) {
    return resize(resultOf(x, shape), x);
  }

  /** Sets out to x shifted circularly along an axis: the element at 0 moves to {@code shift}. */
  public static ComplexArray roll(ComplexArray out, ComplexArray x, Axis axis, long shift) {
    return AlongAxes.roll(out, x, axis, shift);
  }

  /** Returns x shifted circularly along an axis: the element at 0 moves to {@code shift}. */
  public static ComplexArray roll(ComplexArray x, Axis axis, long shift) {
    return roll(resultOf(x, x), x, axis, shift);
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
    NonFinite.refuse(x, name);
  }

  static ComplexArray fill(ComplexArray out, double real, double imaginary) {
    return Operation.update(out, out, out, real, imaginary, (p, o, _, _, a, b) -> p.fill(o, a, b));
  }

  static ComplexArray copy(ComplexArray out, ComplexArray x) {
    return Operation.write(out, x, x, 0, 0, (p, o, u, _, _, _) -> p.copy(o, u));
  }

  private static ComplexArray apply(ComplexArray out, ComplexArray x, Function function) {
    return Operation.write(
        out, x, x, function.ordinal(), 0, (p, o, u, _, f, _) -> p.apply(o, u, FUNCTIONS[(int) f]));
  }

  @SuppressWarnings("UnusedVariable") // the signature of an operation
  private static void scaled(Primitives p, View out, View x, View y, float real, float imaginary) {
    p.scale(out, x, real, imaginary);
  }

  static double rescaling(ComplexArray x) {
    return Squares.rescaling(norm(x), x.shape().elements());
  }
}
