package io.github.bartj.newton;

import io.github.bartj.array.ArrayMath;
import io.github.bartj.array.Axis;
import io.github.bartj.array.ComplexArray;
import io.github.bartj.array.Shape;
import io.github.bartj.internal.memory.Workspace;
import org.jspecify.annotations.Nullable;

/** What both kinds of acquisition do with k-space. */
final class SampleArrays {
  /** Below this fraction of an array's norm, its imaginary part is rounding error. */
  private static final double ROUNDING = 1e-6;

  private SampleArrays() {}

  /** Returns a range of frames of an array that repeats along {@link Axis#TIME}. */
  static ComplexArray frames(ComplexArray array, long from, long to, Workspace owner) {
    long period = array.size(Axis.TIME);
    if (period == 1 || to <= period) {
      return period == 1 ? array : array.range(Axis.TIME, from, to);
    }
    ComplexArray part = owner.own(array.like(array.shape().with(Axis.TIME, to - from)));
    for (long frame = from; frame < to; frame++) {
      part.slice(Axis.TIME, frame - from).copyFrom(array.slice(Axis.TIME, frame % period));
    }
    return part;
  }

  static Shape channels(ComplexArray kspace, @Nullable ComplexArray basis) {
    Shape all = kspace.shape().without(Axis.spatial());
    return basis == null
        ? all
        : all.without(Axis.ECHO).with(Axis.COEFFICIENT, basis.size(Axis.COEFFICIENT));
  }

  /** Returns each basis function times the conjugate of each, as a {@link Convolution} has them. */
  static ComplexArray products(ComplexArray basis) {
    ComplexArray turned = basis.transpose(Convolution.TAKEN, Convolution.GIVEN);
    return ArrayMath.multiplyConjugate(
        basis.like(basis.shape().broadcast(turned.shape())), basis, turned);
  }

  static boolean isComplex(@Nullable ComplexArray array) {
    if (array == null) {
      return false;
    }
    try (ComplexArray real = ArrayMath.real(array.like(array.shape()), array)) {
      return ArrayMath.nrmse(array, real) > ROUNDING;
    }
  }
}
