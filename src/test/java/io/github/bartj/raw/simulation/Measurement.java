package io.github.bartj.raw.simulation;

import io.github.bartj.array.ArrayMath;
import io.github.bartj.array.Axis;
import io.github.bartj.array.ComplexArray;
import io.github.bartj.internal.memory.Workspace;

/**
 * The samples of a simulated scan, with what they should give.
 *
 * @param kspace on BART's axes, with zeros where nothing was measured
 * @param extra separate calibration lines, given maps or a trajectory, if the protocol has one
 * @param truth the root sum of squares of the coils' images, without noise
 * @param zeroFilled the same from the samples, by the inverse FFT or by gridding
 */
record Measurement(
    Protocol protocol,
    ComplexArray kspace,
    ComplexArray extra,
    ComplexArray truth,
    ComplexArray zeroFilled) {

  /** The owner gets every array. */
  static Measurement of(Protocol protocol, Workspace owner) {
    return protocol.path().isCartesian()
        ? new CartesianScanner(protocol, owner).measure()
        : new TrajectoryScanner(protocol, owner).measure();
  }

  /** A view of one slice's frame. */
  static ComplexArray part(Protocol protocol, ComplexArray array, int slice, int frame) {
    return array.slice(Axis.SLICE, slice).slice(protocol.frameAxis(), frame);
  }

  /** Adds the protocol's noise to every sample. */
  static void addNoise(Protocol protocol, ComplexArray kspace, ComplexArray truth, long stream) {
    double deviation =
        protocol.noise()
            * ArrayMath.norm(truth)
            / Math.sqrt(2.0 * (double) truth.shape().elements());
    try (ComplexArray noise = ComplexArray.random(kspace.shape(), 2 * protocol.seed() + stream)) {
      ArrayMath.combine(kspace, 1, kspace, deviation, noise);
    }
  }

  /** The error of an image's magnitudes, with no factor fitted. */
  double error(ComplexArray image) {
    if (!image.shape().equals(truth.shape())) {
      return Double.MAX_VALUE;
    }
    try (ComplexArray magnitudes = ArrayMath.abs(image)) {
      return ArrayMath.nrmse(truth, magnitudes);
    }
  }
}
