package io.github.bartj.prior;

import io.github.bartj.array.ArrayMath;
import io.github.bartj.array.ComplexArray;
import io.github.bartj.internal.memory.Rehearsable;

/** The constraint that no real and no imaginary part is negative. */
final class NonNegative implements Prior, Rehearsable {
  @Override
  public Proximal plan(ComplexArray example) {
    return (in, out, _) -> ArrayMath.positive(out, in);
  }
}
