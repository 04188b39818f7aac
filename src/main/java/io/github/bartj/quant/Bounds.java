package io.github.bartj.quant;

import io.github.bartj.quant.lanes.Row;
import io.github.bartj.quant.lanes.Rows;
import io.github.bartj.quant.lanes.TileFit;
import java.util.List;

/** Holds the real parts of the fitted parameters between their bounds. */
record Bounds(List<Parameter> parameters, boolean[] varied) implements TileFit.Limits {
  @Override
  public void project(Rows rows, Row[] values) {
    for (int p = 0; p < values.length; p++) {
      if (varied[p]) {
        Rows.copy(
            values[p].real(),
            rows.clamp(values[p].real(), parameters.get(p).lower(), parameters.get(p).upper()));
      }
    }
  }

  @Override
  public float[] movable(Rows rows, int parameter, float[] value, float[] descent) {
    Parameter bounded = parameters.get(parameter);
    float[] room =
        rows.choose(
            descent,
            rows.affine(-1, value, bounded.upper()),
            rows.affine(1, value, -bounded.lower()));
    return rows.choose(room, Rows.ONES, Rows.ZEROS);
  }
}
