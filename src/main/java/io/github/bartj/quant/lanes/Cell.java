package io.github.bartj.quant.lanes;

import java.util.ArrayList;
import java.util.List;

/** A variable of a formula, which outlasts the echo that sets it. */
public final class Cell {
  private final List<float[]> storage = new ArrayList<>();
  private Dual content;

  /** It starts at 0. The example is any number of the computation. */
  public Cell(Dual example) {
    content = example.zero();
  }

  /** The result changes with the next {@link #set}. */
  public Dual get() {
    return content;
  }

  public Cell set(Dual x) {
    content = x.with(keep(0, x.value()), p -> keep(p + 1, x.slope(p)));
    return this;
  }

  private Row keep(int place, Row row) {
    return row.isZero()
        ? Row.ZERO
        : new Row(keep(2 * place, row.real()), keep(2 * place + 1, row.imaginary()));
  }

  @SuppressWarnings("ReferenceEquality")
  private float[] keep(int place, float[] part) {
    if (part == Rows.ZEROS) {
      return part;
    }
    while (storage.size() <= place) {
      storage.add(Rows.ZEROS);
    }
    if (storage.get(place) == Rows.ZEROS) {
      storage.set(place, content.rows().takeLasting());
    }
    Rows.copy(storage.get(place), part);
    return storage.get(place);
  }
}
