package io.github.bartj.internal.kernel;

/** BART's wavelets, in the order of its {@code enum wtype}. */
@SuppressWarnings("ImmutableEnumChecker") // The arrays never leave.
public enum WaveletFilter {
  HAAR(new double[] {Math.sqrt(0.5), Math.sqrt(0.5)}),
  DAUBECHIES_2(daubechies()),
  /** The 9/7 pair of Cohen, Daubechies and Feauveau, padded to ten taps. */
  CDF_44(
      symmetric(
          5, 0.852698679009, 0.377402855613, -0.110624404418, -0.023849465020, 0.037828455507),
      symmetric(4, 0.788485616406, 0.418092273222, -0.040689417609, -0.064538882629));

  private final double[] analysisLow;
  private final double[] synthesisLow;

  /** An orthogonal wavelet analyses with its synthesis filter reversed. */
  WaveletFilter(double[] synthesisLow) {
    this(reversed(synthesisLow), synthesisLow);
  }

  WaveletFilter(double[] analysisLow, double[] synthesisLow) {
    this.analysisLow = analysisLow;
    this.synthesisLow = synthesisLow;
  }

  public int taps() {
    return analysisLow.length;
  }

  /** The size of each of the two bands that an axis of this size is split into. */
  public long bandSize(long size) {
    return (size + taps() - 1) / 2;
  }

  /** Whether an axis that began with {@code fullSize} points is split again at this size. */
  public boolean splits(long size, long fullSize) {
    return size >= Math.min(fullSize, WaveletShrinkage.COARSEST) && bandSize(size) < size;
  }

  /** Coefficient j of a band is the sum over taps t of this times point 2j + 1 - t. */
  public float analysis(boolean high, int tap) {
    return (float) (high ? (tap % 2 == 0 ? -1 : 1) * synthesisLow[tap] : analysisLow[tap]);
  }

  /** Coefficient j of a band adds this multiple of itself to point 2j + 2 - taps + tap. */
  public float synthesis(boolean high, int tap) {
    return (float) (high ? (tap % 2 == 0 ? 1 : -1) * analysisLow[tap] : synthesisLow[tap]);
  }

  private static double[] daubechies() {
    double root = Math.sqrt(3);
    double norm = Math.sqrt(32);
    return new double[] {
      (1 + root) / norm, (3 + root) / norm, (3 - root) / norm, (1 - root) / norm
    };
  }

  private static double[] symmetric(int centre, double... half) {
    double[] taps = new double[10];
    for (int i = 0; i < half.length; i++) {
      taps[centre - i] = half[i];
      taps[centre + i] = half[i];
    }
    return taps;
  }

  private static double[] reversed(double[] taps) {
    double[] reversed = new double[taps.length];
    for (int i = 0; i < taps.length; i++) {
      reversed[i] = taps[taps.length - 1 - i];
    }
    return reversed;
  }
}
