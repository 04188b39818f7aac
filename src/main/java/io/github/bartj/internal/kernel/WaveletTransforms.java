package io.github.bartj.internal.kernel;

import io.github.bartj.internal.memory.View;

/** The wavelet transform with zeros beyond the edges, and its adjoint. */
public interface WaveletTransforms {
  /**
   * Splits the axes of the bit mask, and again for as long as {@link WaveletFilter#splits} says.
   */
  Plan plan(long[] sizes, int axes, WaveletFilter filter);

  /**
   * It holds the coefficients. Its arguments are contiguous and held; one thread calls at a time.
   */
  interface Plan extends AutoCloseable {
    void analyse(View in);

    /** Applies the adjoint to the bands, which it overwrites. */
    void synthesise(View out);

    /** The band that is high along the axes of the bit mask, at a depth where 0 is the finest. */
    View band(int depth, int highAxes);

    @Override
    void close();
  }
}
