package io.github.bartj.raw;

import io.github.bartj.array.Axis;
import io.github.bartj.array.ComplexArray;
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
    return Transforms.narrowed(kspace, samples);
  }
}
