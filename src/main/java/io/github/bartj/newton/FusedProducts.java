package io.github.bartj.newton;

import io.github.bartj.array.Axis;
import io.github.bartj.array.ComplexArray;
import io.github.bartj.array.Shape;
import io.github.bartj.internal.kernel.CoilProducts;
import io.github.bartj.internal.memory.View;
import io.github.bartj.internal.memory.Workspace;
import io.github.bartj.linop.LinearOperator;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The products on the vector kernels, which leave only a volume's third axis to the library. */
final class FusedProducts implements Products {
  private final ImageModel.Room room;
  private final CoilProducts.Plan plan;
  private final @Nullable Depth depth;

  private record Depth(LinearOperator transform, ComplexArray hybrid) {}

  FusedProducts(
      CoilProducts kernels,
      ImageModel.Room room,
      Shape bands,
      Shape period,
      Convolution normal,
      Workspace owner) {
    this.room = room;
    Shape images = room.images().shape();
    Axis[] space = period.axes();
    long[] sizes = images.sizes();
    int[] extents = sizesAlong(images, space);
    for (int axis = 0; axis < extents.length; axis++) {
      sizes[axis] = extents[axis];
    }
    Shape spectra = normal.spectrum().shape();
    Shape frames = images.without(Axis.spatial()).without(Axis.MAPS);
    Shape groups = normal.mixes() ? frames.without(Convolution.TAKEN) : frames;
    plan =
        owner.own(
            kernels.plan(
                new CoilProducts.Layout(
                    sizes,
                    room.jacobian() == null
                        ? 0
                        : Math.toIntExact(room.steps().size(Axis.COEFFICIENT)),
                    Math.toIntExact(bands.size(Axis.COIL)),
                    sizesAlong(bands, space),
                    sizesAlong(period, space),
                    sizesAlong(spectra, space),
                    Math.toIntExact(frames.elements() / groups.elements()),
                    normal.complex(),
                    partsOf(groups, bands),
                    partsOf(groups, spectra))));
    if (space.length > 2) {
      LinearOperator transform =
          Smoothness.expansion(bands, period, images, List.of(space[2]), owner);
      depth = new Depth(transform, owner.own(room.images().like(transform.outputShape())));
    } else {
      depth = null;
    }
  }

  @Override
  public void convolveWith(Convolution normal) {
    plan.convolveWith(View.of(normal.spectrum()));
  }

  @Override
  public double moveTo(ComplexArray bands, ComplexArray data) {
    long jacobian = room.jacobian() == null ? 0 : address(room.jacobian());
    double squares =
        plan.linearise(
            address(room.steps()), enter(bands), address(room.images()), jacobian, address(data));
    leave(bands);
    return squares;
  }

  @Override
  public void normal(ComplexArray bands) {
    plan.normal(address(room.steps()), enter(bands));
    leave(bands);
  }

  private long enter(ComplexArray bands) {
    return address(depth == null ? bands : depth.transform.apply(bands, depth.hybrid));
  }

  private void leave(ComplexArray bands) {
    if (depth != null) {
      depth.transform.applyAdjoint(depth.hybrid, bands);
    }
  }

  private static long address(ComplexArray array) {
    return View.of(array).address();
  }

  /** Axes of size 1 take no memory, so any two or three can stand first. */
  private static int[] sizesAlong(Shape shape, Axis[] space) {
    return IntStream.range(0, Axis.spatial().length)
        .map(i -> i < space.length ? Math.toIntExact(shape.size(space[i])) : 1)
        .toArray();
  }

  /** For each group, the number of the part of a broadcasting array that it uses. */
  private static int[] partsOf(Shape groups, Shape array) {
    int[] parts = new int[Math.toIntExact(groups.elements())];
    for (int group = 0; group < parts.length; group++) {
      long[] at = groups.indices(group);
      long step = 1;
      for (Axis axis : array.only(groups.axes()).axes()) {
        parts[group] += Math.toIntExact(at[axis.index()] * step);
        step *= array.size(axis);
      }
    }
    return parts;
  }
}
