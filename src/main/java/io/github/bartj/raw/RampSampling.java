package io.github.bartj.raw;

import io.github.bartj.array.ComplexArray;
import io.github.bartj.raw.source.Ramps;

/**
 * An echo-planar readout that is sampled while its gradient rises and falls, so that its samples
 * are not evenly spaced in k-space. The four times share any one unit.
 *
 * @param ramp how long the gradient rises, and how long it falls
 * @param flatTop how long it is constant
 * @param delay from the start of the gradient to the start of sampling
 * @param duration how long the sampling lasts
 * @param sinusoidal whether the ramps are quarter sine waves and not straight
 * @param shift the image's distance from the isocentre along axis 0, in readout fields of view
 */
public record RampSampling(
    double ramp, double flatTop, double delay, double duration, boolean sinusoidal, double shift) {
  /** Refuses times that describe no such readout. */
  public RampSampling {
    var _ = new Ramps(ramp, flatTop, delay, duration, sinusoidal, shift);
  }

  /** Returns as many evenly spaced samples over the same range, by sinc interpolation. */
  public ComplexArray regrid(ComplexArray kspace) {
    return new Ramps(ramp, flatTop, delay, duration, sinusoidal, shift).regrid(kspace);
  }
}
