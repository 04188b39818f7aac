package io.github.bartj.internal.simd.arrays;

import io.github.bartj.internal.kernel.Sweep;
import io.github.bartj.internal.kernel.Sweeps;

/** Sweeps on vector kernels. */
public final class VectorSweeps implements Sweeps {
  @Override
  public Sweep.Fused plan(long elements) {
    return new BlockedSweep(elements);
  }
}
