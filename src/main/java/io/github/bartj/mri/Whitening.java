package io.github.bartj.mri;

import static io.github.bartj.mri.CoilMatrix.address;

import io.github.bartj.array.ArrayMath;
import io.github.bartj.array.Axis;
import io.github.bartj.array.Complex;
import io.github.bartj.array.ComplexArray;
import io.github.bartj.internal.backend.LinearAlgebra;
import io.github.bartj.internal.backend.LinearAlgebra.Form;
import io.github.bartj.internal.memory.DataCheck;

/**
 * Makes the coils' noise independent and equally strong, as BART's {@code whiten}: it multiplies
 * each sample's coil vector by L⁻¹, where L Lᴴ is the noise covariance. Immutable.
 */
public final class Whitening {
  /** Below this share of the mean variance, a coil's own noise is only rounding error. */
  private static final double SINGULAR = 1e-5;

  private final CoilMatrix matrix;
  private final double variance;

  private Whitening(CoilMatrix matrix, double variance) {
    this.matrix = matrix;
    this.variance = variance;
  }

  /**
   * Estimates the covariance from samples of noise alone, with coils along {@link Axis#COIL}.
   * Whitened noise has variance 1.
   *
   * @throws IllegalArgumentException if the covariance is singular
   */
  public static Whitening of(ComplexArray noise) {
    ArrayMath.requireFinite(noise, "a sample of noise");
    long samples = noise.shape().without(Axis.COIL).elements();
    int coils = (int) noise.size(Axis.COIL);
    double energy = ArrayMath.realDot(noise, noise) / coils;
    try (ComplexArray factor = CoilMatrix.gram(noise, energy);
        ComplexArray inverse =
            ComplexArray.generate(factor.shape(), i -> new Complex(i[0] == i[1] ? 1 : 0, 0))) {
      DataCheck.require(
          samples > coils && energy != 0 && factorise(factor, coils),
          () ->
              new IllegalArgumentException(
                  "the noise ("
                      + noise.shape()
                      + ") has a singular covariance: a coil is silent or repeats others,"
                      + " or there are too few samples"));
      LinearAlgebra.THREADED.solveLower(
          Form.ADJOINT, coils, coils, address(factor, 0), address(inverse, 0));
      double variance = energy / (double) (samples - 1);
      ArrayMath.scale(inverse, inverse, 1 / Math.sqrt(variance));
      return new Whitening(new CoilMatrix(coils, coils, inverse.toFloatArray()), variance);
    }
  }

  /** Returns the whitening that leaves the mean noise variance, and so the data's units, alone. */
  public Whitening keepingUnits() {
    float[] weights = matrix.weights().clone();
    for (int i = 0; i < weights.length; i++) {
      weights[i] *= (float) Math.sqrt(variance);
    }
    return new Whitening(new CoilMatrix(matrix.inputs(), matrix.outputs(), weights), 1);
  }

  /** Returns whitened k-space, coil images or maps. */
  public ComplexArray apply(ComplexArray data) {
    return matrix.apply(data);
  }

  private static boolean factorise(ComplexArray gram, int coils) {
    try {
      LinearAlgebra.THREADED.cholesky(coils, address(gram, 0));
    } catch (IllegalArgumentException notPositive) {
      return false;
    }
    for (int coil = 0; coil < coils; coil++) {
      if (gram.get(coil, coil).real() < Math.sqrt(SINGULAR)) {
        return false;
      }
    }
    return true;
  }
}
