package io.github.bartj.mri.espirit;

import io.github.bartj.array.ArrayMath;
import io.github.bartj.array.Axis;
import io.github.bartj.array.Complex;
import io.github.bartj.array.ComplexArray;
import io.github.bartj.array.Shape;
import io.github.bartj.internal.memory.Workspace;
import io.github.bartj.internal.parallel.Cancellation;
import io.github.bartj.mri.sampling.Sampling;

/**
 * The matrices whose eigenvectors are the maps, as {@code ecalib -1} leaves them to {@code
 * ecaltwo}.
 */
public final class VoxelMatrices {
  private VoxelMatrices() {}

  /** Returns each one's lower triangle along the coils' axis, on a grid of twice the kernel. */
  public static ComplexArray of(
      ComplexArray kspace, Shape region, KernelSize size, double threshold) {
    Sampling.requireSignal(kspace);
    try (Workspace owner = new Workspace()) {
      ComplexArray centre = owner.own(Sampling.calibrationRegion(kspace, region).copy());
      Shape kernel = size.in(centre.shape(), kspace.shape(), region);
      ArrayMath.scale(centre, centre, 1 / ArrayMath.norm(centre));
      ComplexArray values =
          owner.own(
              new CalibrationMatrix(centre.shape(), kernel)
                  .series(centre, threshold, () -> Cancellation.check("the calibration")));
      for (Axis axis : kernel.axes()) {
        values = owner.own(evaluated(values, Axis.of(axis.index() + 2), kernel.size(axis)));
      }
      long coils = centre.size(Axis.COIL);
      Shape grid = Shape.of(values.shape().size(2), values.shape().size(3), values.shape().size(4));
      ComplexArray packed = ComplexArray.allocate(grid.with(Axis.COIL, coils * (coils + 1) / 2));
      ComplexArray listed = packed.reshape(Shape.of(1, 1, grid.elements(), packed.size(Axis.COIL)));
      ComplexArray square = values.reshape(Shape.of(coils, coils, grid.elements()));
      for (long row = 0, first = 0; row < coils; first += ++row) {
        ComplexArray part = square.slice(Axis.READ, row).range(Axis.PHASE1, 0, row + 1);
        listed
            .range(Axis.COIL, first, first + row + 1)
            .copyFrom(part.transpose(Axis.PHASE1, Axis.COIL));
      }
      return ArrayMath.scale(
          packed, ArrayMath.conjugate(packed, packed), 1 / (double) grid.elements());
    }
  }

  /** Sums the series along one of its axes, at twice as many positions as the kernel has. */
  private static ComplexArray evaluated(ComplexArray series, Axis terms, long kernel) {
    Shape shape = series.shape().without(terms).with(Axis.ECHO, 2 * kernel);
    try (ComplexArray sums = ComplexArray.allocate(shape);
        ComplexArray waves =
            ComplexArray.generate(
                series.shape().only(terms).with(Axis.ECHO, 2 * kernel),
                at -> {
                  long frequency = at[terms.index()] - (kernel - 1);
                  long position = at[Axis.ECHO.index()] - kernel;
                  double angle =
                      Math.PI * (double) (Math.abs(frequency) * position) / (double) kernel;
                  return new Complex(frequency < 0 ? Math.sin(angle) : Math.cos(angle), 0);
                })) {
      return ArrayMath.multiply(sums, series, waves).transpose(terms, Axis.ECHO).copy();
    }
  }
}
