package io.github.bartj.quant.lanes;

import io.github.bartj.array.Complex;
import java.util.Arrays;
import java.util.function.IntFunction;
import java.util.function.UnaryOperator;

/**
 * A row with its derivative by each parameter, so that a formula written on these differentiates
 * itself. Without derivatives it costs what the row does.
 */
public final class Dual {
  private final Rows rows;
  private final Row value;
  private final Row[] slopes;

  Dual(Rows rows, Row value, Row[] slopes) {
    this.rows = rows;
    this.value = value;
    this.slopes = slopes;
  }

  public Rows rows() {
    return rows;
  }

  public Row value() {
    return value;
  }

  public Row slope(int parameter) {
    return slopes[parameter];
  }

  /** Whether derivatives are wanted. */
  public boolean hasSlopes() {
    return slopes.length > 0;
  }

  /** Another number of the same computation. */
  public Dual with(Row otherValue, IntFunction<Row> slope) {
    Row[] others = new Row[slopes.length];
    Arrays.setAll(others, slope);
    return new Dual(rows, otherValue, others);
  }

  public Dual zero() {
    return with(Row.ZERO, _ -> Row.ZERO);
  }

  public Dual plus(Dual y) {
    return combine(1, y);
  }

  public Dual plus(double number) {
    return new Dual(rows, new Row(rows.affine(1, value.real(), number), value.imaginary()), slopes);
  }

  public Dual minus(Dual y) {
    return combine(-1, y);
  }

  public Dual times(Dual y) {
    return with(
        value.times(rows, y.value),
        p -> slopes[p].times(rows, y.value).plus(rows, 1, y.slopes[p].times(rows, value)));
  }

  public Dual times(double factor) {
    return linear(row -> row.times(rows, factor, 0));
  }

  public Dual times(Complex factor) {
    return linear(row -> row.times(rows, factor.real(), factor.imaginary()));
  }

  public Dual exp() {
    Row result = value.exp(rows);
    return with(result, p -> slopes[p].times(rows, result));
  }

  /** exp(i factor x). */
  public Dual turn(double factor) {
    return times(new Complex(0, factor)).exp();
  }

  /** Like the two below, it has derivatives only by real parameters. */
  public Dual real() {
    return linear(row -> Row.ofReal(row.real()));
  }

  public Dual imaginary() {
    return linear(row -> Row.ofReal(row.imaginary()));
  }

  /** At 0 the derivative is 0. */
  Dual abs() {
    float[] size = value.magnitude(rows);
    Row phase =
        value.times(rows, Row.ofReal(rows.choose(size, rows.divide(Rows.ONES, size), Rows.ZEROS)));
    return with(Row.ofReal(size), p -> Row.ofReal(phase.dot(rows, slopes[p])));
  }

  private Dual combine(double sign, Dual y) {
    return with(value.plus(rows, sign, y.value), p -> slopes[p].plus(rows, sign, y.slopes[p]));
  }

  private Dual linear(UnaryOperator<Row> map) {
    return with(map.apply(value), p -> map.apply(slopes[p]));
  }
}
