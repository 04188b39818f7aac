package io.github.bartj.mri;

import io.github.bartj.array.ArrayMath;
import io.github.bartj.array.Axis;
import io.github.bartj.array.ComplexArray;
import io.github.bartj.internal.memory.MappedFile;
import io.github.bartj.internal.memory.Rounds;
import io.github.bartj.mri.sampling.Magnitudes;

/**
 * A step that converges for Cartesian SENSE, from a bound on its norm instead of power iteration.
 */
final class BoundedStep {
  private static final double BART_STEP = 0.95;

  private BoundedStep() {}

  /** The maps are read one position at a time along the image's last axis. */
  static double of(ComplexArray maps, ComplexArray weights, Axis last) {
    double bound = 0;
    Axis axis = last.index() > Axis.MAPS.index() ? last : Axis.BATCH;
    for (long i : Rounds.of(maps.size(axis))) {
      bound = Math.max(bound, largestMapEigenvalue(maps.slice(axis, i)));
      MappedFile.forget(maps);
    }
    bound *= Math.pow(Magnitudes.largest(weights), 2);
    // Normalised maps get BART's step exactly, and so its result.
    return bound == 0 || Math.abs(bound - 1) < 0.05 ? BART_STEP : BART_STEP / bound;
  }

  /**
   * Gershgorin's bound on each voxel's Gram matrix of the sets, which is exact for ESPIRiT's maps.
   */
  private static double largestMapEigenvalue(ComplexArray maps) {
    double bound = 0;
    try (ComplexArray row = maps.like(maps.shape().without(Axis.COIL))) {
      for (long set = 0; set < maps.size(Axis.MAPS); set++) {
        ArrayMath.abs(row, ArrayMath.multiplyConjugate(row, maps, maps.slice(Axis.MAPS, set)));
        try (ComplexArray sums = ArrayMath.sum(row, Axis.MAPS)) {
          bound = Math.max(bound, Magnitudes.largest(sums));
        }
      }
    }
    return bound;
  }
}
