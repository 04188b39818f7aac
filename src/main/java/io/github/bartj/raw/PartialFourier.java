package io.github.bartj.raw;

import io.github.bartj.array.ComplexArray;
import io.github.bartj.raw.route.Pocs;

/**
 * Estimates the side of Cartesian k-space that was left out, by projections onto convex sets: the
 * image keeps the phase of its low-resolution version, and k-space keeps its measured samples.
 */
public final class PartialFourier {
  private PartialFourier() {}

  /**
   * Returns k-space with its missing side filled, for each coil and frame. The side is found from
   * the zeros, and the rest must be fully sampled. Symmetric k-space comes back as it is.
   */
  public static ComplexArray fill(ComplexArray kspace) {
    return Pocs.fill(kspace);
  }
}
