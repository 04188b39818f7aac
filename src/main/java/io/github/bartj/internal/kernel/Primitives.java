package io.github.bartj.internal.kernel;

import io.github.bartj.internal.memory.View;

/**
 * The array operations that every provider has, and from which everything else can be composed.
 *
 * <p>An input's axes of size 1 broadcast. An output either coincides with an input or does not
 * overlap it. The caller has checked this and holds the buffers. Any thread may call, and a call
 * should not allocate.
 */
public interface Primitives {
  /** Element-wise functions. */
  enum Function {
    CONJUGATE,
    MAGNITUDE,
    REAL_PART,
    /** The square root of a real part that is not negative; the imaginary part is 0. */
    REAL_ROOT,
    /** 1 / x, and 0 where x is 0. */
    RECIPROCAL,
    EXPONENTIAL,
    /** The real and the imaginary part, each raised to 0 where it is negative. */
    POSITIVE_PARTS,
    /** 1 where x is not 0, else 0. */
    INDICATOR,
    IMAGINARY_PART,
    /** Above -π and up to π, with either zero taken as positive. */
    PHASE,
    /** log |x| + i phase, and 0 where x is 0. */
    LOGARITHM
  }

  /** Functions of two real parts. Their imaginary part is 0, and a comparison gives 1 or 0. */
  enum Relation {
    MAXIMUM,
    MINIMUM,
    AT_MOST,
    GREATER
  }

  void copy(View out, View x);

  void fill(View out, float real, float imaginary);

  /** out = (real + i imaginary) x. */
  void scale(View out, View x, float real, float imaginary);

  /** out = a x + b y. */
  void combine(View out, float a, View x, float b, View y);

  /** out = x y, or x conj(y). */
  void multiply(View out, View x, View y, boolean conjugateY);

  /** out += x y, or x conj(y), summed over the axes along which only the output has size 1. */
  void multiplyAdd(View out, View x, View y, boolean conjugateY);

  /** The real part of the sum of x conj(y). */
  double realDot(View x, View y);

  void apply(View out, View x, Function function);

  void relate(View out, View x, View y, Relation relation);

  /** out = x max(0, 1 - threshold / |x|), and 0 where x is 0. */
  void softThreshold(View out, View x, float threshold);

  /** Plans the shrinkage of arrays of these sizes; the axes are bit masks. */
  WaveletShrinkage waveletShrinkage(long[] sizes, int axes, int jointAxes, WaveletFilter filter);
}
