package io.github.bartj.solve;

import io.github.bartj.array.ComplexArray;
import io.github.bartj.linop.LinearOperator;
import io.github.bartj.prior.Prior;

/** Regularised least squares, without having to choose a solver. */
public final class LeastSquares {
  private LeastSquares() {}

  /** Returns the solver that {@link Algorithm#suitedTo} picks for ½‖A x - y‖² plus the terms. */
  public static LinearSolver<?> of(LinearOperator operator, ComplexArray data, Prior... terms) {
    return Algorithm.suitedTo(terms).solver(operator, data, terms);
  }
}
