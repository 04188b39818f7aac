package io.github.bartj.raw;

import io.github.bartj.array.Axis;
import io.github.bartj.array.ComplexArray;
import io.github.bartj.raw.route.Coverage;
import io.github.bartj.raw.route.Transforms;

/** Readouts that were sampled for a larger field of view than the image has. */
public final class Oversampling {
  private Oversampling() {}

  /**
   * Returns the k-space of the middle of the field of view, with this many samples along {@link
   * Axis#READ}. Lines that were not measured, and the missing end of an asymmetric echo, stay zero.
   */
  public static ComplexArray remove(ComplexArray kspace, long samples) {
    long size = kspace.size(Axis.READ);
    if (samples < 1 || samples > size) {
      throw new IllegalArgumentException(
          "cannot keep " + samples + " of a readout's " + size + " samples");
    }
    Coverage coverage = Coverage.of(kspace);
    try (ComplexArray profiles = kspace.copy();
        ComplexArray kept =
            Transforms.toImage(profiles, Axis.READ)
                .centre(kspace.shape().with(Axis.READ, samples))
                .copy()) {
      Transforms.toKspace(kept, Axis.READ);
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
