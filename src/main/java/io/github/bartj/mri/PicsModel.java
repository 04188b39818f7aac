package io.github.bartj.mri;

import io.github.bartj.array.Axis;
import io.github.bartj.array.ComplexArray;
import io.github.bartj.array.Shape;
import io.github.bartj.fft.NufftPolicy;
import io.github.bartj.linop.CartesianSense;
import io.github.bartj.linop.LinearOperator;
import io.github.bartj.linop.NonCartesianSense;
import io.github.bartj.linop.Trajectory;
import io.github.bartj.mri.sampling.Sampling;
import org.jspecify.annotations.Nullable;

/** The encoding that {@link Pics} inverts: the shape of its images, and its operator. */
final class PicsModel {
  private PicsModel() {}

  /** Throws unless the arrays fit each other. */
  static Shape image(
      ComplexArray kspace,
      ComplexArray maps,
      @Nullable Trajectory trajectory,
      @Nullable ComplexArray basis) {
    kspace.shape().require(kspace.shape().without(Axis.MAPS), "k-space");
    Shape further = kspace.shape().without(Axis.spatial()).without(Axis.COIL);
    Shape space = maps.shape().only(Axis.spatial());
    requireSame(maps, "the maps", kspace, Axis.COIL);
    if (trajectory == null) {
      requireSame(maps, "the maps", kspace, Axis.spatial());
    } else {
      Sampling.requireAlong(trajectory, kspace);
    }
    if (basis != null) {
      requireSame(basis, "the basis", kspace, Axis.ECHO);
      further = further.without(Axis.ECHO).with(Axis.COEFFICIENT, basis.size(Axis.COEFFICIENT));
    }
    return space.broadcast(further).with(Axis.MAPS, maps.size(Axis.MAPS));
  }

  static LinearOperator encoding(
      Shape image,
      ComplexArray maps,
      ComplexArray weights,
      @Nullable ComplexArray basis,
      @Nullable Trajectory trajectory,
      NufftPolicy policy) {
    if (trajectory == null) {
      return basis == null
          ? CartesianSense.of(maps, weights, image)
          : CartesianSense.ofSubspace(maps, weights, basis, image);
    }
    NonCartesianSense.Builder sense =
        NonCartesianSense.of(maps, trajectory).image(image).weights(weights).policy(policy);
    return (basis == null ? sense : sense.basis(basis)).build();
  }

  private static void requireSame(
      ComplexArray array, String name, ComplexArray kspace, Axis... axes) {
    for (Axis axis : axes) {
      if (array.size(axis) != kspace.size(axis)) {
        throw new IllegalArgumentException(
            "%s has size %d in %s (%s) but %d in k-space (%s)"
                .formatted(
                    axis.describe(),
                    array.size(axis),
                    name,
                    array.shape(),
                    kspace.size(axis),
                    kspace.shape()));
      }
    }
  }
}
