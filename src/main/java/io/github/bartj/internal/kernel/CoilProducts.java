package io.github.bartj.internal.kernel;

/**
 * Fuses the derivative of image × coils when the coils are band-limited. They arrive as a
 * <em>hybrid</em>: in image space but for one axis, which holds the frequencies from −h to h.
 */
public interface CoilProducts {
  /**
   * Plans for images with at least two axes of space.
   *
   * @param axis the hybrid's axis of frequencies; not the first axis whose size is above 1
   * @param band 2h + 1
   * @param period the length of the unitary, centred transform along that axis, whose middle is the
   *     image
   */
  Plan plan(long[] imageSizes, int coils, int axis, int band, int period);

  /**
   * The addresses are those of contiguous arrays that the caller holds. One thread uses it at a
   * time.
   */
  interface Plan extends AutoCloseable {
    /** Copies the point at which the derivative is taken. */
    void linearise(long image, long coils);

    /** products = image × the hybrid's coils + step × coils. */
    void forward(long products, long step, long hybrid);

    void adjoint(long step, long hybrid, long products);

    @Override
    void close();
  }
}
