package io.github.bartj.internal.kernel;

import io.github.bartj.internal.memory.View;

/**
 * Soft thresholding of wavelet coefficients, as BART's {@code wavelet_thresh} does it. Each
 * transformed axis has a size above 1, and is split while it has min(size, {@value #COARSEST})
 * points or more.
 */
public interface WaveletShrinkage extends AutoCloseable {
  int COARSEST = 16;

  /**
   * Both views are contiguous and held by the caller, and may coincide. One thread calls at a time.
   *
   * @param shifts the circular shift along each axis before the transform, from 0 to its size - 1
   */
  void apply(View out, View in, float threshold, long[] shifts);

  @Override
  void close();
}
