package io.github.bartj.raw.route;

import io.github.bartj.array.Axis;
import io.github.bartj.array.Complex;
import io.github.bartj.array.ComplexArray;
import io.github.bartj.array.Shape;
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

  /** Returns the row of {@link #toImage} along an axis that gives one position. */
  static ComplexArray wave(Shape kspace, Axis axis, long position) {
    long size = kspace.size(axis);
    long centre = size / 2;
    double slope = 2 * Math.PI * (double) (position - centre) / (double) size;
    double unitary = 1 / Math.sqrt((double) size);
    return ComplexArray.generate(
        kspace.only(axis),
        at -> Complex.polar(unitary, slope * (double) (at[axis.index()] - centre)));
  }

  /** Returns the k-space of the middle of the readout's field of view. Zeros stay zeros. */
  public static ComplexArray narrowed(ComplexArray kspace, long samples) {
    long size = kspace.size(Axis.READ);
    Coverage coverage = Coverage.of(kspace);
    try (ComplexArray profiles = kspace.copy();
        ComplexArray kept =
            toImage(profiles, Axis.READ).centre(kspace.shape().with(Axis.READ, samples)).copy()) {
      toKspace(kept, Axis.READ);
      if (!coverage.isEmpty()) {
        long from =
            samples / 2 + Math.ceilDiv((coverage.from(Axis.READ) - size / 2) * samples, size);
        long to = samples / 2 + Math.ceilDiv((coverage.to(Axis.READ) - size / 2) * samples, size);
        if (from > 0) {
          kept.range(Axis.READ, 0, Math.min(from, samples)).fill(0, 0);
        }
        if (to < samples) {
          kept.range(Axis.READ, Math.max(to, 0), samples).fill(0, 0);
        }
      }
      return kept.share();
    }
  }
}
