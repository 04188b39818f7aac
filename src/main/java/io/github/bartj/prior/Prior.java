package io.github.bartj.prior;

import io.github.bartj.array.ComplexArray;

/** A regularisation term g(x), apart from any array size. {@link Priors} makes the usual ones. */
public interface Prior {
  /** Prepares the proximal map for arrays of this one's shape and device; it reads no elements. */
  Proximal plan(ComplexArray example);
}
