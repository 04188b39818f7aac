package io.github.bartj.newton;

import io.github.bartj.array.ComplexArray;

/** Solves the linear problem of one Gauss-Newton step. */
public interface InnerSolver {
  /**
   * Moves the offset x − x₀ to the minimum of the linearised misfit plus α times the penalty.
   *
   * @param descent as {@link Linearisation#moveTo} left it; it is overwritten
   * @return the number of iterations, or −1 if they diverged
   */
  int solve(int step, double alpha, ComplexArray offset, ComplexArray descent);
}
