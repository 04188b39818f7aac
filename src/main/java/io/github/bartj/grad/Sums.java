package io.github.bartj.grad;

import io.github.bartj.array.ArrayMath;
import io.github.bartj.array.ComplexArray;
import org.jspecify.annotations.Nullable;

/** The gradients that one reverse pass has gathered so far, by variable. */
final class Sums implements AutoCloseable {
  private final @Nullable ComplexArray[] sums;

  Sums(int variables) {
    sums = new ComplexArray[variables];
  }

  boolean has(Variable variable) {
    return sums[variable.index] != null;
  }

  /** Zeros if nothing was added. */
  ComplexArray of(Variable variable) {
    ComplexArray sum = sums[variable.index];
    if (sum == null) {
      sum = variable.like().fill(0, 0);
      sums[variable.index] = sum;
    }
    return sum;
  }

  /** Takes the term over. It is summed along the axes along which the variable was repeated. */
  void add(Variable variable, ComplexArray term) {
    boolean fits = term.shape().equals(variable.shape());
    if (fits && !has(variable)) {
      sums[variable.index] = term;
      return;
    }
    try (term) {
      ComplexArray sum = of(variable);
      if (fits) {
        ArrayMath.combine(sum, 1, sum, 1, term);
      } else {
        try (ComplexArray one = Rules.number(term, 1)) {
          ArrayMath.multiplyAdd(sum, term, one, false);
        }
      }
    }
  }

  void drop(Variable variable) {
    of(variable).close();
    sums[variable.index] = null;
  }

  @Override
  public void close() {
    for (ComplexArray sum : sums) {
      if (sum != null) {
        sum.close();
      }
    }
  }
}
