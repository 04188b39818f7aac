package io.github.bartj.raw.route;

import io.github.bartj.array.Axis;
import io.github.bartj.array.ComplexArray;
import io.github.bartj.fft.Fft;

/** The centred unitary transform, once and in place. */
public final class Transforms {
  private Transforms() {}

  public static ComplexArray toImage(ComplexArray kspace, Axis... axes) {
    try (Fft plan = Fft.of(kspace.shape(), axes).inverse().centred().unitary()) {
      return plan.execute(kspace, kspace);
    }
  }

  public static ComplexArray toKspace(ComplexArray image, Axis... axes) {
    try (Fft plan = Fft.of(image.shape(), axes).centred().unitary()) {
      return plan.execute(image, image);
    }
  }
}
