package io.github.bartj.prior;

import io.github.bartj.array.Axis;
import io.github.bartj.array.ComplexArray;
import io.github.bartj.linop.LinearOperator;

/** A regularisation term g(x), apart from any array size. {@link Priors} makes the usual ones. */
public interface Prior {
  /** Prepares the proximal map for arrays of this one's shape and device; it reads no elements. */
  Proximal plan(ComplexArray example);

  /**
   * Returns whether the proximal map treats each position along an axis by itself, and all of them
   * alike.
   */
  default boolean separatesAlong(Axis axis) {
    return false;
  }

  /** Returns the term g(G x). The caller keeps G open while solvers start, and closes it. */
  default SplitPrior after(LinearOperator transform) {
    return new TransformedPrior(this, transform);
  }
}
