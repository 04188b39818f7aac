package io.github.bartj.quant.lanes;

import io.github.bartj.array.ArrayMath;
import io.github.bartj.array.Axis;
import io.github.bartj.array.Complex;
import io.github.bartj.array.ComplexArray;
import io.github.bartj.array.Shape;
import java.util.Arrays;
import java.util.function.IntFunction;
import java.util.function.ObjIntConsumer;

/** A voxel's signals as a function of its parameters. */
public record Formula(int echoes, Curve curve) {
  /** What a signal model writes. */
  @FunctionalInterface
  public interface Curve {
    /**
     * Returns the signal by echo, which is asked for each echo once and in order. What one echo
     * computes ends with it, unless it is set into a {@link Cell}.
     */
    IntFunction<Dual> of(Dual[] parameters);
  }

  /** Lets the library's other packages reach the formula of a model. */
  public abstract static class Holder {
    private final Formula formula;

    protected Holder(Formula formula) {
      this.formula = formula;
    }
  }

  public static Formula of(Holder model) {
    return model.formula;
  }

  /**
   * Hands each echo's signal to a reader.
   *
   * @param varied by which parameters to differentiate; empty for none
   */
  public void trace(Rows rows, Row[] values, boolean[] varied, ObjIntConsumer<Dual> reader) {
    Dual[] parameters = new Dual[values.length];
    for (int p = 0; p < values.length; p++) {
      Row[] slopes = new Row[varied.length];
      for (int by = 0; by < slopes.length; by++) {
        slopes[by] = by == p && varied[p] ? Row.ONE : Row.ZERO;
      }
      parameters[p] = new Dual(rows, values[p], slopes);
    }
    trace(parameters, reader);
    rows.endCurve();
  }

  /** The formula of the magnitudes, for real parameters. */
  public Formula magnitudes() {
    return new Formula(
        echoes,
        parameters -> {
          IntFunction<Dual> signal = curve.of(parameters);
          return echo -> signal.apply(echo).abs();
        });
  }

  /** The formula of the coefficients Σ conj(basis) signal, for a basis on ECHO and COEFFICIENT. */
  public Formula inBasis(ComplexArray basis) {
    basis
        .shape()
        .require(
            Shape.of().with(Axis.ECHO, echoes).with(Axis.COEFFICIENT, basis.size(Axis.COEFFICIENT)),
            "the basis");
    ArrayMath.requireFinite(basis, "the basis");
    float[] parts = basis.toFloatArray();
    int count = parts.length / (2 * echoes);
    return new Formula(
        count,
        parameters -> {
          Cell[] sums = new Cell[count];
          Arrays.setAll(sums, _ -> new Cell(parameters[0]));
          trace(
              parameters,
              (signal, echo) -> {
                for (int k = 0; k < sums.length; k++) {
                  int at = 2 * (echo + k * echoes);
                  sums[k].set(
                      sums[k].get().plus(signal.times(new Complex(parts[at], -parts[at + 1]))));
                }
              });
          return k -> sums[k].get();
        });
  }

  private void trace(Dual[] parameters, ObjIntConsumer<Dual> reader) {
    Rows rows = parameters[0].rows();
    int start = rows.mark();
    IntFunction<Dual> signal = curve.of(parameters);
    int prepared = rows.mark();
    for (int echo = 0; echo < echoes; echo++) {
      reader.accept(signal.apply(echo), echo);
      rows.release(prepared);
    }
    rows.release(start);
  }
}
