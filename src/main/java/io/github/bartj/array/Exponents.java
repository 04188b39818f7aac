package io.github.bartj.array;

import io.github.bartj.internal.kernel.Powers;
import io.github.bartj.internal.memory.View;
import io.github.bartj.internal.provider.Kernels;
import java.util.Optional;

/** Chooses how to raise an array to a power. */
final class Exponents {
  private Exponents() {}

  static ComplexArray raise(ComplexArray out, ComplexArray x, double exponent) {
    if (!Float.isFinite((float) exponent)) {
      throw new IllegalArgumentException("the exponent must be finite, but is " + exponent);
    }
    x.shape().requireBroadcastsTo(out.shape(), "the input", "the output");
    Operation.requireUsable(out, x);
    if (exponent == 0) {
      return out.fill(1, 0);
    }
    if (exponent == 1) {
      return out.copyFrom(x);
    }
    if (exponent == 2) {
      return ArrayMath.multiply(out, x, x);
    }
    Optional<Powers> fused = Kernels.vector(Powers.class, View.of(out));
    if (fused.isPresent()) {
      return Operation.write(
          out, x, x, exponent, 0, (_, o, u, _, p, _) -> fused.get().raise(o, u, p));
    }
    try (ComplexArray present = ArrayMath.nonZero(x)) {
      ArrayMath.exp(out, ArrayMath.scale(out, ArrayMath.log(out, x), exponent));
      return ArrayMath.multiply(out, out, present);
    }
  }
}
