package io.github.bartj.array;

/**
 * Linear algebra on the matrices that lie along two axes of an array: one for each voxel, or for
 * each position along any other axes. Each method is told the axis that counts the rows, and the
 * one that counts the columns. As in {@link ArrayMath}, {@code out} may overlap the inputs.
 *
 * <p>Decompositions are computed on the host, and their results lie where the matrices do.
 */
public final class Matrices {
  /**
   * A = U diag(values) Vᴴ, with r = min(rows, columns). Closing it closes the three arrays.
   *
   * @param u U, with r columns
   * @param values one row of r singular values, largest first
   * @param vh Vᴴ, with r rows
   */
  public record Svd(ComplexArray u, ComplexArray values, ComplexArray vh) implements AutoCloseable {
    @Override
    public void close() {
      u.close();
      values.close();
      vh.close();
    }
  }

  private Matrices() {}

  /** Sets out = A B. Either repeats along the further axes where it has size 1. */
  public static ComplexArray product(
      ComplexArray out, ComplexArray a, ComplexArray b, Axis rows, Axis columns) {
    out.shape().require(productShape(a, b, rows, columns), "the output");
    for (Axis inner : Axis.values()) {
      if (inner != rows && inner != columns && out.size(inner) == 1) {
        return ArrayMath.multiply(out, a.transpose(columns, inner), b.transpose(rows, inner));
      }
    }
    throw new IllegalArgumentException("a matrix product needs one unused axis");
  }

  /** Returns A B. */
  public static ComplexArray product(ComplexArray a, ComplexArray b, Axis rows, Axis columns) {
    Operation.requireUsable(a, b);
    return product(a.like(productShape(a, b, rows, columns)), a, b, rows, columns);
  }

  /** Sets out = Aᴴ. */
  public static ComplexArray adjoint(ComplexArray out, ComplexArray a, Axis rows, Axis columns) {
    return ArrayMath.conjugate(out, a.transpose(rows, columns));
  }

  /** Returns Aᴴ. */
  public static ComplexArray adjoint(ComplexArray a, Axis rows, Axis columns) {
    return ArrayMath.conjugate(a.transpose(rows, columns));
  }

  /** Writes the singular value decomposition into the arrays of {@code out}. */
  public static Svd svd(Svd out, ComplexArray a, Axis rows, Axis columns) {
    try (Svd found = svd(a, rows, columns)) {
      out.u.shape().require(found.u.shape(), "U");
      out.values.shape().require(found.values.shape(), "the singular values");
      out.vh.shape().require(found.vh.shape(), "Vᴴ");
      out.u.copyFrom(found.u);
      out.values.copyFrom(found.values);
      out.vh.copyFrom(found.vh);
      return out;
    }
  }

  /** Returns the singular value decomposition. */
  public static Svd svd(ComplexArray a, Axis rows, Axis columns) {
    requireTwo(rows, columns);
    return new SingularValues(rows, columns).decompose(a);
  }

  /**
   * Sets out to the inverse, or the pseudo-inverse if there is none. Singular values that are lost
   * in the rounding of the largest count as 0, so a matrix of zeros gives zeros.
   */
  public static ComplexArray inverse(ComplexArray out, ComplexArray a, Axis rows, Axis columns) {
    out.shape().require(a.transpose(rows, columns).shape(), "the output");
    double rounding =
        4 * Math.ulp(1f) * Math.sqrt((double) Math.max(a.size(rows), a.size(columns)));
    try (Svd svd = svd(a, rows, columns);
        ComplexArray floor = ArrayMath.scale(svd.values.slice(columns, 0), rounding);
        ComplexArray weights = Comparisons.greater(svd.values, floor)) {
      ArrayMath.multiply(weights, weights, svd.values);
      ArrayMath.multiply(svd.u, svd.u, ArrayMath.reciprocal(weights, weights));
      product(out.transpose(rows, columns), svd.u, svd.vh, rows, columns);
      return ArrayMath.conjugate(out, out);
    }
  }

  /** Returns the inverse, or the pseudo-inverse if there is none. */
  public static ComplexArray inverse(ComplexArray a, Axis rows, Axis columns) {
    try (ComplexArray out = Operation.resultOf(a, a.transpose(rows, columns).shape())) {
      return inverse(out, a, rows, columns).share();
    }
  }

  /**
   * Sets out to the shortest x that minimises ‖A x - b‖, which solves a square system. The vector b
   * lies along the axis of the rows, and x along that of the columns. One matrix may serve many
   * vectors, and is then decomposed once.
   */
  public static ComplexArray solve(
      ComplexArray out, ComplexArray a, ComplexArray b, Axis rows, Axis columns) {
    out.shape().require(solutionShape(a, b, rows, columns), "the output");
    try (ComplexArray inverse = inverse(a, rows, columns)) {
      return ArrayMath.multiply(out, inverse.transpose(rows, columns), b);
    }
  }

  /**
   * Returns the shortest x that minimises ‖A x - b‖, for b along the rows and x along the columns.
   */
  public static ComplexArray solve(ComplexArray a, ComplexArray b, Axis rows, Axis columns) {
    try (ComplexArray out = Operation.resultOf(a, solutionShape(a, b, rows, columns))) {
      return solve(out, a, b, rows, columns).share();
    }
  }

  private static Shape productShape(ComplexArray a, ComplexArray b, Axis rows, Axis columns) {
    requireTwo(rows, columns);
    if (a.size(columns) != b.size(rows)) {
      throw new IllegalArgumentException(
          "cannot multiply a matrix of "
              + a.size(columns)
              + " columns by one of "
              + b.size(rows)
              + " rows");
    }
    return a.shape().without(columns).broadcast(b.shape().without(rows));
  }

  private static Shape solutionShape(ComplexArray a, ComplexArray b, Axis rows, Axis columns) {
    requireTwo(rows, columns);
    if (b.size(rows) != a.size(rows) || b.size(columns) != 1) {
      throw new IllegalArgumentException(
          "the right-hand side must have size "
              + a.size(rows)
              + " along "
              + rows.describe()
              + " and size 1 along "
              + columns.describe()
              + ", but is "
              + b.shape());
    }
    return a.shape().broadcast(b.shape()).without(rows);
  }

  private static void requireTwo(Axis rows, Axis columns) {
    if (rows == columns) {
      throw new IllegalArgumentException(
          "the rows and the columns both lie along " + rows.describe());
    }
  }
}
