package io.github.bartj.linop;

import static io.github.bartj.array.Axis.COEFFICIENT;
import static io.github.bartj.internal.kernel.SubspaceConvolutions.entries;
import static io.github.bartj.internal.kernel.SubspaceConvolutions.entry;

import io.github.bartj.array.ArrayMath;
import io.github.bartj.array.Axis;
import io.github.bartj.array.ComplexArray;
import io.github.bartj.array.Shape;

/**
 * The Hermitian matrices by which the normal map of an encoding with a temporal basis mixes the
 * coefficients. Arrays hold their upper triangles along the coefficients' axis.
 */
final class BasisMatrices {
  private BasisMatrices() {}

  /** The shape of the coefficients of such images. */
  static Shape coefficients(Shape image, ComplexArray basis) {
    return image.without(Axis.ECHO).with(COEFFICIENT, basis.size(COEFFICIENT));
  }

  /** Returns fᴴf, summed over the echoes. */
  static ComplexArray overEchoes(ComplexArray factors) {
    try (ComplexArray matrices =
        factors.like(triangle(factors.shape().without(Axis.ECHO), factors))) {
      for (int entry = 0; entry < matrices.size(COEFFICIENT); entry++) {
        product(matrices.slice(COEFFICIENT, entry), factors, entry);
      }
      return matrices.share();
    }
  }

  /** The shape with one position for each entry of the triangle. */
  static Shape triangle(Shape shape, ComplexArray factors) {
    return shape.with(COEFFICIENT, entries(Math.toIntExact(factors.size(COEFFICIENT))));
  }

  static boolean isDiagonal(int entry) {
    return entries(column(entry) + 1) == entry + 1;
  }

  /** Sets out to an entry of fᴴf, summed over the axes that it lacks, such as the echoes. */
  static ComplexArray product(ComplexArray out, ComplexArray factors, int entry) {
    int column = column(entry);
    return ArrayMath.multiplyConjugate(
        out,
        factors.slice(COEFFICIENT, column),
        factors.slice(COEFFICIENT, entry - entries(column)));
  }

  /** Sets out to the matrices times x, which lies apart from it. */
  static void multiply(ComplexArray out, ComplexArray matrices, ComplexArray x) {
    out.fill(0, 0);
    for (int column = 0; column < x.size(COEFFICIENT); column++) {
      ComplexArray upper = matrices.range(COEFFICIENT, entry(0, column), entries(column + 1));
      ArrayMath.multiplyAdd(
          out.range(COEFFICIENT, 0, column + 1), x.slice(COEFFICIENT, column), upper, false);
      if (column > 0) {
        ArrayMath.multiplyAdd(
            out.slice(COEFFICIENT, column),
            x.range(COEFFICIENT, 0, column),
            upper.range(COEFFICIENT, 0, column),
            true);
      }
    }
  }

  private static int column(int entry) {
    int column = 0;
    while (entries(column + 1) <= entry) {
      column++;
    }
    return column;
  }
}
