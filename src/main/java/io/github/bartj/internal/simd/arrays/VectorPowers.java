package io.github.bartj.internal.simd.arrays;

import io.github.bartj.internal.kernel.Powers;
import io.github.bartj.internal.memory.View;

/** Powers on vector kernels. */
public final class VectorPowers implements Powers {
  @Override
  public void raise(View out, View x, float exponent) {
    VectorPrimitives.map(
        out, x, exponent, 0, (o, u, _, p, _, n) -> PolarRows.run(o, u, n, p, PolarRows::power));
  }
}
