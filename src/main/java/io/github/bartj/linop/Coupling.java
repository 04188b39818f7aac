package io.github.bartj.linop;

import io.github.bartj.array.Axis;
import io.github.bartj.array.ComplexArray;
import io.github.bartj.array.Device;
import io.github.bartj.internal.memory.Contents;
import org.jspecify.annotations.Nullable;

/** What a convolution's spectrum holds at each frequency. */
enum Coupling {
  /** One real weight. */
  NONE,
  /** The {@link BasisMatrices} of a real basis, which are real too. */
  REAL,
  /** Those of any basis. */
  COMPLEX;

  static Coupling of(@Nullable ComplexArray basis) {
    if (basis == null || basis.size(Axis.COEFFICIENT) == 1) {
      return NONE;
    }
    try (ComplexArray packed = basis.contiguous();
        ComplexArray onHost = packed.to(Device.cpu())) {
      return Contents.areReal(onHost) ? REAL : COMPLEX;
    }
  }
}
