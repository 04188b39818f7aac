package io.github.bartj.internal.simd.fft;

import io.github.bartj.internal.Settings;
import io.github.bartj.internal.memory.Workspace;

/**
 * The unscaled forward transform of every lane of a {@linkplain Lanes#PAIR lane block}, in place.
 * Exchanging real and imaginary parts before and after gives the inverse. Threads may share it.
 */
public interface LaneFft {
  /** A user who names an FFT library gets it for every transform. */
  static LaneFft of(int size, Workspace owner) {
    return Settings.FFT_LIBRARY.get().isEmpty() && MixedRadixFft.suits(size)
        ? new MixedRadixFft(size)
        : new LibraryLaneFft(size, owner);
  }

  /** For each frequency, the byte offset in the block at which the transform leaves it. */
  int[] positions();

  long spareBytes();

  /** {@code spare} is the calling thread's own room of {@link #spareBytes}. */
  void transform(long block, long spare);
}
