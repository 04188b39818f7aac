package io.github.bartj.raw.route;

import io.github.bartj.array.ArrayMath;
import io.github.bartj.array.Axis;
import io.github.bartj.array.Complex;
import io.github.bartj.array.ComplexArray;
import io.github.bartj.array.Shape;
import io.github.bartj.mri.CoilCompression;
import io.github.bartj.mri.sampling.DataScale;
import io.github.bartj.raw.PartialFourier;
import io.github.bartj.raw.route.Journal.Span;

/** Coil maps from Cartesian central lines, for a whole grid or for one plane across its readout. */
final class Calibration implements AutoCloseable {
  private final ComplexArray lines;
  private final Shape grid;
  private final CoilCompression reference;

  /** Takes over the whole readouts of the central lines. */
  Calibration(ComplexArray lines, Shape grid) {
    this.reference = CoilCompression.of(lines).keep(1);
    this.lines = lines;
    this.grid = grid;
  }

  /**
   * The brightness of a frame with these central lines. They may have gaps, so it is that of the
   * calibration lines, times the ratio of both where both were measured.
   */
  double brightness(ComplexArray centre) {
    try (ComplexArray common = Coverage.sampled(centre, Axis.COIL);
        ComplexArray own = Coverage.sampled(lines, Axis.COIL)) {
      ArrayMath.multiply(common, common, own);
      double norm = normWhere(lines, common);
      return norm > 0 ? DataScale.ofKspace(lines) * normWhere(centre, common) / norm : 0;
    }
  }

  private static double normWhere(ComplexArray kspace, ComplexArray pattern) {
    try (ComplexArray energy = ArrayMath.rss(kspace, Axis.COIL)) {
      return ArrayMath.norm(ArrayMath.multiply(energy, energy, pattern));
    }
  }

  ComplexArray whole(Span span) {
    return Slice.espirit(lines, grid, span);
  }

  ComplexArray plane(long x, Span span) {
    long size = lines.size(Axis.READ);
    long centre = size / 2;
    double slope = 2 * Math.PI * (double) (x - centre) / (double) size;
    // One row of the inverse transform along the readout, which spares a second copy of the lines.
    try (ComplexArray wave =
            ComplexArray.generate(
                Shape.of(size), at -> Complex.polar(1, slope * (double) (at[0] - centre)));
        ComplexArray centreOfPlane = ComplexArray.allocate(lines.shape().without(Axis.READ));
        ComplexArray maps =
            Slice.espirit(
                ArrayMath.multiply(centreOfPlane, lines, wave), grid.without(Axis.READ), span);
        ComplexArray phase = reference.apply(maps)) {
      // One virtual coil sets the phase in every plane, which keeps it smooth along the readout.
      return ArrayMath.multiplyConjugate(maps, maps, PartialFourier.keepPhase(phase)).share();
    }
  }

  @Override
  public void close() {
    lines.close();
  }
}
