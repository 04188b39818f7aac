package io.github.bartj.newton;

import io.github.bartj.array.Axis;
import io.github.bartj.array.Complex;
import io.github.bartj.array.ComplexArray;
import io.github.bartj.array.Device;
import io.github.bartj.array.Shape;
import io.github.bartj.fft.Fft;
import io.github.bartj.internal.memory.Workspace;
import io.github.bartj.linop.LinearOperator;
import io.github.bartj.linop.Operators;
import java.util.List;

/**
 * Makes a map smooth: it is the unitary inverse transform of coefficients that are weighted by gain
 * (1 + a |k|²)^(−b/2). Only the <em>band</em> of coefficients whose weight matters exists.
 *
 * @param period the sizes of the transform, whose centre is the image
 * @param unit the number of frequencies in one unit of k, along each axis
 * @param limit the most frequencies along each axis
 */
public record Smoothness(double a, double b, double gain, Shape period, Shape unit, Shape limit) {
  /** NLINV's a. */
  public static final double USUAL_A = 220;

  /** NLINV's b. */
  public static final double USUAL_B = 32;

  /** A map has the square of the weight, so coefficients with less than this stay 0 in effect. */
  private static final double LEAST_WEIGHT = 1e-5;

  /** Returns the weights whose k is in cycles per voxel. */
  public static Smoothness of(double a, double b, Shape period) {
    return new Smoothness(a, b, 1, period, period, period);
  }

  /** Returns these weights with at most so many frequencies. */
  public Smoothness limitedTo(Shape most) {
    return new Smoothness(a, b, gain, period, unit, most);
  }

  /** Returns the sizes of the band, whose frequency 0 lies at half of each. */
  Shape band() {
    double reach = Math.sqrt((Math.pow(LEAST_WEIGHT, -2 / b) - 1) / a);
    Shape band = period;
    for (Axis axis : period.axes()) {
      double wanted =
          a > 0 && b > 0 ? 2 * Math.floor(reach * unit.size(axis)) + 3 : Double.MAX_VALUE;
      band =
          band.with(
              axis,
              (long) Math.min(wanted, (double) Math.min(period.size(axis), limit.size(axis))));
    }
    return band;
  }

  /**
   * Returns the weights for an unscaled transform of these sizes. As in BART, those of an odd size
   * are centred half a step above frequency 0.
   */
  ComplexArray weights(Shape sizes, Device device) {
    Shape band = band();
    Axis[] space = period.axes();
    double scale = gain / Math.sqrt((double) sizes.elements());
    try (ComplexArray onHost =
        ComplexArray.generate(
            band,
            at -> {
              double square = 0;
              for (Axis axis : space) {
                long frequency = at[axis.index()] - band.size(axis) / 2;
                square += Math.pow((frequency - sizes.size(axis) % 2 / 2.0) / unit.size(axis), 2);
              }
              return new Complex(scale * Math.pow(1 + a * square, -b / 2), 0);
            })) {
      return onHost.to(device);
    }
  }

  /** Returns the map from coefficients of this shape to a centre of a transform of these sizes. */
  LinearOperator toMaps(Shape bands, Shape sizes, Shape centre, Device device, Workspace owner) {
    ComplexArray weights = owner.own(weights(sizes, device));
    return owner.own(
        expansion(bands, sizes, centre, List.of(sizes.axes()), owner)
            .after(owner.own(Operators.diagonal(weights, bands))));
  }

  /** Returns the unscaled inverse transform from bands to a centre, along some axes in turn. */
  static LinearOperator expansion(
      Shape bands, Shape sizes, Shape centre, List<Axis> axes, Workspace owner) {
    LinearOperator stages = null;
    Shape in = bands;
    for (Axis axis : axes) {
      Shape padded = in.with(axis, sizes.size(axis));
      Shape out = in.with(axis, centre.size(axis));
      Fft fft = owner.own(Fft.of(padded, axis).inverse().centred());
      for (LinearOperator next :
          List.of(
              owner.own(Operators.resize(in, padded)),
              owner.own(Operators.fft(fft)),
              owner.own(Operators.resize(padded, out)))) {
        stages = stages == null ? next : owner.own(next.after(stages));
      }
      in = out;
    }
    return stages == null ? owner.own(Operators.identity(bands)) : stages;
  }
}
