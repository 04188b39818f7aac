package io.github.bartj.quant.lanes;

import java.util.ArrayList;
import java.util.List;
import java.util.function.IntFunction;

/** In each lane, the misfit at one point and the real normal equations of a step from there. */
final class Linearisation {
  /** A column that the others explain up to this share of its square is rounding error. */
  private static final double DEPENDENT = 5e-7;

  private static final double TINY = 1e-35;

  /** One part of a parameter. */
  record Unknown(int parameter, boolean imaginary) {
    float[] of(Row[] values) {
      return imaginary ? values[parameter].imaginary() : values[parameter].real();
    }
  }

  final List<Unknown> unknowns = new ArrayList<>();

  private final Rows rows;
  private final boolean[] varied;
  private final int count;

  /** The lower triangle of JᵀJ row by row, then Jᵀr, then rᵀr. */
  private final float[][] sums;

  /** The values only say which parameters are complex. */
  Linearisation(Rows rows, Row[] values, boolean[] varied) {
    this.rows = rows;
    this.varied = varied;
    for (int p = 0; p < values.length; p++) {
      for (int part = 0; varied[p] && part < (values[p].isReal() ? 1 : 2); part++) {
        unknowns.add(new Unknown(p, part == 1));
      }
    }
    count = unknowns.size();
    sums = new float[place(count, count) + 1][Rows.WIDTH];
  }

  float[] misfit() {
    return sums[place(count, count)];
  }

  /** Points downhill. */
  float[] descent(int i) {
    return sums[place(count, i)];
  }

  float[] curvature(int i) {
    return sums[place(i, i)];
  }

  void measure(Formula formula, Row[] values, Row[] data) {
    for (float[] sum : sums) {
      Rows.copy(sum, Rows.ZEROS);
    }
    Row[] columns = new Row[count + 1];
    formula.trace(
        rows,
        values,
        varied,
        (signal, echo) -> {
          for (int i = 0; i < count; i++) {
            Row slope = signal.slope(unknowns.get(i).parameter);
            columns[i] = unknowns.get(i).imaginary ? slope.times(rows, 0, 1) : slope;
          }
          columns[count] = data[echo].plus(rows, -1, signal.value());
          for (int i = 0; i <= count; i++) {
            for (int j = 0; j <= i; j++) {
              columns[i].addDot(rows, sums[place(i, j)], columns[j]);
            }
          }
        });
  }

  /** Takes the other's sums in the lanes where the test is positive. */
  void adopt(float[] test, Linearisation other) {
    for (int i = 0; i < sums.length; i++) {
      rows.choose(sums[i], test, other.sums[i], sums[i]);
    }
  }

  /**
   * Solves (JᵀJ + damping) step = Jᵀr by LDLᵀ. An unknown stays where it is not movable, and where
   * the data cannot tell it from the earlier ones.
   */
  float[][] step(IntFunction<float[]> damping, IntFunction<float[]> movable) {
    float[][] lower = new float[sums.length][];
    float[][] scaled = new float[sums.length][];
    for (int j = 0; j < count; j++) {
      float[] inverse = Rows.ZEROS;
      // The right side is the last row, so its forward substitution comes with the factors.
      for (int i = j; i <= count; i++) {
        float[] entry =
            rows.combine(1, sums[place(i, j)], 1, i == j ? damping.apply(j) : Rows.ZEROS);
        for (int k = 0; k < j; k++) {
          rows.addProduct(entry, -1, scaled[place(i, k)], lower[place(j, k)]);
        }
        if (i == j) {
          float[] margin = rows.combine(1, entry, -1, rows.affine(DEPENDENT, curvature(j), TINY));
          inverse = rows.choose(margin, rows.divide(movable.apply(j), entry), Rows.ZEROS);
        } else {
          scaled[place(i, j)] = entry;
          lower[place(i, j)] = rows.multiply(entry, inverse);
        }
      }
    }
    float[][] step = new float[count][];
    for (int j = count - 1; j >= 0; j--) {
      step[j] = lower[place(count, j)];
      for (int i = j + 1; i < count; i++) {
        rows.addProduct(step[j], -1, lower[place(i, j)], step[i]);
      }
    }
    return step;
  }

  private static int place(int i, int j) {
    return i * (i + 1) / 2 + j;
  }
}
