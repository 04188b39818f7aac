package io.github.bartj.raw;

import io.github.bartj.array.ArrayMath;
import io.github.bartj.array.Axis;
import io.github.bartj.array.Complex;
import io.github.bartj.array.ComplexArray;
import io.github.bartj.array.Shape;
import io.github.bartj.raw.route.Transforms;
import java.util.function.Predicate;

/** A small object without symmetries, seen by smooth coils. */
final class Simulated {
  private Simulated() {}

  /** An ellipsoid with a brighter box off its centre, and a gentle phase. */
  static ComplexArray object(Shape space) {
    return ComplexArray.generate(
        space,
        at -> {
          double x = place(space, at, 0);
          double y = place(space, at, 1);
          double z = place(space, at, 2);
          boolean box = x > 0.05 && x < 0.2 && y > -0.2 && y < 0;
          return Complex.polar(x * x + 1.3 * y * y + z * z < 0.15 ? (box ? 2 : 1) : 0, x + 2 * y);
        });
  }

  /** Maps whose root sum of squares is 1. */
  static ComplexArray maps(Shape space, int coils) {
    ComplexArray maps =
        ComplexArray.generate(
            space.with(Axis.COIL, coils),
            at -> {
              double angle = 2 * Math.PI * at[3] / coils;
              double along =
                  Math.cos(angle) * (place(space, at, 0) + place(space, at, 2))
                      + Math.sin(angle) * place(space, at, 1);
              return Complex.polar(Math.exp(3 * along), angle + 2 * along);
            });
    return ArrayMath.divide(maps, ArrayMath.rss(maps, Axis.COIL));
  }

  static ComplexArray kspace(Shape space, int coils) {
    return kspace(object(space), coils);
  }

  static ComplexArray kspace(ComplexArray image, int coils) {
    ComplexArray maps = maps(image.shape().only(Axis.spatial()), coils);
    return Transforms.toKspace(ArrayMath.multiply(image, maps), Axis.spatial());
  }

  static ComplexArray sample(ComplexArray kspace, Predicate<long[]> kept) {
    Shape shape = kspace.shape().without(Axis.COIL);
    return ArrayMath.multiply(
        kspace, ComplexArray.generate(shape, at -> new Complex(kept.test(at) ? 1 : 0, 0)));
  }

  /** The error of the magnitudes. */
  static double error(ComplexArray reference, ComplexArray image) {
    return ArrayMath.nrmse(ArrayMath.abs(reference), ArrayMath.abs(image));
  }

  /** Pearson's correlation of the magnitudes. */
  static double correlation(ComplexArray first, ComplexArray second) {
    ComplexArray x = centred(first);
    ComplexArray y = centred(second);
    return ArrayMath.realDot(x, y) / ArrayMath.norm(x) / ArrayMath.norm(y);
  }

  private static ComplexArray centred(ComplexArray image) {
    ComplexArray values = ArrayMath.abs(image);
    ComplexArray sum = ArrayMath.sum(values, values.shape().axes());
    return ArrayMath.combine(values, 1, values, -1.0 / values.shape().elements(), sum);
  }

  private static double place(Shape space, long[] at, int axis) {
    return (double) (at[axis] - space.size(axis) / 2) / space.size(axis);
  }
}
