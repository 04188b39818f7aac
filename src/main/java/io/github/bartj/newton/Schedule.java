package io.github.bartj.newton;

/**
 * The course of the regularisation α.
 *
 * @param first α in the first step
 * @param divisor what the distance from α to the least value is divided by after each step
 * @param least the value that α approaches
 * @param floor a value at which α stops on its way there
 */
public record Schedule(double first, double divisor, double least, double floor) {
  /** NLINV's: from 1, halved in each step. */
  public static final Schedule HALVING = new Schedule(1, 2, 0, 0);

  public Schedule {
    if (!(first >= 0 && least >= 0 && floor >= 0 && Double.isFinite(first + least + floor))) {
      throw new IllegalArgumentException(
          "α must be finite and not negative, but goes from " + first + " to " + least);
    }
    if (!(divisor > 0 && Double.isFinite(divisor))) {
      throw new IllegalArgumentException(
          "the divisor of α must be finite and above 0, but is " + divisor);
    }
  }

  double after(double alpha) {
    return Math.max((alpha - least) / divisor + least, floor);
  }
}
