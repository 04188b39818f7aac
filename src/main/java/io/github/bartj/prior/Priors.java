package io.github.bartj.prior;

/** The usual regularisation terms. */
public final class Priors {
  private Priors() {}

  /** Returns ½ λ ‖x‖². */
  public static L2Prior l2(double lambda) {
    return new L2Prior(lambda);
  }

  /** Returns λ ‖W x‖₁, for Daubechies' four-tap wavelet over space, with cycle spinning. */
  public static WaveletPrior wavelet(double lambda) {
    return new WaveletPrior(checkWeight(lambda));
  }

  static double checkWeight(double lambda) {
    if (!(lambda >= 0 && Double.isFinite(lambda))) {
      throw new IllegalArgumentException(
          "a regularisation weight must be finite and not negative, but is " + lambda);
    }
    return lambda;
  }
}
