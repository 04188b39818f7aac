package io.github.bartj.linop;

import io.github.bartj.array.Axis;
import io.github.bartj.array.Shape;
import io.github.bartj.internal.kernel.WaveletFilter;
import org.jspecify.annotations.Nullable;

/**
 * The geometry of one level of a wavelet transform.
 *
 * @param axes the bit mask of the axes that it splits
 * @param band the shape of each of its bands
 * @param coarser the level that splits its lowest band again
 */
record WaveletLevel(int axes, Shape band, @Nullable WaveletLevel coarser) {
  /** The finest level, or null if none of the axes is long enough. */
  static @Nullable WaveletLevel of(Shape shape, Shape full, int wanted, WaveletFilter filter) {
    Shape band = shape;
    int split = 0;
    for (Axis axis : Axis.fromMask(wanted)) {
      if (filter.splits(shape.size(axis), full.size(axis))) {
        split |= Axis.mask(axis);
        band = band.with(axis, filter.bandSize(shape.size(axis)));
      }
    }
    return split == 0 ? null : new WaveletLevel(split, band, of(band, full, split, filter));
  }

  /** The axis along which the coefficients of this level and the coarser ones lie. */
  Axis first() {
    return Axis.fromMask(axes)[0];
  }

  /** The shape of the coefficients that stand for the lowest band. */
  Shape lowest() {
    return coarser == null ? band : coarser.flattened();
  }

  /** The shape of the coefficients of this level and the coarser ones. */
  Shape flattened() {
    long others = (1L << Integer.bitCount(axes)) - 1;
    return band.without(Axis.fromMask(axes))
        .with(first(), length(lowest()) + others * length(band));
  }

  /** How many positions along {@link #first} an array of this shape takes. */
  long length(Shape shape) {
    return shape.only(Axis.fromMask(axes)).elements();
  }
}
