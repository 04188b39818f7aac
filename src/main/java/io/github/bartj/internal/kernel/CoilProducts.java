package io.github.bartj.internal.kernel;

import io.github.bartj.internal.memory.View;

/**
 * Fuses the derivatives of ½ ‖A Σ image × coil − y‖², where the sum is over sets of maps, AᴴA is a
 * convolution, and the coils are band-limited. They arrive as <em>bands</em>: frequencies from
 * −⌊size/2⌋ up along the first two axes, and positions along the third.
 */
public interface CoilProducts {
  /**
   * What to plan. Frames are the positions along the axes above the sets. They form
   * <em>groups</em>, within which the convolution mixes them.
   *
   * @param images all sixteen sizes; the first two are above 1
   * @param parameters if above 0, the images are a function of so many maps, and have one set
   * @param band the number of frequencies along the first two axes
   * @param period the lengths of the unscaled, centred transforms whose middle is the image
   * @param grid the three sizes of the convolution; 1 along the first axis leaves that alone
   * @param coupled the number of frames in a group, which follow each other
   * @param complex whether the spectrum has an imaginary part
   * @param mapsOf for each group, the number of the frame of coils that it has
   * @param spectrumOf for each group, the number of its spectrum
   */
  record Layout(
      long[] images,
      int parameters,
      int coils,
      int[] band,
      int[] period,
      int[] grid,
      int coupled,
      boolean complex,
      int[] mapsOf,
      int[] spectrumOf) {}

  Plan plan(Layout layout);

  /**
   * The addresses are those of contiguous arrays that the caller holds. A result replaces the bands
   * and the steps, which are changes of the images or of the parameters. One thread uses it at a
   * time.
   */
  interface Plan extends AutoCloseable {
    /**
     * Copies the contiguous spectra, with frequency 0 first. After the grid come the frame that an
     * entry takes, the frame that it gives, and the number of the spectrum.
     */
    void convolveWith(View spectra);

    /**
     * Moves to a point, and gives the direction of steepest descent there.
     *
     * @param jacobian with parameters, the derivatives of all frames by each in turn
     * @param data the coil images Aᴴy
     * @return the squared norm of their residual
     */
    double linearise(long steps, long bands, long images, long jacobian, long data);

    /** Applies the Gauss-Newton matrix at that point. */
    void normal(long steps, long bands);

    @Override
    void close();
  }
}
