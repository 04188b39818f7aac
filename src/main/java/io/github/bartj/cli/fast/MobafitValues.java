package io.github.bartj.cli.fast;

import io.github.bartj.quant.lanes.Row;
import io.github.bartj.quant.lanes.Rows;
import io.github.bartj.quant.lanes.TileFit;
import java.util.Arrays;
import java.util.stream.DoubleStream;

/** The start, scale and bounds that {@code mobafit}'s options give to each parameter. */
record MobafitValues(
    double[] starts,
    double[] scales,
    double[] least,
    double[] most,
    int below,
    int above,
    int inMagnitude)
    implements TileFit.Limits {
  private static final int LONGEST_LIST = 16;

  static MobafitValues of(BartOptions options, int count) throws NotCovered {
    MobafitValues values =
        new MobafitValues(
            list(options, "init", 0, count),
            list(options, "scale", 1, count),
            list(options, "min", 0, count),
            list(options, "max", 0, count),
            options.integer("min-flag", 0),
            options.integer("max-flag", 0),
            options.integer("max-mag-flag", 0));
    if (DoubleStream.of(values.scales).anyMatch(scale -> scale < 0)
        || (values.below | values.above | values.inMagnitude) < 0) {
      throw new NotCovered("the Java engine takes no negative scale or flag");
    }
    return values;
  }

  private static double[] list(BartOptions options, String name, double otherwise, int count)
      throws NotCovered {
    double[] numbers = new double[LONGEST_LIST];
    Arrays.fill(numbers, otherwise);
    for (String value : options.values(name)) {
      String[] fields = value.split(":", -1);
      for (int i = 0; i < fields.length; i++) {
        float number = BartOptions.parseReal(fields[i]);
        if (i >= LONGEST_LIST || !Float.isFinite(number)) {
          throw new NotCovered("--" + name + " is too long or too large");
        }
        numbers[i] = number;
      }
    }
    if (count > LONGEST_LIST) {
      throw new NotCovered("the model has more parameters than BART takes");
    }
    return Arrays.copyOf(numbers, count);
  }

  /** A scale of 0 holds its parameter at 0. */
  boolean[] varied() {
    boolean[] varied = new boolean[scales.length];
    for (int p = 0; p < varied.length; p++) {
      varied[p] = scales[p] > 0;
    }
    return varied;
  }

  void start(Row[] values) {
    for (int p = 0; p < values.length; p++) {
      values[p].set(Row.ofReal(Rows.filled(scales[p] > 0 ? starts[p] : 0)));
    }
  }

  /** As in BART, a bound from below or above also makes its parameter real. */
  @Override
  public void project(Rows rows, Row[] values) {
    for (int p = 0; p < values.length; p++) {
      int bit = scales[p] > 0 ? 1 << p : 0;
      if ((below & bit) != 0) {
        values[p].set(Row.ofReal(rows.clamp(values[p].real(), least[p], Double.POSITIVE_INFINITY)));
      }
      if ((above & bit) != 0) {
        values[p].set(Row.ofReal(rows.clamp(values[p].real(), Double.NEGATIVE_INFINITY, most[p])));
      }
      if ((inMagnitude & bit) != 0) {
        float[] size = values[p].magnitude(rows);
        float[] shrinkage = rows.divide(rows.clamp(size, Double.NEGATIVE_INFINITY, most[p]), size);
        values[p].set(rows, size, values[p].times(rows, Row.ofReal(shrinkage)));
      }
    }
  }
}
