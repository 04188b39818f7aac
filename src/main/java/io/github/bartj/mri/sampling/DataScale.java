package io.github.bartj.mri.sampling;

import io.github.bartj.array.ArrayMath;
import io.github.bartj.array.Axis;
import io.github.bartj.array.Complex;
import io.github.bartj.array.ComplexArray;
import io.github.bartj.array.Device;
import io.github.bartj.array.Shape;
import io.github.bartj.fft.Fft;

/**
 * The typical brightness of a scan, as BART estimates it. Dividing the data by it makes a
 * regularisation weight mean the same for every scan.
 */
public final class DataScale {
  private static final Shape CALIBRATION = Shape.of(32, 32, 32);

  private DataScale() {}

  /** From a low-resolution image of Cartesian k-space; 0 if its centre is empty. */
  public static double ofKspace(ComplexArray kspace) {
    try (ComplexArray onHost = Sampling.calibrationRegion(kspace, CALIBRATION).to(Device.cpu());
        ComplexArray region = onHost.copy();
        Fft toImage = Fft.of(region.shape(), Axis.spatial()).inverse().unitary()) {
      // BART has modulated k-space by now, which moves this image by a fraction of a pixel.
      for (Axis axis : region.shape().only(Axis.spatial()).axes()) {
        long centre = kspace.size(axis) / 2;
        double slope = -2 * Math.PI * centre / kspace.size(axis);
        try (ComplexArray ramp =
            ComplexArray.generate(
                region.shape().only(axis), at -> Complex.polar(1, slope * at[axis.index()]))) {
          ArrayMath.multiply(region, region, ramp);
        }
      }
      try (ComplexArray image = ArrayMath.rss(toImage.execute(region, region), Axis.COIL)) {
        long voxels = kspace.shape().only(Axis.spatial()).elements();
        return ofImage(image) * Math.sqrt((double) image.shape().elements() / voxels);
      }
    }
  }

  /** The 90th percentile of the magnitudes, or their maximum if that stands far above. */
  public static double ofImage(ComplexArray image) {
    try (Magnitudes magnitudes = new Magnitudes(image)) {
      float median = magnitudes.quantile(0.5);
      float high = magnitudes.quantile(0.9);
      float most = magnitudes.largest();
      return most - high < 2 * (high - median) ? high : most;
    }
  }
}
