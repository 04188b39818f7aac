package io.github.bartj.fft;

import io.github.bartj.internal.backend.Accuracy;

/**
 * How accurate a non-uniform transform is to be.
 *
 * @param tolerance the relative error allowed, between 0 and 1. One that single precision cannot
 *     reach is planned at the nearest that it can.
 * @param oversampling the ratio of the grid to the image along each axis, from 1.1 to 4
 * @param kernelWidth the kernel's width in cells of that grid, from 2 to 16, or 0 to follow the
 *     tolerance
 */
public record NufftPolicy(double tolerance, double oversampling, int kernelWidth) {
  /** 1e-3 on a grid oversampled by 1.25: below the noise of a scan, and fast. */
  public static final NufftPolicy RECONSTRUCTION = of(Accuracy.RECONSTRUCTION);

  /** 1e-6 on a grid oversampled by 2, for methods that estimate coil maps. */
  public static final NufftPolicy CALIBRATION = of(Accuracy.CALIBRATION);

  /** Checks the ranges. */
  public NufftPolicy {
    if (!(tolerance > 0 && tolerance < 1)) {
      throw new IllegalArgumentException(
          "the tolerance must lie between 0 and 1, but is " + tolerance);
    }
    if (!(oversampling >= 1.1 && oversampling <= 4)) {
      throw new IllegalArgumentException(
          "the oversampling must be from 1.1 to 4, but is " + oversampling);
    }
    if (kernelWidth != 0 && (kernelWidth < 2 || kernelWidth > 16)) {
      throw new IllegalArgumentException(
          "the kernel width must be from 2 to 16, but is " + kernelWidth);
    }
  }

  /** Returns the policy whose kernel is as wide as the tolerance needs. */
  public static NufftPolicy of(double tolerance, double oversampling) {
    return new NufftPolicy(tolerance, oversampling, 0);
  }

  /** Returns the policy of reconstructions that name none; at first {@link #RECONSTRUCTION}. */
  public static NufftPolicy getDefault() {
    return of(Accuracy.forReconstruction());
  }

  /** Returns the policy of methods that estimate coil maps: {@link #CALIBRATION}, or the call's. */
  public static NufftPolicy forCalibration() {
    return of(Accuracy.forCalibration());
  }

  /** Sets the policy of later reconstructions that name none, in the whole process. */
  public static void setDefault(NufftPolicy policy) {
    Accuracy.setDefault(policy.accuracy());
  }

  /**
   * Runs code under this policy and returns its result. It holds for every transform that the code
   * plans on this thread without naming another, in BART's commands and in calibration too.
   *
   * {@snippet :
   * Bart.Result image = policy.call(() -> Bart.run("nufft -a {} {} {out}", trajectory, kspace));
   * }
   */
  public <R, X extends Throwable> R call(ScopedValue.CallableOp<? extends R, X> code) throws X {
    return ScopedValue.where(Accuracy.PER_CALL, accuracy()).call(code);
  }

  /** Returns this policy with another tolerance, which its kernel follows. */
  public NufftPolicy withTolerance(double relative) {
    return of(relative, oversampling);
  }

  /** Returns this policy with a kernel of this width, whatever the tolerance. */
  public NufftPolicy withKernelWidth(int cells) {
    return new NufftPolicy(tolerance, oversampling, cells);
  }

  private static NufftPolicy of(Accuracy accuracy) {
    return new NufftPolicy(accuracy.tolerance(), accuracy.oversampling(), accuracy.width());
  }

  private Accuracy accuracy() {
    return new Accuracy(tolerance, oversampling, kernelWidth);
  }
}
