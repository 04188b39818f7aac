package io.github.bartj.raw.source;

import io.github.bartj.array.Axis;
import io.github.bartj.array.Complex;
import io.github.bartj.array.ComplexArray;
import io.github.bartj.array.Device;
import io.github.bartj.array.Shape;
import io.github.bartj.internal.backend.LinearAlgebra;
import io.github.bartj.internal.backend.LinearAlgebra.Form;
import io.github.bartj.internal.memory.View;

/** The timing of a readout that is sampled on its ramps, as the public RampSampling defines it. */
public record Ramps(
    double ramp, double flatTop, double delay, double duration, boolean sinusoidal, double shift) {
  private static final int MAX_SAMPLES = 4096;

  /** Refuses times that describe no such readout. */
  public Ramps {
    if (!(ramp > 0 && flatTop >= 0 && delay >= 0 && duration > 0 && delay < ramp + flatTop)
        || !Double.isFinite(ramp + flatTop + duration + shift)) {
      throw new IllegalArgumentException(
          "no readout has ramps of "
              + ramp
              + ", a flat top of "
              + flatTop
              + ", and sampling from "
              + delay
              + " for "
              + duration);
    }
  }

  /** Returns as many evenly spaced samples over the same range, by sinc interpolation. */
  public ComplexArray regrid(ComplexArray kspace) {
    long columns = kspace.shape().without(Axis.READ).elements();
    if (kspace.size(Axis.READ) > MAX_SAMPLES || columns > Integer.MAX_VALUE) {
      throw new IllegalArgumentException(
          "can regrid up to 2^31 readouts of " + MAX_SAMPLES + " samples, not " + kspace.shape());
    }
    int size = (int) kspace.size(Axis.READ);
    try (ComplexArray matrix = interpolation(size);
        ComplexArray onHost = kspace.to(Device.cpu());
        ComplexArray packed = onHost.contiguous();
        ComplexArray even = ComplexArray.allocate(kspace.shape())) {
      LinearAlgebra.THREADED.gemm(
          Form.PLAIN,
          Form.PLAIN,
          size,
          (int) columns,
          size,
          1,
          View.of(matrix).address(),
          size,
          View.of(packed).address(),
          size,
          0,
          View.of(even).address(),
          size);
      return even.to(kspace.device());
    }
  }

  private ComplexArray interpolation(int size) {
    double dwell = duration / size;
    double step = (area(delay + duration) - area(delay)) / size;
    double middle = (size - 1) / 2.0;
    double centre = (area(delay) + area(delay + duration)) / 2;
    double[] positions = new double[size];
    Complex[] weights = new Complex[size];
    for (int j = 0; j < size; j++) {
      double start = delay + j * dwell;
      positions[j] = (area(start + dwell / 2) - centre) / step;
      // The receiver shifts the image by a constant frequency, which is right on the flat top only.
      double assumed = (j - middle) * dwell / step;
      weights[j] =
          Complex.polar(
              (area(start + dwell) - area(start)) / step,
              2 * Math.PI * shift * (positions[j] - assumed));
    }
    return ComplexArray.generate(
        Shape.of(size, size),
        at -> {
          double angle = Math.PI * ((double) at[0] - middle - positions[(int) at[1]]);
          double sinc = angle == 0 ? 1 : Math.sin(angle) / angle;
          Complex weight = weights[(int) at[1]];
          return new Complex(sinc * weight.real(), sinc * weight.imaginary());
        });
  }

  /** The integral of a gradient of height 1 up to a time. */
  private double area(double time) {
    double falling = Math.clamp(time - ramp - flatTop, 0, ramp);
    return risen(Math.min(time, ramp))
        + Math.clamp(time - ramp, 0, flatTop)
        + (risen(ramp) - risen(ramp - falling));
  }

  private double risen(double time) {
    return sinusoidal
        ? 2 * ramp / Math.PI * (1 - Math.cos(Math.PI / 2 * time / ramp))
        : time * time / (2 * ramp);
  }
}
