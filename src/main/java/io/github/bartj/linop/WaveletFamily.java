package io.github.bartj.linop;

/** The wavelets. */
public enum WaveletFamily {
  /** Haar's: orthogonal, two taps. */
  HAAR,
  /** Daubechies' with two vanishing moments: orthogonal, four taps. */
  DAUBECHIES_2,
  /** The biorthogonal 9/7 wavelet of Cohen, Daubechies and Feauveau. */
  CDF_44
}
