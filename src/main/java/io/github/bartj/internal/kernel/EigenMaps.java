package io.github.bartj.internal.kernel;

import io.github.bartj.internal.memory.View;
import java.util.function.DoubleConsumer;
import org.jspecify.annotations.Nullable;

/**
 * The second half of ESPIRiT: the leading eigenvectors of a small Hermitian matrix at each voxel.
 */
public interface EigenMaps {
  /** As in BART, so that a voxel whose eigenvalues nearly tie gets the same vectors. */
  int ITERATIONS = 30;

  /**
   * What to compute. The views are contiguous, and the caller holds them.
   *
   * @param series the matrices as a Fourier series: rows, columns, and three axes of 2k − 1
   *     factors. With θ = 2π (x − ⌊n/2⌋) / n, factor k − 1 + d belongs to cos dθ, and k − 1 − d to
   *     sin dθ.
   * @param reference one element per coil; each vector's product with it is made real and positive
   * @param maps the result, with coils along axis 3 and sets along axis 4
   * @param values the eigenvalues, if they are wanted
   * @param crop the eigenvalue below which a vector becomes 0
   * @param soft whether vectors fade in about the crop value
   */
  record Problem(
      View series, View reference, View maps, @Nullable View values, float crop, boolean soft) {}

  /** Tells {@code progress}, on the calling thread, the fraction done. That may throw to cancel. */
  void compute(Problem problem, DoubleConsumer progress);
}
