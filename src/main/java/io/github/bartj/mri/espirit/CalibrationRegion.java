package io.github.bartj.mri.espirit;

import io.github.bartj.array.ArrayMath;
import io.github.bartj.array.Axis;
import io.github.bartj.array.Complex;
import io.github.bartj.array.ComplexArray;
import io.github.bartj.array.Shape;
import io.github.bartj.fft.Fft;
import io.github.bartj.internal.backend.LinearAlgebra;
import io.github.bartj.internal.kernel.EigenMaps;
import io.github.bartj.internal.memory.View;

/** What ESPIRiT learns from the calibration region as a small image of its own. */
public final class CalibrationRegion {
  /**
   * An object that only touches the edge of the field of view gets a second set in fewer voxels
   * than this share, from the blur of its low resolution. Most of that energy is not folded.
   */
  private static final double TOUCHING = 0.04;

  private static final double TOUCHING_WEIGHT = 0.1;

  private CalibrationRegion() {}

  /** The combination of coils with the most signal, against which the phase is fixed. */
  public static ComplexArray principalComponent(ComplexArray centre) {
    long coils = centre.size(Axis.COIL);
    try (ComplexArray covariance = centre.like(Shape.of(1, 1, 1, coils, coils));
        ComplexArray values = centre.like(Shape.of(coils))) {
      ArrayMath.multiplyConjugate(covariance, centre, centre.transpose(Axis.COIL, Axis.MAPS));
      LinearAlgebra.ALONE.eigenpairsAsBart(
          (int) coils, View.of(covariance).address(), View.of(values).address());
      return covariance.slice(Axis.MAPS, coils - 1).share();
    }
  }

  /** The share of the region's energy that a second set of maps explains. */
  public static double secondShare(
      EigenMaps kernels, ComplexArray centre, ComplexArray series, View reference, float crop) {
    try (ComplexArray maps = centre.like(centre.shape().with(Axis.MAPS, 2));
        ComplexArray coilImages = centre.copy();
        ComplexArray folded = centre.like(centre.shape().without(Axis.COIL));
        Fft toImage = Fft.of(centre.shape(), Axis.spatial()).inverse().centred()) {
      kernels.compute(
          new EigenMaps.Problem(View.of(series), reference, View.of(maps), null, crop, false),
          _ -> {});
      for (Axis axis : centre.shape().only(Axis.spatial()).axes()) {
        // Ringing would carry each voxel's coil weights to others.
        double step = Math.PI / (double) (centre.size(axis) + 1);
        try (ComplexArray window =
            ComplexArray.generate(
                centre.shape().only(axis),
                at -> new Complex(Math.sin(step * (double) (at[axis.index()] + 1)), 0))) {
          ArrayMath.multiply(coilImages, coilImages, window);
        }
      }
      toImage.execute(coilImages, coilImages);
      ArrayMath.multiplyConjugate(folded, coilImages, maps.slice(Axis.MAPS, 1));
      ComplexArray second = maps.slice(Axis.MAPS, 1);
      double extent = ArrayMath.realDot(second, second) / (double) folded.shape().elements();
      double weight = extent < TOUCHING ? TOUCHING_WEIGHT : 1;
      return weight * ArrayMath.realDot(folded, folded) / ArrayMath.realDot(coilImages, coilImages);
    }
  }
}
