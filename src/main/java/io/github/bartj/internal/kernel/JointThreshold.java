package io.github.bartj.internal.kernel;

import io.github.bartj.internal.kernel.Primitives.Function;
import io.github.bartj.internal.memory.View;

/** Soft thresholding of groups of elements by their joint norm, composed of primitives. */
public final class JointThreshold {
  private JointThreshold() {}

  /** Both rooms have the sizes of x, but size 1 along the axes that a group spans. */
  public static void apply(
      Primitives provider, View out, View x, float threshold, View norms, View factors) {
    provider.fill(norms, 0, 0);
    provider.multiplyAdd(norms, x, x, true);
    provider.apply(norms, norms, Function.REAL_ROOT);
    provider.softThreshold(factors, norms, threshold);
    provider.apply(norms, norms, Function.RECIPROCAL);
    provider.multiply(factors, factors, norms, false);
    provider.multiply(out, x, factors, false);
  }
}
