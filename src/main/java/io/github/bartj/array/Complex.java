package io.github.bartj.array;

/**
 * One complex number.
 *
 * @param real the real part
 * @param imaginary the imaginary part
 */
public record Complex(double real, double imaginary) {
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
}
