package io.github.bartj.quant.lanes;

import io.github.bartj.internal.kernel.RowOperation;
import java.util.List;

/**
 * A complex number in each lane. A part that is {@link Rows#ZEROS} itself costs no arithmetic, so
 * real numbers and vanishing derivatives need no code of their own.
 */
@SuppressWarnings("ReferenceEquality")
public record Row(float[] real, float[] imaginary) {
  public static final Row ZERO = ofReal(Rows.ZEROS);
  public static final Row ONE = ofReal(Rows.ONES);

  public static Row ofReal(float[] real) {
    return new Row(real, Rows.ZEROS);
  }

  /** Zeros of the caller's own. */
  public static Row create(boolean complex) {
    return new Row(Rows.filled(0), complex ? Rows.filled(0) : Rows.ZEROS);
  }

  public boolean isReal() {
    return imaginary == Rows.ZEROS;
  }

  /** Copies into a row from {@link #create}, which takes only the real parts if it is real. */
  public void set(Row x) {
    Rows.copy(real, x.real);
    if (!isReal()) {
      Rows.copy(imaginary, x.imaginary);
    }
  }

  /** As {@link #set(Row)}, in the lanes where the test is positive. */
  public void set(Rows rows, float[] test, Row x) {
    rows.choose(real, test, x.real, real);
    if (!isReal()) {
      rows.choose(imaginary, test, x.imaginary, imaginary);
    }
  }

  boolean isZero() {
    return isReal() && real == Rows.ZEROS;
  }

  /** x + sign y. */
  Row plus(Rows rows, double sign, Row y) {
    return y.isZero()
        ? this
        : new Row(
            combine(rows, 1, real, sign, y.real), combine(rows, 1, imaginary, sign, y.imaginary));
  }

  /** (a + i b) x. */
  public Row times(Rows rows, double a, double b) {
    return isZero()
        ? this
        : new Row(combine(rows, a, real, -b, imaginary), combine(rows, b, real, a, imaginary));
  }

  public Row times(Rows rows, Row y) {
    if (isZero() || y.isZero()) {
      return ZERO;
    }
    if (this == ONE || y == ONE) {
      return this == ONE ? y : this;
    }
    return new Row(
        products(rows, real, y.real, -1, imaginary, y.imaginary),
        products(rows, real, y.imaginary, 1, imaginary, y.real));
  }

  /** Re(conj(x) y). */
  public float[] dot(Rows rows, Row y) {
    return products(rows, real, y.real, 1, imaginary, y.imaginary);
  }

  /** Adds {@link #dot} to a sum. */
  public void addDot(Rows rows, float[] sum, Row y) {
    if (real != Rows.ZEROS && y.real != Rows.ZEROS) {
      rows.addProduct(sum, 1, real, y.real);
    }
    if (!isReal() && !y.isReal()) {
      rows.addProduct(sum, 1, imaginary, y.imaginary);
    }
  }

  public float[] magnitude(Rows rows) {
    return rows.function(RowOperation.ROOT, dot(rows, this));
  }

  /** The largest size of any part of any of these, which cannot overflow as a norm could. */
  public static float[] peak(Rows rows, Row[] samples) {
    float[] peak = rows.affine(0, Rows.ZEROS, 0);
    int mark = rows.mark();
    for (Row sample : samples) {
      for (float[] part : List.of(sample.real, sample.imaginary)) {
        float[] size = rows.choose(part, part, rows.affine(-1, part, 0));
        rows.choose(peak, rows.combine(1, size, -1, peak), size, peak);
      }
      rows.release(mark);
    }
    return peak;
  }

  Row exp(Rows rows) {
    Row size = real == Rows.ZEROS ? ONE : ofReal(rows.function(RowOperation.EXPONENTIAL, real));
    return isReal()
        ? size
        : size.times(
            rows,
            new Row(
                rows.function(RowOperation.COSINE, imaginary),
                rows.function(RowOperation.SINE, imaginary)));
  }

  private static float[] combine(Rows rows, double a, float[] x, double b, float[] y) {
    boolean first = a != 0 && x != Rows.ZEROS;
    boolean second = b != 0 && y != Rows.ZEROS;
    if (first && second) {
      return rows.combine(a, x, b, y);
    }
    return first ? scaled(rows, a, x) : second ? scaled(rows, b, y) : Rows.ZEROS;
  }

  private static float[] scaled(Rows rows, double a, float[] x) {
    return a == 1 ? x : rows.affine(a, x, 0);
  }

  /** x y + sign u v. */
  private static float[] products(
      Rows rows, float[] x, float[] y, double sign, float[] u, float[] v) {
    boolean first = x != Rows.ZEROS && y != Rows.ZEROS;
    if (u == Rows.ZEROS || v == Rows.ZEROS) {
      return first ? rows.multiply(x, y) : Rows.ZEROS;
    }
    return first
        ? rows.addProduct(rows.multiply(x, y), sign, u, v)
        : scaled(rows, sign, rows.multiply(u, v));
  }
}
