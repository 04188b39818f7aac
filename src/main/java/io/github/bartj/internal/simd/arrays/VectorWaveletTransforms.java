package io.github.bartj.internal.simd.arrays;

import io.github.bartj.internal.kernel.WaveletFilter;
import io.github.bartj.internal.kernel.WaveletTransforms;
import io.github.bartj.internal.simd.wavelet.VectorWavelet;

/** The wavelet transform on vector kernels. */
public final class VectorWaveletTransforms implements WaveletTransforms {
  @Override
  public Plan plan(long[] sizes, int axes, WaveletFilter filter) {
    return new VectorWavelet(new VectorPrimitives(), sizes, axes, 0, filter, false);
  }
}
