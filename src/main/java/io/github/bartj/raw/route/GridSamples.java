package io.github.bartj.raw.route;

import io.github.bartj.array.ArrayMath;
import io.github.bartj.array.Axis;
import io.github.bartj.array.ComplexArray;
import io.github.bartj.array.Shape;
import io.github.bartj.linop.CartesianSense;
import io.github.bartj.linop.LinearOperator;
import io.github.bartj.mri.CoilCompression;
import io.github.bartj.mri.Pics;
import java.util.function.UnaryOperator;

/** A plane or frame of Cartesian k-space. Closing it frees the pattern alone. */
record GridSamples(ComplexArray kspace, ComplexArray roots, ComplexArray outer, double noise)
    implements Samples, AutoCloseable {
  private static final int SURVEYED = 4096;

  static GridSamples of(ComplexArray kspace, ComplexArray outer) {
    try (ComplexArray roots = Coverage.sampled(kspace, Axis.COIL)) {
      double power = Energy.outerPower(new GridSamples(kspace, roots, outer, 0));
      double noise = power > 0 ? power * weakShare(kspace, outer) : 0;
      return new GridSamples(kspace, roots.share(), outer, noise);
    }
  }

  /**
   * Sharp edges reach the outer part too, but gather in the coils' strongest components. Returns
   * the power of the weaker half of the components, relative to that of all.
   */
  private static double weakShare(ComplexArray kspace, ComplexArray outer) {
    int coils = (int) kspace.size(Axis.COIL);
    int strong = coils / 2;
    // A few thousand positions tell it as well as all would.
    long step = Math.max(1, kspace.shape().without(Axis.COIL).elements() / SURVEYED) | 1;
    Axis axis = kspace.shape().axes()[0];
    try (ComplexArray some =
        ArrayMath.multiply(
            kspace.range(axis, 0, kspace.size(axis), step),
            outer.range(axis, 0, outer.size(axis), outer.size(axis) > 1 ? step : 1))) {
      if (strong == 0 || ArrayMath.norm(some) == 0) {
        return 1;
      }
      double share =
          (1 - CoilCompression.of(some).keep(strong).energy()) * coils / (coils - strong);
      return share < 1 ? Math.max(share, 0) : 1;
    }
  }

  @Override
  public Shape grid() {
    return kspace.shape().only(Axis.spatial());
  }

  @Override
  public LinearOperator encoding(ComplexArray maps, Shape image) {
    return CartesianSense.of(maps, roots, image);
  }

  @Override
  public ComplexArray solve(ComplexArray maps, UnaryOperator<Pics> settings) {
    return settings.apply(Pics.of(kspace, maps)).run();
  }

  @Override
  public void close() {
    roots.close();
  }
}
