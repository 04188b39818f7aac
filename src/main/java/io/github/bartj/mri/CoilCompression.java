package io.github.bartj.mri;

import static io.github.bartj.mri.CoilMatrix.address;

import io.github.bartj.array.ArrayMath;
import io.github.bartj.array.Axis;
import io.github.bartj.array.Complex;
import io.github.bartj.array.ComplexArray;
import io.github.bartj.array.Shape;
import io.github.bartj.internal.backend.LinearAlgebra;
import java.util.Arrays;

/**
 * Replaces the coils by their principal components, strongest first, as BART's {@code cc -S -A}.
 * Immutable.
 *
 * {@snippet :
 * ComplexArray fewer = CoilCompression.of(kspace).keep(6).apply(kspace);
 * }
 */
public final class CoilCompression {
  private final CoilMatrix matrix;
  private final double[] shares;

  private CoilCompression(CoilMatrix matrix, double[] shares) {
    this.matrix = matrix;
    this.shares = shares;
  }

  /** Finds the components of all these samples, such as the centre of k-space, and keeps each. */
  public static CoilCompression of(ComplexArray samples) {
    ArrayMath.requireFinite(samples, "a sample of k-space");
    double energy = ArrayMath.realDot(samples, samples);
    if (energy == 0) {
      throw new IllegalArgumentException("k-space (" + samples.shape() + ") is all zero");
    }
    try (ComplexArray gram = CoilMatrix.gram(samples, energy);
        ComplexArray vectors = ComplexArray.allocate(gram.shape());
        ComplexArray values = ComplexArray.zeros(Shape.of(samples.size(Axis.COIL)))) {
      int coils = (int) samples.size(Axis.COIL);

      LinearAlgebra.THREADED.eigenpairs(
          coils, address(gram, 0), address(values, 0), address(vectors, 0));
      float[] ascending = values.toFloatArray();
      double[] shares = new double[coils];
      for (int coil = 0; coil < coils; coil++) {
        shares[coil] = Math.max(0, ascending[coils - 1 - coil]);
        fixPhase(vectors.slice(Axis.PHASE1, coil));
      }
      float[] weights = vectors.flip(Axis.PHASE1).toFloatArray();
      return new CoilCompression(new CoilMatrix(coils, coils, weights), shares);
    }
  }

  /** Returns the compression to this many of the strongest components. */
  public CoilCompression keep(int coils) {
    if (coils < 1 || coils > coils()) {
      throw new IllegalArgumentException("cannot keep " + coils + " of " + coils() + " coils");
    }
    float[] weights = Arrays.copyOf(matrix.weights(), 2 * matrix.inputs() * coils);
    return new CoilCompression(new CoilMatrix(matrix.inputs(), coils, weights), shares);
  }

  /** Returns the compression to the fewest components that hold this fraction of the energy. */
  public CoilCompression keepEnergy(double fraction) {
    if (!(fraction > 0 && fraction <= 1)) {
      throw new IllegalArgumentException(
          "the fraction must be above 0 and at most 1, but is " + fraction);
    }
    int coils = 1;
    // An estimate has no energies, and so keeps every coil.
    while (coils < coils() && !(energyOf(coils) >= fraction)) {
      coils++;
    }
    return keep(coils);
  }

  /** Returns how many coils {@link #apply} makes. */
  public int coils() {
    return matrix.outputs();
  }

  /** Returns the fraction of the samples' energy that is kept. */
  public double energy() {
    return energyOf(coils());
  }

  /** Returns compressed k-space, coil images or maps. */
  public ComplexArray apply(ComplexArray data) {
    return matrix.apply(data);
  }

  private double energyOf(int coils) {
    return Arrays.stream(shares, 0, coils).sum() / Arrays.stream(shares).sum();
  }

  /** LAPACK leaves an eigenvector's phase open. Its largest weight is made positive. */
  private static void fixPhase(ComplexArray vector) {
    float[] magnitudes = vector.magnitudes();
    int largest = 0;
    for (int i = 1; i < magnitudes.length; i++) {
      largest = magnitudes[i] > magnitudes[largest] ? i : largest;
    }
    ArrayMath.scale(vector, vector, Complex.polar(1, -vector.get(largest).phase()));
  }
}
