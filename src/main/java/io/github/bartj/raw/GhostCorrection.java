package io.github.bartj.raw;

import io.github.bartj.array.ArrayMath;
import io.github.bartj.array.Axis;
import io.github.bartj.array.Complex;
import io.github.bartj.array.ComplexArray;
import io.github.bartj.raw.route.Transforms;

/**
 * The phase by which the forward lines of an echo-planar scan lead the backward ones. It is linear
 * in the position along the readout, and causes a ghost half a field of view away.
 *
 * @param offset the phase in the middle, in radians
 * @param slope its growth across the readout's field of view, in radians
 */
public record GhostCorrection(double offset, double slope) {
  /**
   * Estimates the phase from lines that were measured without phase encoding.
   *
   * @param lines the backward ones already reversed, as {@link Scan} gives them
   * @param directions +1 or -1 for each line, from {@link Scan#directions}
   */
  public static GhostCorrection estimate(ComplexArray lines, ComplexArray directions) {
    try (ComplexArray forward = profile(lines, directions, 1);
        ComplexArray backward = profile(lines, directions, -1);
        ComplexArray lead = ComplexArray.allocate(lines.shape().only(Axis.READ))) {
      double norm = ArrayMath.norm(ArrayMath.multiplyConjugate(lead, forward, backward));
      long size = lead.size(Axis.READ);
      if (size < 2 || !(norm > 0)) {
        return new GhostCorrection(0, 0);
      }
      // Neighbours' products give the slope without unwrapping.
      Complex step =
          ArrayMath.dot(lead.range(Axis.READ, 1, size), lead.range(Axis.READ, 0, size - 1));
      GhostCorrection linear = new GhostCorrection(0, step.phase() * (double) size);
      try (ComplexArray ramp =
          ComplexArray.generate(lead.shape(), at -> Complex.polar(1, linear.phase(at[0], size)))) {
        return new GhostCorrection(ArrayMath.dot(lead, ramp).phase(), linear.slope);
      }
    }
  }

  /** Returns k-space in which the lines of both directions have met halfway. */
  public ComplexArray apply(ComplexArray kspace, ComplexArray directions) {
    long size = kspace.size(Axis.READ);
    try (ComplexArray half =
            ComplexArray.generate(
                kspace.shape().only(Axis.READ), at -> Complex.polar(1, -phase(at[0], size) / 2));
        ComplexArray cosine = ArrayMath.real(half.like(half.shape()), half);
        ComplexArray factors =
            ArrayMath.multiply(ArrayMath.combine(half, 1, half, -1, cosine), directions);
        ComplexArray lines = kspace.copy()) {
      ArrayMath.combine(factors, 1, factors, 1, cosine);
      ArrayMath.multiply(lines, Transforms.toImage(lines, Axis.READ), factors);
      return Transforms.toKspace(lines, Axis.READ).share();
    }
  }

  private double phase(long position, long size) {
    long centre = size / 2;
    return offset + slope * (double) (position - centre) / (double) size;
  }

  /**
   * The sum of one direction's lines in image space, of norm 1 so that its powers stay in range.
   */
  private static ComplexArray profile(ComplexArray lines, ComplexArray directions, int direction) {
    try (ComplexArray chosen = ArrayMath.scale(directions, direction);
        ComplexArray sum = ComplexArray.allocate(lines.shape().only(Axis.READ, Axis.COIL))) {
      double norm =
          ArrayMath.norm(ArrayMath.multiply(sum, lines, ArrayMath.positive(chosen, chosen)));
      return Transforms.toImage(ArrayMath.scale(sum, sum, norm > 0 ? 1 / norm : 0), Axis.READ)
          .share();
    }
  }
}
