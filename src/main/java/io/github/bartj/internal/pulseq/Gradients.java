package io.github.bartj.internal.pulseq;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The three gradients of a block. Its vectors are new arrays of x, y and z.
 *
 * @param rotation the unit quaternion that turns them, with its real part first
 */
record Gradients(List<Gradient> channels, double @Nullable [] rotation) {
  double[] value(double time) {
    return turned(
        channels.get(0).value(time), channels.get(1).value(time), channels.get(2).value(time));
  }

  double[] area(double time) {
    return turned(
        channels.get(0).area(time), channels.get(1).area(time), channels.get(2).area(time));
  }

  private double[] turned(double x, double y, double z) {
    double[] v = {x, y, z};
    double[] q = rotation;
    if (q == null) {
      return v;
    }
    double along = q[1] * x + q[2] * y + q[3] * z;
    double[] result = new double[3];
    for (int i = 0; i < 3; i++) {
      int j = (i + 1) % 3;
      int k = (i + 2) % 3;
      double across = q[j + 1] * v[k] - q[k + 1] * v[j];
      result[i] = (2 * q[0] * q[0] - 1) * v[i] + 2 * along * q[i + 1] + 2 * q[0] * across;
    }
    return result;
  }
}
