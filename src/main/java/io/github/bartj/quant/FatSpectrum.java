package io.github.bartj.quant;

import io.github.bartj.array.Complex;
import java.util.stream.DoubleStream;

/**
 * The peaks of fat, relative to water. A peak at f Hz turns as exp(2πi f t), so the main one has a
 * negative frequency. For a scanner whose phases turn the other way, take {@link #mirrored}.
 */
public final class FatSpectrum {
  private static final double HERTZ_PER_PPM_AND_TESLA = 42.57747892;
  private static final double[] SIX_PEAKS_PPM = {-3.8, -3.4, -2.6, -1.94, -0.39, 0.6};

  private final double[] hertz;
  private final double[] shares;

  private FatSpectrum(double[] hertz, double[] shares) {
    this.hertz = hertz;
    this.shares = shares;
  }

  /** Returns peaks at these frequencies. Their shares are scaled to a sum of 1. */
  public static FatSpectrum of(double[] hertz, double[] shares) {
    if (hertz.length != shares.length) {
      throw new IllegalArgumentException(
          "there are " + hertz.length + " frequencies but " + shares.length + " shares");
    }
    double sum = DoubleStream.of(Protocol.notNegative("share", shares)).sum();
    Protocol.requirePositive("the sum of the shares", sum);
    FatSpectrum spectrum =
        new FatSpectrum(
            Protocol.finite("frequency", hertz),
            DoubleStream.of(shares).map(share -> share / sum).toArray());
    Protocol.requirePositive("the main peak's distance from water", spectrum.mainShift());
    return spectrum;
  }

  /** Returns six peaks of the liver, which are BART's default. */
  public static FatSpectrum liver(double tesla) {
    return sixPeaks(tesla, 0.086, 0.537, 0.165, 0.046, 0.052, 0.114);
  }

  /** Returns the six peaks of the ISMRM's fat-water toolbox. */
  public static FatSpectrum peanutOil(double tesla) {
    return sixPeaks(tesla, 0.087, 0.693, 0.128, 0.004, 0.039, 0.048);
  }

  /** Returns the spectrum with each frequency negated. */
  public FatSpectrum mirrored() {
    return new FatSpectrum(DoubleStream.of(hertz).map(f -> -f).toArray(), shares);
  }

  Complex signal(double time) {
    double real = 0;
    double imaginary = 0;
    for (int peak = 0; peak < hertz.length; peak++) {
      real += shares[peak] * Math.cos(2 * Math.PI * hertz[peak] * time);
      imaginary += shares[peak] * Math.sin(2 * Math.PI * hertz[peak] * time);
    }
    return new Complex(real, imaginary);
  }

  /** The distance of the largest peak from water. */
  double mainShift() {
    int main = 0;
    for (int peak = 1; peak < hertz.length; peak++) {
      main = shares[peak] > shares[main] ? peak : main;
    }
    return Math.abs(hertz[main]);
  }

  private static FatSpectrum sixPeaks(double tesla, double... shares) {
    Protocol.requirePositive("the field strength", tesla);
    return new FatSpectrum(
        DoubleStream.of(SIX_PEAKS_PPM).map(ppm -> ppm * HERTZ_PER_PPM_AND_TESLA * tesla).toArray(),
        shares);
  }
}
