package io.github.bartj.linop;

import io.github.bartj.array.ArrayMath;
import io.github.bartj.array.Axis;
import io.github.bartj.array.ComplexArray;
import io.github.bartj.array.Shape;
import io.github.bartj.fft.Fft;
import io.github.bartj.internal.kernel.CoilConvolutions;
import io.github.bartj.internal.kernel.GridSizes;
import io.github.bartj.internal.kernel.SubspaceConvolutions;
import io.github.bartj.internal.memory.Fit;
import io.github.bartj.internal.memory.View;
import io.github.bartj.internal.memory.Workspace;
import io.github.bartj.internal.provider.Kernels;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The normal map of SENSE, as {@link CoilConvolutions} and {@link SubspaceConvolutions} define it:
 * fused where that is possible.
 */
sealed interface CoilConvolution extends AutoCloseable {
  /** The caller keeps the maps open for as long as the result. */
  static CoilConvolution of(
      Shape image, ComplexArray maps, ComplexArray spectrum, Coupling coupling) {
    for (Axis axis : transformedAxes(spectrum.shape())) {
      if (GridSizes.isAwkward(spectrum.size(axis)) && Fit.thrift() == Fit.Thrift.NONE) {
        try (ComplexArray longer = onSmoothGrid(spectrum, axis)) {
          if (coupling != Coupling.COMPLEX) {
            ArrayMath.real(longer, longer);
          }
          return of(image, maps, longer, coupling);
        }
      }
    }
    View coils = View.of(maps);
    if (fuses(maps, spectrum.shape()) && Fit.thrift() == Fit.Thrift.NONE) {
      return new Fused(
          coupling == Coupling.NONE
              ? Kernels.vector(CoilConvolutions.class, coils)
                  .orElseThrow()
                  .plan(image.sizes(), coils, View.of(spectrum))
              : Kernels.vector(SubspaceConvolutions.class, coils)
                  .orElseThrow()
                  .plan(image.sizes(), coils, View.of(spectrum), coupling == Coupling.REAL));
    }
    try (Workspace owner = new Workspace()) {
      return new Composed(image, maps, spectrum, coupling, owner);
    }
  }

  /** Says what {@link #of} gives. */
  static String describe(ComplexArray maps, Shape spectrum) {
    return (fuses(maps, spectrum) ? "fused" : "composed")
        + " convolution along "
        + Arrays.toString(transformedAxes(spectrum));
  }

  private static boolean fuses(ComplexArray maps, Shape spectrum) {
    return transformedAxes(spectrum).length > 0
        && Kernels.vector(CoilConvolutions.class, View.of(maps)).isPresent();
  }

  /** A circular convolution is also a linear one, which any grid of twice the size can hold. */
  private static ComplexArray onSmoothGrid(ComplexArray spectrum, Axis axis) {
    long size = spectrum.size(axis);
    long padded = GridSizes.smooth(2 * size - 1);
    try (Fft toKernel = Fft.of(spectrum.shape(), axis).inverse();
        ComplexArray kernel = toKernel.execute(spectrum);
        ComplexArray longer = spectrum.like(spectrum.shape().with(axis, padded)).fill(0, 0);
        Fft toSpectrum = Fft.of(longer.shape(), axis)) {
      ArrayMath.scale(longer.range(axis, 0, size), kernel, 1.0 / (double) size);
      longer.range(axis, padded - size + 1, padded).copyFrom(longer.range(axis, 1, size));
      return toSpectrum.execute(longer, longer).share();
    }
  }

  private static Axis[] transformedAxes(Shape spectrum) {
    return spectrum.only(Axis.spatial()).axes();
  }

  /** The arrays are held, contiguous and apart. */
  void apply(ComplexArray in, ComplexArray out);

  @Override
  void close();

  /** On the vector kernels. */
  record Fused(CoilConvolutions.Plan plan) implements CoilConvolution {
    @Override
    public void apply(ComplexArray in, ComplexArray out) {
      if (!in.device().isHost()) {
        throw new IllegalArgumentException(
            "the operator's maps are on cpu, but its input is " + in);
      }
      plan.apply(View.of(out).address(), View.of(in).address());
    }

    @Override
    public void close() {
      plan.close();
    }
  }

  /**
   * From the array primitives and the FFT library: coil by coil on the host, for the cache's sake,
   * and many coils at once on a device, where each call costs a launch.
   */
  final class Composed implements CoilConvolution {
    private static final long MOST_BATCH_BYTES = 512L << 20;
    private static final long SMALL_LAUNCH_BYTES = 4L << 20;

    private final ComplexArray[] coilMaps;
    private final ComplexArray weights;
    private final ComplexArray padded;
    private final ComplexArray corner;
    private final @Nullable ComplexArray unmixed;
    private final List<Fft> transforms;
    private final Workspace workspace;

    Composed(
        Shape image, ComplexArray maps, ComplexArray spectrum, Coupling coupling, Workspace owner) {
      Axis[] axes = transformedAxes(spectrum.shape());
      Shape oneCoil = image.without(Axis.MAPS).without(axes).broadcast(spectrum.shape().only(axes));
      long batch = batch(maps, oneCoil);
      coilMaps = new ComplexArray[Math.toIntExact(maps.size(Axis.COIL) / batch)];
      Arrays.setAll(coilMaps, i -> maps.range(Axis.COIL, i * batch, (i + 1) * batch));
      Shape shape = oneCoil.with(Axis.COIL, batch);
      padded = owner.own(maps.like(shape));
      unmixed = coupling == Coupling.NONE ? null : owner.own(maps.like(shape));
      ComplexArray part = padded;
      for (Axis axis : axes) {
        part = part.range(axis, 0, image.size(axis));
      }
      corner = part;
      // cuFFT loops along one axis only, so leaving out a first axis costs a launch for each coil.
      long launchBytes = shape.only(Axis.spatial()).elements() * View.ELEMENT;
      if (!maps.device().isHost() && axes.length > 0 && launchBytes < SMALL_LAUNCH_BYTES) {
        axes = shape.only(Axis.spatial()).axes();
      }
      weights = owner.own(ArrayMath.scale(spectrum, 1.0 / shape.only(axes).elements()));
      transforms =
          axes.length == 0
              ? List.of()
              : List.of(owner.own(Fft.of(shape, axes)), owner.own(Fft.of(shape, axes).inverse()));
      workspace = owner.handOver();
    }

    @Override
    public void apply(ComplexArray in, ComplexArray out) {
      out.fill(0, 0);
      for (ComplexArray maps : coilMaps) {
        if (corner.nbytes() < padded.nbytes()) {
          padded.fill(0, 0);
        }
        ArrayMath.multiply(corner, in, maps);
        transform(0);
        if (unmixed == null) {
          ArrayMath.multiply(padded, padded, weights);
        } else {
          BasisMatrices.multiply(padded, weights, unmixed.copyFrom(padded));
        }
        transform(1);
        ArrayMath.multiplyAdd(out, corner, maps, true);
      }
    }

    @Override
    public void close() {
      workspace.close();
    }

    private static long batch(ComplexArray maps, Shape oneCoil) {
      long coils = maps.size(Axis.COIL);
      long room = maps.device().isHost() ? 1 : MOST_BATCH_BYTES / View.ELEMENT / oneCoil.elements();
      long batch = Math.clamp(room, 1, coils);
      while (coils % batch != 0) {
        batch--;
      }
      return batch;
    }

    private void transform(int direction) {
      if (!transforms.isEmpty()) {
        transforms.get(direction).execute(padded, padded);
      }
    }
  }
}
