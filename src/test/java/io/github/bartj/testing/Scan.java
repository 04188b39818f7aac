package io.github.bartj.testing;

import io.github.bartj.array.ArrayMath;
import io.github.bartj.array.Axis;
import io.github.bartj.array.Complex;
import io.github.bartj.array.ComplexArray;
import io.github.bartj.array.Shape;
import io.github.bartj.linop.CartesianSense;
import java.util.SplittableRandom;

/** A noisy, undersampled Cartesian scan of an object with edges, whose maps are normalised. */
public record Scan(ComplexArray kspace, ComplexArray maps) {
  private static final int COILS = 4;

  /** The image's shape may have sets of maps, and any further axes. */
  public static Scan of(Shape image) {
    Shape space = image.only(Axis.spatial());
    Shape sets = space.with(Axis.COIL, COILS).with(Axis.MAPS, image.size(Axis.MAPS));
    SplittableRandom random = new SplittableRandom(1);
    ComplexArray maps = ComplexArray.generate(sets, at -> map(space, at));
    try (ComplexArray object = ComplexArray.generate(image, at -> object(space, at));
        ComplexArray pattern =
            ComplexArray.generate(
                image.without(Axis.READ, Axis.MAPS),
                at -> new Complex(isCentral(space, at) || random.nextDouble() < 0.4 ? 1 : 0, 0));
        CartesianSense encoding = CartesianSense.of(maps, pattern, image);
        ComplexArray noise = ComplexArray.random(encoding.outputShape(), 2)) {
      ComplexArray kspace = encoding.apply(object);
      ArrayMath.combine(kspace, 3, kspace, 0.03, noise);
      return new Scan(ArrayMath.multiply(kspace, kspace, pattern), maps);
    }
  }

  /** The sets are orthogonal, as ESPIRiT's are. */
  private static Complex map(Shape space, long[] at) {
    double ramp = 0;
    for (int axis = 0; axis < 3; axis++) {
      ramp += position(space, at, axis) * (axis + 1) * at[3];
    }
    return Complex.polar(1 / Math.sqrt(COILS), ramp + 2 * Math.PI * at[3] * at[4] / COILS);
  }

  private static Complex object(Shape space, long[] at) {
    double frame = 0;
    for (int axis = 4; axis < at.length; axis++) {
      frame += at[axis];
    }
    double x = position(space, at, 0);
    double y = position(space, at, 1);
    double z = position(space, at, 2);
    double body = x * x + y * y + z * z < 0.7 ? 1 : 0;
    double lesion = Math.hypot(x - 0.2, y - 0.3 * Math.sin(frame)) < 0.3 ? 0.6 : 0;
    return Complex.polar(body + lesion, x + 2 * y * y + 0.1 * frame);
  }

  private static boolean isCentral(Shape space, long[] at) {
    return Math.abs(at[1] - space.size(1) / 2) <= 3 && Math.abs(at[2] - space.size(2) / 2) <= 3;
  }

  private static double position(Shape space, long[] at, int axis) {
    return (2.0 * at[axis] + 1) / space.size(axis) - 1;
  }
}
