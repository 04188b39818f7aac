package io.github.bartj.solve;

import io.github.bartj.array.ComplexArray;

/** The state and the update rule of one run of one algorithm. */
interface Method {
  /** Does one iteration and returns the norm of its residual. */
  double advance();

  ComplexArray estimate();

  /** Whether further iterations could change nothing. */
  default boolean isExhausted() {
    return false;
  }

  /** Throws if the iterations so far have diverged. */
  default void requireStable() {}

  /** The fraction that is spent of a budget of its own, which may end the run early. */
  default double spentFraction() {
    return 0;
  }
}
