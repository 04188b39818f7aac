package io.github.bartj.array;

/**
 * One complex number.
 *
 * @param real the real part
 * @param imaginary the imaginary part
 */
public record Complex(double real, double imaginary) {
  /** The number 0. */
  public static final Complex ZERO = new Complex(0, 0);

  /** The number 1. */
  public static final Complex ONE = new Complex(1, 0);

  /** The imaginary unit. */
  public static final Complex I = new Complex(0, 1);

  /** Returns the number with this magnitude and this phase in radians. */
  public static Complex polar(double magnitude, double phase) {
    return new Complex(magnitude * Math.cos(phase), magnitude * Math.sin(phase));
  }

  /** Returns the magnitude. */
  public double abs() {
    return Math.hypot(real, imaginary);
  }

  /** Returns the phase in radians, from -π to π. */
  public double phase() {
    return Math.atan2(imaginary, real);
  }

  /** Returns the conjugate. */
  public Complex conjugate() {
    return new Complex(real, -imaginary);
  }

  /** Returns the sum. */
  public Complex plus(Complex other) {
    return new Complex(real + other.real, imaginary + other.imaginary);
  }

  /** Returns the difference. */
  public Complex minus(Complex other) {
    return new Complex(real - other.real, imaginary - other.imaginary);
  }

  /** Returns the product. */
  public Complex times(Complex other) {
    return new Complex(
        real * other.real - imaginary * other.imaginary,
        real * other.imaginary + imaginary * other.real);
  }

  /** Returns the product. */
  public Complex times(double factor) {
    return new Complex(real * factor, imaginary * factor);
  }

  /** Returns the quotient, which is NaN for a divisor of 0. */
  public Complex dividedBy(Complex other) {
    double inverse = 1 / other.abs();
    return times(other.conjugate().times(inverse)).times(inverse);
  }

  /** Returns e to this power. */
  public Complex exp() {
    return polar(Math.exp(real), imaginary);
  }

  /** Returns the natural logarithm, whose imaginary part is the phase. */
  public Complex log() {
    return new Complex(Math.log(abs()), phase());
  }

  /** Returns the principal value of a power. */
  public Complex power(double exponent) {
    return polar(Math.pow(abs(), exponent), exponent * phase());
  }
}
