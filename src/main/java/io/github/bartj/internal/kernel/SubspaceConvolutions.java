package io.github.bartj.internal.kernel;

import io.github.bartj.internal.memory.View;

/**
 * As {@link CoilConvolutions}, for images that are the coefficients of a temporal basis. At each
 * frequency a Hermitian matrix mixes them, whatever the number of time points.
 */
public interface SubspaceConvolutions {
  int COEFFICIENT_AXIS = 6;

  /** Where an entry of the upper triangle lies, column after column. */
  static int entry(int row, int column) {
    return column * (column + 1) / 2 + row;
  }

  /** The number of entries in the upper triangle. */
  static int entries(int coefficients) {
    return entry(0, coefficients);
  }

  /**
   * As {@link CoilConvolutions#plan}.
   *
   * @param spectra one for each {@link #entry}, along {@link #COEFFICIENT_AXIS}
   * @param real whether their imaginary parts can be left out
   */
  CoilConvolutions.Plan plan(long[] imageSizes, View maps, View spectra, boolean real);
}
