package io.github.bartj.internal.kernel;

import java.util.Optional;

/** Soft thresholding of the singular values of blocks. */
public interface LowRank {
  /** It is empty where the blocks are so few or so large that LAPACK does better. */
  Optional<Plan> plan(BlockGrid grid);

  /** One thread uses it at a time. */
  interface Plan extends AutoCloseable {
    /**
     * Takes held host arrays, which may coincide unless the grid overlaps.
     *
     * @param screened whether to clear, as BART does, each block whose ‖XᵀX‖∞ is below the
     *     threshold's square, where X is the tall form of the block
     */
    void apply(long out, long in, float threshold, boolean screened);

    @Override
    void close();
  }
}
