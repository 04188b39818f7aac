package io.github.bartj.internal.kernel;

/** BART's wavelets, in the order of its {@code enum wtype}. */
public enum WaveletFilter {
  HAAR(2),
  DAUBECHIES_2(4),
  CDF_44(10);

  private final int taps;

  WaveletFilter(int taps) {
    this.taps = taps;
  }

  public int taps() {
    return taps;
  }

  /** The size of each of the two bands that an axis of this size is split into. */
  public long bandSize(long size) {
    return (size + taps - 1) / 2;
  }
}
