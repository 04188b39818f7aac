package io.github.bartj.newton;

import io.github.bartj.array.ComplexArray;
import io.github.bartj.array.Shape;
import io.github.bartj.internal.kernel.CoilProducts;
import io.github.bartj.internal.memory.View;
import io.github.bartj.internal.memory.Workspace;
import io.github.bartj.internal.provider.Kernels;

/**
 * The derivatives of ½ ‖A Σ image × coil − y‖², where the sum is over sets of maps and the coils
 * are given by their weighted bands. Each call overwrites the bands and the steps of its room with
 * its result.
 */
sealed interface Products permits FusedProducts, ComposedProducts {
  /**
   * Plans them for an image model, in memory that the workspace owns.
   *
   * @param period the sizes of the coils' transform
   */
  static Products of(
      ImageModel.Room room, Shape bands, Shape period, Convolution example, Workspace owner) {
    return Kernels.vector(CoilProducts.class, View.of(room.images()))
        .filter(_ -> period.axes().length > 1)
        .<Products>map(kernels -> new FusedProducts(kernels, room, bands, period, example, owner))
        .orElseGet(() -> new ComposedProducts(room, bands, period, example, owner));
  }

  /** Sets AᴴA, which the caller keeps open, to one that is shaped like the example. */
  void convolveWith(Convolution normal);

  /**
   * Moves to these bands and the room's images, and gives the direction of steepest descent there.
   *
   * @param data Aᴴy
   * @return the squared norm of its residual
   */
  double moveTo(ComplexArray bands, ComplexArray data);

  /** Applies the Gauss-Newton matrix at that point. */
  void normal(ComplexArray bands);
}
