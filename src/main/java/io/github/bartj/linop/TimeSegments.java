package io.github.bartj.linop;

import io.github.bartj.array.ArrayMath;
import io.github.bartj.array.Axis;
import io.github.bartj.array.Complex;
import io.github.bartj.array.ComplexArray;
import io.github.bartj.array.Shape;
import io.github.bartj.internal.memory.Ledger;
import io.github.bartj.internal.memory.View;
import java.util.DoubleSummaryStatistics;

/**
 * Splits exp(−2πi f t) into a short sum of products of a function of f and one of t, along {@link
 * #AXIS}. The times are Chebyshev nodes and the interpolation is Lagrange's about the middle
 * frequency, which bounds the error at every voxel and sample.
 *
 * @param phases the factors in the image
 * @param interpolators the factors in k-space
 */
record TimeSegments(ComplexArray phases, ComplexArray interpolators) implements AutoCloseable {
  static final Axis AXIS = Axis.COEFFICIENT2;
  static final int MOST = 64;

  static TimeSegments of(ComplexArray hertz, ComplexArray seconds, double tolerance) {
    DoubleSummaryStatistics field = range(hertz, "the field map");
    DoubleSummaryStatistics times = range(seconds, "a sample's time");
    double halfTime = (times.getMax() - times.getMin()) / 2;
    double cycles = (field.getMax() - field.getMin()) * 2 * halfTime;
    int count = 1;
    for (double bound = Math.PI * cycles / 2;
        bound > tolerance;
        bound *= Math.PI * cycles / 4 / count) {
      if (++count > MOST) {
        throw new IllegalArgumentException(
            "the field map spreads the phase over "
                + (float) cycles
                + " cycles in a readout, which needs more than "
                + MOST
                + " time segments; the map must be in hertz and the times in seconds");
      }
    }
    double[] nodes = new double[count];
    for (int i = 0; i < count; i++) {
      nodes[i] = times.getMin() + halfTime * (1 + Math.cos(Math.PI * (i + 0.5) / count));
    }
    double middle = (field.getMax() + field.getMin()) / 2;
    return new TimeSegments(
        tabulate(hertz, count, (f, i) -> Complex.polar(1, -2 * Math.PI * (f - middle) * nodes[i])),
        tabulate(
            seconds,
            count,
            (t, i) -> Complex.polar(lagrange(nodes, i, t), -2 * Math.PI * middle * t)));
  }

  @Override
  public void close() {
    phases.close();
    interpolators.close();
  }

  private static double lagrange(double[] nodes, int one, double t) {
    double product = 1;
    for (int other = 0; other < nodes.length; other++) {
      product *= other == one ? 1 : (t - nodes[other]) / (nodes[one] - nodes[other]);
    }
    return product;
  }

  private static ComplexArray tabulate(ComplexArray argument, int count, Factor factor) {
    float[] arguments = argument.toFloatArray();
    Shape shape = argument.shape();
    ComplexArray table = argument.like(shape.with(AXIS, count));
    float[] values = new float[arguments.length];
    for (int segment = 0; segment < count; segment++) {
      for (int i = 0; i < values.length; i += 2) {
        Complex value = factor.at(arguments[i], segment);
        values[i] = (float) value.real();
        values[i + 1] = (float) value.imaginary();
      }
      try (ComplexArray part = ComplexArray.of(shape, values)) {
        table.slice(AXIS, segment).copyFrom(part);
      }
    }
    return table;
  }

  private static DoubleSummaryStatistics range(ComplexArray values, String name) {
    if (Ledger.isHollow(View.of(values).address())) {
      throw new Ledger.CannotRehearse(
          "the number of time segments depends on the field map and the times, so make those outside the estimate");
    }
    ArrayMath.requireFinite(values, name);
    float[] parts = Ledger.inEarnest(values::toFloatArray);
    DoubleSummaryStatistics range = new DoubleSummaryStatistics();
    for (int i = 0; i < parts.length; i += 2) {
      range.accept(parts[i]);
    }
    return range;
  }

  private interface Factor {
    Complex at(double argument, int segment);
  }
}
