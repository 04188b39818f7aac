package io.github.bartj.linop;

import io.github.bartj.array.ArrayMath;
import io.github.bartj.array.Axis;
import io.github.bartj.array.ComplexArray;
import io.github.bartj.array.Shape;
import io.github.bartj.fft.Fft;
import io.github.bartj.internal.kernel.CoilConvolutions;
import io.github.bartj.internal.kernel.GridSizes;
import io.github.bartj.internal.memory.Fit;
import io.github.bartj.internal.memory.View;
import io.github.bartj.internal.memory.Workspace;
import io.github.bartj.internal.provider.Kernels;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;

/**
 * The normal map of SENSE, as {@link CoilConvolutions} defines it: fused where that is possible.
 */
sealed interface CoilConvolution extends AutoCloseable {
  /** The caller keeps the maps open for as long as the result. */
  static CoilConvolution of(Shape image, ComplexArray maps, ComplexArray spectrum) {
    for (Axis axis : transformedAxes(spectrum.shape())) {
      if (GridSizes.isAwkward(spectrum.size(axis)) && Fit.thrift() == Fit.Thrift.NONE) {
        try (ComplexArray longer = onSmoothGrid(spectrum, axis)) {
          return of(image, maps, longer);
        }
      }
    }
    Optional<CoilConvolutions> kernels = Kernels.vector(CoilConvolutions.class, View.of(maps));
    if (kernels.isPresent()
        && transformedAxes(spectrum.shape()).length > 0
        && Fit.thrift() == Fit.Thrift.NONE) {
      return new Fused(kernels.get().plan(image.sizes(), View.of(maps), View.of(spectrum)));
    }
    try (Workspace owner = new Workspace()) {
      return new Composed(image, maps, spectrum, owner);
    }
  }

  /** Says what {@link #of} gives. */
  static String describe(ComplexArray maps, Shape spectrum) {
    Axis[] axes = transformedAxes(spectrum);
    boolean fused =
        axes.length > 0 && Kernels.vector(CoilConvolutions.class, View.of(maps)).isPresent();
    return (fused ? "fused" : "composed") + " convolution along " + Arrays.toString(axes);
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
      return ArrayMath.real(longer, toSpectrum.execute(longer, longer)).share();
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
    private final List<Fft> transforms;
    private final Workspace workspace;

    Composed(Shape image, ComplexArray maps, ComplexArray spectrum, Workspace owner) {
      Axis[] axes = transformedAxes(spectrum.shape());
      Shape oneCoil = image.without(Axis.MAPS).without(axes).broadcast(spectrum.shape());
      long batch = batch(maps, oneCoil);
      coilMaps = new ComplexArray[Math.toIntExact(maps.size(Axis.COIL) / batch)];
      Arrays.setAll(coilMaps, i -> maps.range(Axis.COIL, i * batch, (i + 1) * batch));
      Shape shape = oneCoil.with(Axis.COIL, batch);
      padded = owner.own(maps.like(shape));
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
        ArrayMath.multiply(padded, padded, weights);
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
