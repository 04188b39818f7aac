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
}
