package io.github.bartj.raw.source;

import io.github.bartj.array.ArrayMath;
import io.github.bartj.array.Axis;
import io.github.bartj.array.Complex;
import io.github.bartj.array.ComplexArray;
import io.github.bartj.fft.Fft;

/** The phase between forward and backward lines, as the public GhostCorrection defines it. */
public record GhostPhase(double offset, double slope) {
  /** Takes lines without phase encoding, and +1 or -1 for the direction of each. */
  public static GhostPhase estimate(ComplexArray lines, ComplexArray directions) {
    try (ComplexArray forward = profile(lines, directions, 1);
        ComplexArray backward = profile(lines, directions, -1);
        ComplexArray lead = ComplexArray.allocate(lines.shape().only(Axis.READ))) {
      double norm = ArrayMath.norm(ArrayMath.multiplyConjugate(lead, forward, backward));
      long size = lead.size(Axis.READ);
      if (size < 2 || !(norm > 0)) {
        return new GhostPhase(0, 0);
      }
      // Neighbours' products give the slope without unwrapping.
      Complex step =
          ArrayMath.dot(lead.range(Axis.READ, 1, size), lead.range(Axis.READ, 0, size - 1));
      GhostPhase linear = new GhostPhase(0, step.phase() * (double) size);
      try (ComplexArray ramp =
          ComplexArray.generate(lead.shape(), at -> Complex.polar(1, linear.phase(at[0], size)))) {
        return new GhostPhase(ArrayMath.dot(lead, ramp).phase(), linear.slope);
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
        ComplexArray lines = kspace.copy();
        Fft forward = alongReadout(lines);
        Fft inverse = forward.inverse()) {
      ArrayMath.combine(factors, 1, factors, 1, cosine);
      ArrayMath.multiply(lines, inverse.execute(lines, lines), factors);
      return forward.execute(lines, lines).share();
    }
  }

  private static Fft alongReadout(ComplexArray lines) {
    return Fft.of(lines.shape(), Axis.READ).centred().unitary();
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
        ComplexArray sum = ComplexArray.allocate(lines.shape().only(Axis.READ, Axis.COIL));
        Fft forward = alongReadout(sum);
        Fft inverse = forward.inverse()) {
      double norm =
          ArrayMath.norm(ArrayMath.multiply(sum, lines, ArrayMath.positive(chosen, chosen)));
      return inverse.execute(sum, ArrayMath.scale(sum, sum, norm > 0 ? 1 / norm : 0)).share();
    }
  }
}
