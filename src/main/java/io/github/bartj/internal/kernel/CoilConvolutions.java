package io.github.bartj.internal.kernel;

import io.github.bartj.internal.memory.View;

/**
 * Fuses the normal operator of SENSE, Cartesian or Toeplitz: multiply by the maps, pad with zeros,
 * transform, weigh, transform back, crop, multiply by the conjugate maps and sum over coils.
 */
public interface CoilConvolutions {
  int COIL_AXIS = 3;
  int MAPS_AXIS = 4;

  /**
   * Copies what it needs of the views, which the caller holds until it returns.
   *
   * @param imageSizes all sixteen; the maps broadcast along the axes above {@link #MAPS_AXIS}
   * @param spectrum real weights with frequency 0 first, the same for all coils and sets of maps.
   *     It has size 1 along a spatial axis that is not transformed, and else the padded size; at
   *     least one axis is transformed. The pair of transforms is scaled to be the identity.
   */
  Plan plan(long[] imageSizes, View maps, View spectrum);

  /** One thread uses it at a time. */
  interface Plan extends AutoCloseable {
    /** The addresses of contiguous images that do not overlap. */
    void apply(long out, long in);

    @Override
    void close();
  }
}
