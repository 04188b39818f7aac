package io.github.bartj.mri;

import io.github.bartj.array.ArrayMath;
import io.github.bartj.array.Axis;
import io.github.bartj.array.Complex;
import io.github.bartj.array.ComplexArray;
import io.github.bartj.fft.Fft;
import io.github.bartj.internal.kernel.EigenMaps;
import io.github.bartj.internal.memory.View;

/** Tries ESPIRiT's maps on the calibration region's own grid, which costs next to nothing. */
final class MapProbe {
  private MapProbe() {}

  /** The share of the region's energy that a second set of maps explains. */
  static double secondShare(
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
      return ArrayMath.realDot(folded, folded) / ArrayMath.realDot(coilImages, coilImages);
    }
  }
}
