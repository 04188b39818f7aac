package io.github.bartj.array;

import static io.github.bartj.array.Operation.resultOf;

import io.github.bartj.internal.kernel.Primitives.Relation;

/**
 * Compares the real parts of arrays, element by element, under the rules of {@link ArrayMath}. Take
 * {@link ArrayMath#abs} first to compare magnitudes. Every result is real.
 *
 * <p>A mask holds 1 and 0, so a product applies it. The {@link #minimum} of two masks is their
 * intersection, and the {@link #maximum} their union.
 */
public final class Comparisons {
  private static final Relation[] RELATIONS = Relation.values();

  private Comparisons() {}

  /** Sets out to 1 where x is above y, and 0 elsewhere. */
  public static ComplexArray greater(ComplexArray out, ComplexArray x, ComplexArray y) {
    return relate(out, x, y, Relation.GREATER);
  }

  /** Returns 1 where x is above y, and 0 elsewhere. */
  public static ComplexArray greater(ComplexArray x, ComplexArray y) {
    return greater(resultOf(x, y), x, y);
  }

  /** Sets out to 1 where x is above y, and 0 elsewhere. */
  public static ComplexArray greater(ComplexArray out, ComplexArray x, double y) {
    try (ComplexArray number = Operation.constant(x, y)) {
      return greater(out, x, number);
    }
  }

  /** Returns 1 where x is above y, and 0 elsewhere. */
  public static ComplexArray greater(ComplexArray x, double y) {
    return greater(resultOf(x, x), x, y);
  }

  /** Sets out to 1 where x is below y, and 0 elsewhere. */
  public static ComplexArray less(ComplexArray out, ComplexArray x, ComplexArray y) {
    return relate(out, y, x, Relation.GREATER);
  }

  /** Returns 1 where x is below y, and 0 elsewhere. */
  public static ComplexArray less(ComplexArray x, ComplexArray y) {
    return less(resultOf(x, y), x, y);
  }

  /** Sets out to 1 where x is below y, and 0 elsewhere. */
  public static ComplexArray less(ComplexArray out, ComplexArray x, double y) {
    try (ComplexArray number = Operation.constant(x, y)) {
      return less(out, x, number);
    }
  }

  /** Returns 1 where x is below y, and 0 elsewhere. */
  public static ComplexArray less(ComplexArray x, double y) {
    return less(resultOf(x, x), x, y);
  }

  /** Sets out to 1 where x is y or more, and 0 elsewhere. */
  public static ComplexArray atLeast(ComplexArray out, ComplexArray x, ComplexArray y) {
    return relate(out, y, x, Relation.AT_MOST);
  }

  /** Returns 1 where x is y or more, and 0 elsewhere. */
  public static ComplexArray atLeast(ComplexArray x, ComplexArray y) {
    return atLeast(resultOf(x, y), x, y);
  }

  /** Sets out to 1 where x is y or more, and 0 elsewhere. */
  public static ComplexArray atLeast(ComplexArray out, ComplexArray x, double y) {
    try (ComplexArray number = Operation.constant(x, y)) {
      return atLeast(out, x, number);
    }
  }

  /** Returns 1 where x is y or more, and 0 elsewhere. */
  public static ComplexArray atLeast(ComplexArray x, double y) {
    return atLeast(resultOf(x, x), x, y);
  }

  /** Sets out to 1 where x is y or less, and 0 elsewhere. */
  public static ComplexArray atMost(ComplexArray out, ComplexArray x, ComplexArray y) {
    return relate(out, x, y, Relation.AT_MOST);
  }

  /** Returns 1 where x is y or less, and 0 elsewhere. */
  public static ComplexArray atMost(ComplexArray x, ComplexArray y) {
    return atMost(resultOf(x, y), x, y);
  }

  /** Sets out to 1 where x is y or less, and 0 elsewhere. */
  public static ComplexArray atMost(ComplexArray out, ComplexArray x, double y) {
    try (ComplexArray number = Operation.constant(x, y)) {
      return atMost(out, x, number);
    }
  }

  /** Returns 1 where x is y or less, and 0 elsewhere. */
  public static ComplexArray atMost(ComplexArray x, double y) {
    return atMost(resultOf(x, x), x, y);
  }

  /** Sets out to the larger of x and y. */
  public static ComplexArray maximum(ComplexArray out, ComplexArray x, ComplexArray y) {
    return relate(out, x, y, Relation.MAXIMUM);
  }

  /** Returns the larger of x and y. */
  public static ComplexArray maximum(ComplexArray x, ComplexArray y) {
    return maximum(resultOf(x, y), x, y);
  }

  /** Sets out to the larger of x and y. */
  public static ComplexArray maximum(ComplexArray out, ComplexArray x, double y) {
    try (ComplexArray number = Operation.constant(x, y)) {
      return maximum(out, x, number);
    }
  }

  /** Returns the larger of x and y. */
  public static ComplexArray maximum(ComplexArray x, double y) {
    return maximum(resultOf(x, x), x, y);
  }

  /** Sets out to the smaller of x and y. */
  public static ComplexArray minimum(ComplexArray out, ComplexArray x, ComplexArray y) {
    return relate(out, x, y, Relation.MINIMUM);
  }

  /** Returns the smaller of x and y. */
  public static ComplexArray minimum(ComplexArray x, ComplexArray y) {
    return minimum(resultOf(x, y), x, y);
  }

  /** Sets out to the smaller of x and y. */
  public static ComplexArray minimum(ComplexArray out, ComplexArray x, double y) {
    try (ComplexArray number = Operation.constant(x, y)) {
      return minimum(out, x, number);
    }
  }

  /** Returns the smaller of x and y. */
  public static ComplexArray minimum(ComplexArray x, double y) {
    return minimum(resultOf(x, x), x, y);
  }

  private static ComplexArray relate(
      ComplexArray out, ComplexArray x, ComplexArray y, Relation relation) {
    return Operation.write(
        out,
        x,
        y,
        relation.ordinal(),
        0,
        (p, o, u, v, r, _) -> p.relate(o, u, v, RELATIONS[(int) r]));
  }
}
