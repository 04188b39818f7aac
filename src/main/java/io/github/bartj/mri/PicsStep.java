package io.github.bartj.mri;

import io.github.bartj.array.ArrayMath;
import io.github.bartj.array.Axis;
import io.github.bartj.array.ComplexArray;
import io.github.bartj.internal.memory.MappedFile;
import io.github.bartj.internal.memory.Rounds;
import io.github.bartj.mri.sampling.Magnitudes;
import io.github.bartj.solve.SteppedSolver;
import org.jspecify.annotations.Nullable;

/**
 * The step that {@link Pics} was asked for. A bound on the norm of Cartesian SENSE spares it the
 * power iteration.
 */
record PicsStep(Kind kind, double size) {
  enum Kind {
    AUTOMATIC,
    FIXED,
    RELATIVE,
    PREFERRED
  }

  static final PicsStep DEFAULT = new PicsStep(Kind.AUTOMATIC, 0.95);

  /** Up to this product with the largest eigenvalue, a step is stable in IST and in FISTA. */
  private static final double STABLE = 4.0 / 3;

  /**
   * Gives a solver this step.
   *
   * @param bound on the largest eigenvalue, or NaN
   * @param binding whether the bound is to stand for the eigenvalue, even if it may be far above
   */
  void applyTo(SteppedSolver<?> solver, double bound, boolean binding) {
    switch (kind) {
      case FIXED -> solver.step(size);
      case RELATIVE, AUTOMATIC -> solver.relativeStep(size);
      case PREFERRED -> solver.preferredStep(size);
    }
    if (kind == Kind.AUTOMATIC && Math.abs(bound - 1) < 0.05) {
      // Normalised maps get BART's step exactly, and so its result.
      solver.step(size).eigenvalueBound(bound);
    } else if (bound > 0 && (binding || (kind != Kind.AUTOMATIC && size * bound <= STABLE))) {
      solver.eigenvalueBound(bound);
    }
  }

  /** The maps are read one position at a time along the image's last axis. */
  static double bound(
      ComplexArray maps, ComplexArray weights, @Nullable ComplexArray basis, Axis last) {
    double bound = 0;
    Axis axis = last.index() > Axis.MAPS.index() ? last : Axis.BATCH;
    for (long i : Rounds.of(maps.size(axis))) {
      bound = Math.max(bound, largestEigenvalue(maps.slice(axis, i), Axis.COIL, Axis.MAPS));
      MappedFile.forget(maps);
    }
    return bound
        * Math.pow(Magnitudes.largest(weights), 2)
        * (basis == null ? 1 : largestEigenvalue(basis, Axis.ECHO, Axis.COEFFICIENT));
  }

  /** Gershgorin's bound on each matrix's Gram matrix, which is exact for orthogonal columns. */
  private static double largestEigenvalue(ComplexArray matrices, Axis rows, Axis columns) {
    double bound = 0;
    try (ComplexArray row = matrices.like(matrices.shape().without(rows))) {
      for (long column = 0; column < matrices.size(columns); column++) {
        ArrayMath.multiplyConjugate(row, matrices, matrices.slice(columns, column));
        try (ComplexArray sums = ArrayMath.sum(ArrayMath.abs(row, row), columns)) {
          bound = Math.max(bound, Magnitudes.largest(sums));
        }
      }
    }
    return bound;
  }
}
