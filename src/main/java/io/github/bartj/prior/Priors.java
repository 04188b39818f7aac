package io.github.bartj.prior;

import io.github.bartj.array.Axis;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;

/** The usual regularisation terms. */
public final class Priors {
  private static final int SPACE = Axis.mask(Axis.spatial());

  private Priors() {}

  /** Returns ½ λ ‖x‖². */
  public static L2Prior l2(double lambda) {
    return new L2Prior(lambda);
  }

  /** Returns λ ‖x‖₁. */
  public static L1Prior l1(double lambda) {
    return new L1Prior(checkWeight(lambda), 0);
  }

  /** Returns λ ‖W x‖₁, for Daubechies' four-tap wavelet over space, with cycle spinning. */
  public static WaveletPrior wavelet(double lambda) {
    return new WaveletPrior(checkWeight(lambda));
  }

  /** Returns the isotropic total variation over space. */
  public static TotalVariation totalVariation(double lambda) {
    return new TotalVariation(checkWeight(lambda), SPACE, 0);
  }

  /** Returns the locally low-rank term for blocks of 8 voxels a side, with cycle spinning. */
  public static LowRankPrior locallyLowRank(double lambda) {
    return new LowRankPrior(checkWeight(lambda), SPACE, 8, true, false);
  }

  /**
   * Returns λ ‖X‖*, the sum of the singular values of the whole array as one matrix. X has a column
   * for each position along these axes, and a row for each position along all the others.
   */
  public static Prior nuclearNorm(double lambda, Axis... columns) {
    return new NuclearNorm(checkWeight(lambda), Axis.mask(columns));
  }

  /**
   * Returns Σ gᵢ(xᵢ), where xᵢ is the unknown's slice i along an axis. It has a proximal map if
   * each term has one. {@code l2(0)} leaves a slice free.
   */
  public static Prior stack(Axis axis, Prior... terms) {
    return StackedPrior.of(axis, List.of(terms));
  }

  /** Returns the constraint that no real and no imaginary part is negative, as BART has it. */
  public static Prior nonNegative() {
    return new NonNegative();
  }

  /**
   * Returns the plug-and-play term whose proximal map is this denoiser. It is given two contiguous
   * arrays that lie apart, and the solver's step, by which it may scale its strength.
   */
  public static Prior denoiser(Proximal denoiser) {
    return new DenoiserPrior(denoiser);
  }

  /**
   * Returns the plug-and-play term whose proximal map is the network in an ONNX file.
   *
   * @throws IOException if the file holds no network that {@link OnnxPrior} can use
   * @throws IllegalStateException if ONNX Runtime is missing
   */
  public static OnnxPrior onnx(Path file) throws IOException {
    return OnnxPrior.of(file);
  }

  /** Returns the second-order total generalised variation along these axes. */
  public static GeneralisedVariation generalisedVariation(double lambda, Axis... axes) {
    return new GeneralisedVariation(checkWeight(lambda), axes);
  }

  /**
   * Returns BART's infimal convolution of two total variations along these axes, which must include
   * one of space and one other.
   */
  public static BartPrior infimalVariation(double lambda, Axis... axes) {
    return along("C", lambda, axes);
  }

  /** As {@link #infimalVariation}, of two total generalised variations. */
  public static BartPrior infimalGeneralisedVariation(double lambda, Axis... axes) {
    return along("V", lambda, axes);
  }

  /**
   * Returns one of BART's own terms, spelled as for {@code pics -R}, such as {@code P:3:0:0.01}.
   * The kinds are T, G, C, V, P (Laplacian), F (Fourier), R1 and R2 (imaginary part).
   */
  public static BartPrior bart(String term) {
    return BartPrior.of(term);
  }

  static double checkWeight(double lambda) {
    if (!(lambda >= 0 && Double.isFinite(lambda))) {
      throw new IllegalArgumentException(
          "a regularisation weight must be finite and not negative, but is " + lambda);
    }
    return lambda;
  }

  private static BartPrior along(String kind, double lambda, Axis[] axes) {
    return bart(kind + ":" + Axis.mask(axes) + ":0:" + checkWeight(lambda));
  }
}
