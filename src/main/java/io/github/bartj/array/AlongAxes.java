package io.github.bartj.array;

import io.github.bartj.internal.kernel.Squares;
import java.util.Arrays;

/** The operations of {@link ArrayMath} that read an input again after they have begun to write. */
final class AlongAxes {
  private AlongAxes() {}

  static ComplexArray rss(ComplexArray out, ComplexArray x) {
    try (ComplexArray in = Operation.apartFrom(out, x)) {
      ArrayMath.sqrt(out, ArrayMath.multiplyConjugate(out, in, in));
      double typical = ArrayMath.norm(out) / Math.sqrt((double) in.shape().elements());
      double factor = Squares.areSafe(typical) ? 1 : ArrayMath.rescaling(in);
      if (factor == 1) {
        return out;
      }
      try (ComplexArray scaled = ArrayMath.scale(in, factor)) {
        ArrayMath.sqrt(out, ArrayMath.multiplyConjugate(out, scaled, scaled));
        return ArrayMath.scale(out, out, 1 / factor);
      }
    }
  }

  static ComplexArray resize(ComplexArray out, ComplexArray x) {
    long[] common = out.shape().sizes();
    Arrays.setAll(common, axis -> Math.min(common[axis], x.shape().size(axis)));
    try (ComplexArray kept = Operation.apartFrom(out, x.centre(Shape.of(common)))) {
      out.fill(0, 0).centre(kept.shape()).copyFrom(kept);
      return out;
    }
  }

  static ComplexArray roll(ComplexArray out, ComplexArray x, Axis axis, long shift) {
    out.shape().require(x.shape(), "the output");
    long size = x.size(axis);
    long wrapped = Math.floorMod(shift, size);
    try (ComplexArray in = Operation.apartFrom(out, x)) {
      out.range(axis, wrapped, size).copyFrom(in.range(axis, 0, size - wrapped));
      if (wrapped > 0) {
        out.range(axis, 0, wrapped).copyFrom(in.range(axis, size - wrapped, size));
      }
      return out;
    }
  }
}
