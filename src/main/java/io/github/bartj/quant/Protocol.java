package io.github.bartj.quant;

/** Checks of the numbers that describe a sequence. */
final class Protocol {
  private Protocol() {}

  /** Returns a copy of one or more numbers that are finite and not negative. */
  static double[] notNegative(String name, double... values) {
    double[] copy = finite(name, values);
    for (int i = 0; i < copy.length; i++) {
      if (copy[i] < 0) {
        throw new IllegalArgumentException(name + " " + i + " is negative: " + copy[i]);
      }
    }
    return copy;
  }

  static double[] finite(String name, double... values) {
    if (values.length == 0) {
      throw new IllegalArgumentException("at least one " + name + " is needed");
    }
    double[] copy = values.clone();
    for (int i = 0; i < copy.length; i++) {
      if (!Double.isFinite(copy[i])) {
        throw new IllegalArgumentException(name + " " + i + " is " + copy[i]);
      }
    }
    return copy;
  }

  /** A phase graph has rates of its own, so milliseconds would give a wrong map and no error. */
  static void requireSeconds(String name, double time) {
    if (time >= 0.5) {
      throw new IllegalArgumentException(name + " is in seconds, and " + time + " is too long");
    }
  }

  static void requirePositive(String name, double value) {
    if (!(value > 0 && Double.isFinite(value))) {
      throw new IllegalArgumentException(name + " must be positive, but is " + value);
    }
  }
}
