package io.github.bartj.quant;

import java.util.ArrayList;
import java.util.List;

/** An orthonormal basis of curves, each taken as a real vector of its real and imaginary parts. */
final class Span {
  /** What single precision leaves of a curve that the others explain. */
  private static final double DEPENDENT = 2e-6;

  private final List<double[]> directions = new ArrayList<>();

  /** One curve of an array whose first axis counts curves, and whose next one counts echoes. */
  static double[] curve(float[] parts, int curves, int index, int firstEcho, int echoes) {
    double[] curve = new double[2 * echoes];
    for (int i = 0; i < curve.length; i++) {
      curve[i] = parts[2 * (index + (firstEcho + i / 2) * curves) + i % 2];
    }
    return curve;
  }

  static double[] magnitudes(double[] curve) {
    double[] sizes = new double[curve.length];
    for (int i = 0; i < curve.length; i += 2) {
      sizes[i] = Math.hypot(curve[i], curve[i + 1]);
    }
    return sizes;
  }

  List<double[]> directions() {
    return directions;
  }

  /** Adds a curve, and i times it if its factor is complex. Returns whether each was new. */
  boolean add(double[] curve, boolean complex) {
    double[] turned = new double[curve.length];
    for (int i = 0; i < curve.length; i += 2) {
      turned[i] = -curve[i + 1];
      turned[i + 1] = curve[i];
    }
    return add(curve.clone()) && (!complex || add(turned));
  }

  private boolean add(double[] curve) {
    double before = Math.sqrt(dot(curve, curve));
    for (double[] direction : directions) {
      double share = dot(direction, curve);
      for (int i = 0; i < curve.length; i++) {
        curve[i] -= share * direction[i];
      }
    }
    double after = Math.sqrt(dot(curve, curve));
    if (!(after > DEPENDENT * before)) {
      return false;
    }
    for (int i = 0; i < curve.length; i++) {
      curve[i] /= after;
    }
    return directions.add(curve);
  }

  private static double dot(double[] x, double[] y) {
    double sum = 0;
    for (int i = 0; i < x.length; i++) {
      sum += x[i] * y[i];
    }
    return sum;
  }
}
