package io.github.bartj.raw.route;

import io.github.bartj.array.Axis;
import io.github.bartj.array.ComplexArray;
import io.github.bartj.array.Shape;
import io.github.bartj.linop.CartesianSense;
import io.github.bartj.linop.LinearOperator;
import io.github.bartj.mri.Pics;
import java.util.function.UnaryOperator;

/** A plane or frame of Cartesian k-space. Closing it frees the pattern alone. */
record GridSamples(ComplexArray kspace, ComplexArray roots, ComplexArray outer)
    implements Samples, AutoCloseable {
  static GridSamples of(ComplexArray kspace, ComplexArray outer) {
    return new GridSamples(kspace, Coverage.sampled(kspace, Axis.COIL), outer);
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
