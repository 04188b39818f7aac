package io.github.bartj.raw;

import io.github.bartj.array.ComplexArray;
import io.github.bartj.raw.source.GhostPhase;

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
    GhostPhase found = GhostPhase.estimate(lines, directions);
    return new GhostCorrection(found.offset(), found.slope());
  }

  /** Returns k-space in which the lines of both directions have met halfway. */
  public ComplexArray apply(ComplexArray kspace, ComplexArray directions) {
    return new GhostPhase(offset, slope).apply(kspace, directions);
  }
}
