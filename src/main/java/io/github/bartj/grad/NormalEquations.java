package io.github.bartj.grad;

import io.github.bartj.array.ArrayMath;
import io.github.bartj.array.ComplexArray;
import io.github.bartj.array.Shape;
import io.github.bartj.internal.memory.DataCheck;
import io.github.bartj.linop.LinearOperator;
import io.github.bartj.linop.Operators;
import io.github.bartj.solve.ConjugateGradient;
import io.github.bartj.solve.Solution;
import java.util.Locale;

/** The system (AᴴA + λ) x = b, where λ is a real diagonal. */
record NormalEquations(LinearOperator operator, ComplexArray lambda, double tolerance) {
  private static final int MAX_ITERATIONS = 1000;

  /** Single precision ends here, whatever the tolerance. */
  private static final double ATTAINABLE = 2e-6;

  /** Returns x as a new array. An inexact x would give a wrong gradient, so it is an error. */
  ComplexArray solve(ComplexArray rightSide) {
    Shape shape = rightSide.shape();
    try (LinearOperator system = Operators.of(shape, shape, this::apply, this::apply);
        Solution solution =
            ConjugateGradient.ofSystem(system, rightSide)
                .iterations(MAX_ITERATIONS)
                .tolerance(tolerance)
                .solve()) {
      DataCheck.require(
          solution.iterations() == 0 || solution.residual() <= Math.max(tolerance, ATTAINABLE),
          () ->
              new ArithmeticException(
                  String.format(
                      Locale.ROOT,
                      "conjugate gradients reached a residual of %.2g in %d iterations, not %.2g;"
                          + " raise the weight or the tolerance",
                      solution.residual(),
                      solution.iterations(),
                      tolerance)));
      return solution.estimate().share();
    }
  }

  private void apply(ComplexArray in, ComplexArray out) {
    ArrayMath.multiplyAdd(operator.applyNormal(in, out), in, lambda, false);
  }
}
