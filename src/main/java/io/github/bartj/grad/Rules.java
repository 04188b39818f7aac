package io.github.bartj.grad;

import io.github.bartj.array.ArrayMath;
import io.github.bartj.array.Complex;
import io.github.bartj.array.ComplexArray;
import io.github.bartj.array.Shape;
import java.util.function.BinaryOperator;

/**
 * The arithmetic behind the element-wise steps. A pullback takes the gradient g by a step's result
 * y to the gradient by its input x, as a new array.
 */
final class Rules {
  private Rules() {}

  static ComplexArray number(ComplexArray example, double value) {
    return example.like(Shape.of()).fill(value, 0);
  }

  /** Runs one of the (out, x) functions of {@link ArrayMath} into a new array. */
  static ComplexArray map(ComplexArray x, BinaryOperator<ComplexArray> function) {
    return function.apply(x.like(x.shape()), x);
  }

  static ComplexArray scaled(ComplexArray x, double real, double imaginary) {
    return ArrayMath.scale(x.like(x.shape()), x, new Complex(real, imaginary));
  }

  /** g conj(factor): the pullback of a product, and of any function with that derivative. */
  static ComplexArray timesConjugate(ComplexArray g, ComplexArray factor) {
    return ArrayMath.multiplyConjugate(g.like(g.shape().broadcast(factor.shape())), g, factor);
  }

  /** factor Re(g) x: the pullback of a real inner product with x. */
  static ComplexArray realTimes(ComplexArray g, double factor, ComplexArray x) {
    try (ComplexArray real = map(g, ArrayMath::real)) {
      return ArrayMath.multiply(x, ArrayMath.scale(real, real, factor));
    }
  }

  static ComplexArray pullAbs(ComplexArray g, ComplexArray x) {
    try (ComplexArray phase = phase(x)) {
      return realTimes(g, 1, phase);
    }
  }

  static ComplexArray pullReciprocal(ComplexArray g, ComplexArray y) {
    ComplexArray pulled = timesConjugate(g, y);
    return ArrayMath.scale(pulled, ArrayMath.multiplyConjugate(pulled, pulled, y), -1);
  }

  static ComplexArray pullSqrt(ComplexArray g, ComplexArray y) {
    try (ComplexArray inverse = map(y, ArrayMath::reciprocal)) {
      return realTimes(g, 0.5, inverse);
    }
  }

  /** Each part of g passes where that part of y is not 0. */
  static ComplexArray pullPositive(ComplexArray g, ComplexArray y) {
    try (ComplexArray realMask = map(y, ArrayMath::real);
        ComplexArray imaginaryMask = ArrayMath.subtract(y, realMask);
        ComplexArray real = map(g, ArrayMath::real)) {
      ComplexArray pulled = ArrayMath.subtract(g, real);
      ArrayMath.multiply(pulled, pulled, ArrayMath.nonZero(imaginaryMask, imaginaryMask));
      return ArrayMath.multiplyAdd(pulled, real, ArrayMath.nonZero(realMask, realMask), false);
    }
  }

  /** The real factor max(0, 1 − t / |x|) by which soft thresholding multiplies. */
  static ComplexArray shrinkage(ComplexArray x, ComplexArray threshold) {
    try (ComplexArray t = map(threshold, ArrayMath::real);
        ComplexArray magnitude = ArrayMath.abs(x)) {
      ComplexArray left = ArrayMath.subtract(magnitude, t);
      ArrayMath.positive(left, left);
      // Dividing by max(|x|, t) keeps the reciprocal of a tiny x from overflowing.
      ArrayMath.reciprocal(magnitude, ArrayMath.combine(magnitude, 1, left, 1, t));
      return ArrayMath.multiply(left, left, magnitude);
    }
  }

  /** Along the phase of y, g passes unchanged; across it, g shrinks as x did. */
  static ComplexArray pullShrunk(ComplexArray g, ComplexArray y, ComplexArray shrinkage) {
    try (ComplexArray phase = phase(y);
        ComplexArray along = along(g, phase)) {
      ArrayMath.multiply(along, along, phase);
      ComplexArray pulled = ArrayMath.subtract(g, along);
      return ArrayMath.combine(pulled, 1, ArrayMath.multiply(pulled, pulled, shrinkage), 1, along);
    }
  }

  static ComplexArray pullThreshold(ComplexArray g, ComplexArray y) {
    try (ComplexArray phase = phase(y)) {
      ComplexArray pulled = along(g, phase);
      return ArrayMath.scale(pulled, pulled, -1);
    }
  }

  /** Re(g conj(direction)). */
  static ComplexArray along(ComplexArray g, ComplexArray direction) {
    ComplexArray product = timesConjugate(g, direction);
    return ArrayMath.real(product, product);
  }

  /** x / |x|, and 0 where x is 0. */
  private static ComplexArray phase(ComplexArray x) {
    ComplexArray magnitude = ArrayMath.abs(x);
    try (ComplexArray tiny = number(x, Float.MIN_NORMAL)) {
      ArrayMath.reciprocal(magnitude, ArrayMath.combine(magnitude, 1, magnitude, 1, tiny));
    }
    return ArrayMath.multiply(magnitude, magnitude, x);
  }
}
