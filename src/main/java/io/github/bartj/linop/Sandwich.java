package io.github.bartj.linop;

import io.github.bartj.array.ArrayMath;
import io.github.bartj.array.Axis;
import io.github.bartj.array.ComplexArray;
import io.github.bartj.array.Shape;
import io.github.bartj.internal.memory.View;
import io.github.bartj.internal.memory.Workspace;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A stage of a composition with the products on both sides of it. If it is a Fourier transform, the
 * three are a SENSE encoding.
 *
 * @param from the position of the first of these stages
 * @param maps the product before the transform, if coil maps could stand for it
 * @param weights the diagonal after the transform
 */
record Sandwich(
    int from, @Nullable Multiply maps, LinearOperator transform, @Nullable Multiply weights) {
  static Sandwich around(List<LinearOperator> stages, int position) {
    Multiply maps =
        position > 0 && stages.get(position - 1) instanceof Multiply before && isMaps(before)
            ? before
            : null;
    Multiply weights =
        position + 1 < stages.size()
                && stages.get(position + 1) instanceof Multiply after
                && after.isDiagonal()
            ? after
            : null;
    return new Sandwich(
        maps == null ? position : position - 1, maps, stages.get(position), weights);
  }

  /** The position after the last stage. */
  int to() {
    return from + 1 + (maps == null ? 0 : 1) + (weights == null ? 0 : 1);
  }

  /**
   * A SENSE operator that equals the stages, if there is one.
   *
   * @param basis a further stage in place of the weights, which turns coefficients into echoes
   */
  @Nullable LinearOperator fused(@Nullable Multiply basis) {
    Multiply after = basis == null ? weights : basis;
    Multiply either = maps == null ? after : maps;
    if (either == null || !hasSenseAxes()) {
      return null;
    }
    if (transform instanceof Nufft nufft) {
      try (ComplexArray coilMaps = coilMaps(either.factor)) {
        NonCartesianSense.Builder sense =
            NonCartesianSense.of(coilMaps, nufft.trajectory).image(image()).around(nufft);
        if (basis != null) {
          sense.basis(basis.factor);
        }
        return (weights == null ? sense : sense.weights(weights.factor)).build();
      }
    }
    if (after != null
        && transform instanceof Fourier fourier
        && isSpatial(fourier)
        && fourier.plan.isCentred()
        && fourier.plan.isUnitary()
        && fourier.plan.axes().containsAll(List.of(image().only(Axis.spatial()).axes()))) {
      try (ComplexArray coilMaps = coilMaps(either.factor);
          ComplexArray one = coilMaps.like(Shape.of()).fill(1, 0)) {
        return basis == null
            ? CartesianSense.of(coilMaps, after.factor, image())
            : CartesianSense.ofSubspace(coilMaps, one, basis.factor, image());
      }
    }
    return null;
  }

  /**
   * An operator with the stages' normal map in fused form, if there is one. That map is a
   * convolution, whatever the FFT's centring and scaling and whichever further axes it transforms.
   */
  @Nullable LinearOperator withSameNormal() {
    if (weights == null || !(transform instanceof Fourier fourier) || !isSpatial(fourier)) {
      return null;
    }
    Axis[] varying = weights.factor.shape().only(Axis.spatial()).axes();
    boolean relabels = !hasSenseAxes();
    if (varying.length == 0
        || !fourier.plan.axes().containsAll(List.of(varying))
        || (relabels && image().rank() > View.AXES - 2)) {
      return null;
    }
    try (Workspace owner = new Workspace()) {
      ComplexArray pattern =
          owner.own(ArrayMath.scale(weights.factor, Math.sqrt(fourier.squaredNorm())));
      for (int i = 0; i < varying.length && !fourier.plan.isCentred(); i++) {
        pattern = owner.own(ArrayMath.roll(pattern, varying[i], pattern.size(varying[i]) / 2));
      }
      ComplexArray coilMaps = owner.own(coilMaps(pattern));
      if (!relabels) {
        return CartesianSense.of(coilMaps, pattern, image());
      }
      LinearOperator sense =
          CartesianSense.of(
              relabelled(owner.own(coilMaps.contiguous())),
              relabelled(pattern),
              relabelled(image()));
      return new Reshaped(sense, image(), image());
    }
  }

  boolean isSpatialFft() {
    return transform instanceof Fourier fourier && isSpatial(fourier);
  }

  private Shape image() {
    return (maps == null ? transform : maps).inputShape();
  }

  private boolean hasSenseAxes() {
    return image().size(Axis.COIL) == 1 && transform.inputShape().size(Axis.MAPS) == 1;
  }

  /** The maps with every axis that SENSE wants them to have in full; ones if there are none. */
  private ComplexArray coilMaps(ComplexArray example) {
    Shape all = image().broadcast(transform.inputShape());
    Shape full =
        all.only(Axis.spatial())
            .broadcast(hasSenseAxes() ? all.only(Axis.COIL, Axis.MAPS) : Shape.of());
    if (maps == null) {
      return example.like(full).fill(1, 0);
    }
    return maps.factor.broadcast(full.broadcast(maps.factor.shape())).contiguous();
  }

  /** A diagonal, or a product that adds no axis but the coils and sums none but the sets. */
  private static boolean isMaps(Multiply product) {
    Shape in = product.inputShape();
    Shape out = product.outputShape();
    return product.isDiagonal()
        || (in.size(Axis.COIL) == 1
            && out.size(Axis.MAPS) == 1
            && in.without(Axis.MAPS).equals(out.without(Axis.COIL)));
  }

  private static boolean isSpatial(Fourier fourier) {
    return !fourier.plan.isReal()
        && !fourier.plan.isInverse()
        && List.of(Axis.spatial()).containsAll(fourier.plan.axes());
  }

  private static ComplexArray relabelled(ComplexArray array) {
    return array.reshape(relabelled(array.shape()));
  }

  /** Moves the coils and all later axes up by two, where SENSE takes them for separate images. */
  private static Shape relabelled(Shape shape) {
    long[] sizes = shape.only(Axis.spatial()).sizes();
    int first = Axis.COIL.index();
    System.arraycopy(shape.sizes(), first, sizes, first + 2, View.AXES - first - 2);
    return Shape.of(sizes);
  }
}
