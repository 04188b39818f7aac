package io.github.bartj.fft;

import io.github.bartj.array.Axis;
import io.github.bartj.array.ComplexArray;

/** The defining sum of the discrete Fourier transform, in double precision. */
public final class DirectDft {
  private DirectDft() {}

  /** Returns the unscaled transform whose exponent has the given sign. */
  public static ComplexArray of(ComplexArray x, int sign, boolean centred, Axis... axes) {
    float[] floats = x.toFloatArray();
    double[] values = new double[floats.length];
    for (int i = 0; i < floats.length; i++) {
      values[i] = floats[i];
    }
    for (Axis axis : axes) {
      int stride = 1;
      for (int earlier = 0; earlier < axis.index(); earlier++) {
        stride *= (int) x.shape().size(earlier);
      }
      values = along(values, (int) x.size(axis), stride, sign, centred);
    }
    for (int i = 0; i < floats.length; i++) {
      floats[i] = (float) values[i];
    }
    return ComplexArray.of(x.shape(), floats);
  }

  private static double[] along(double[] x, int n, int stride, int sign, boolean centred) {
    double[] cos = new double[n];
    double[] sin = new double[n];
    for (int turn = 0; turn < n; turn++) {
      cos[turn] = Math.cos(2 * Math.PI * turn / n);
      sin[turn] = sign * Math.sin(2 * Math.PI * turn / n);
    }
    int centre = centred ? n / 2 : 0;
    double[] y = new double[x.length];
    for (int at = 0; at < x.length / 2; at++) {
      int k = at / stride % n;
      for (int j = 0; j < n; j++) {
        int from = 2 * (at + (j - k) * stride);
        int turn = Math.floorMod((long) (j - centre) * (k - centre), n);
        y[2 * at] += x[from] * cos[turn] - x[from + 1] * sin[turn];
        y[2 * at + 1] += x[from] * sin[turn] + x[from + 1] * cos[turn];
      }
    }
    return y;
  }
}
