package io.github.bartj.internal.kernel;

import io.github.bartj.internal.memory.Ledger;
import io.github.bartj.internal.memory.Raw;
import io.github.bartj.internal.memory.View;

/**
 * Planned non-uniform transforms in BART's convention: sample k of an image x is the sum over j of
 * x(j) exp(-2πi k (j - ⌊n/2⌋) / n), divided by the root of the number of voxels.
 *
 * <p>The addresses are those of contiguous channels, one after the other. The caller holds the
 * memory, and one thread calls at a time.
 */
public interface NufftEngine extends AutoCloseable {
  /**
   * What to plan.
   *
   * @param sizes the three sizes of an image
   * @param coordinates the address of three complex numbers per sample, frame after frame, whose
   *     real parts are finite and in cycles per field of view; read only while planning
   * @param samples the samples in each frame
   * @param channels the images that each call transforms
   * @param width the kernel's width in cells of the oversampled grid, or 0 to follow the tolerance
   */
  record Problem(
      int[] sizes,
      long coordinates,
      int samples,
      int frames,
      int channels,
      double tolerance,
      double oversampling,
      int width) {
    /** Bytes from one sample's coordinates to the next one's. */
    public static final int SAMPLE_BYTES = 24;

    public long voxels() {
      return (long) sizes[0] * sizes[1] * sizes[2];
    }

    /** Counts samples through all frames. */
    public float coordinate(long sample, int axis) {
      return coordinate(coordinates, sample, axis);
    }

    public static float coordinate(long coordinates, long sample, int axis) {
      return Raw.getFloat(coordinates + sample * SAMPLE_BYTES + (long) axis * View.ELEMENT);
    }

    /** Whether every sample lies on the Cartesian grid along an axis, as in a stack of stars. */
    public boolean isCartesian(int axis) {
      return sizes[axis] == 1 || areWhole(coordinates, (long) samples * frames, axis);
    }

    public static boolean areWhole(long coordinates, long count, int axis) {
      if (Ledger.isHollow(coordinates)) {
        return false;
      }
      for (long sample = 0; sample < count; sample++) {
        float k = coordinate(coordinates, sample, axis);
        if (k != Math.rint(k)) {
          return false;
        }
      }
      return true;
    }
  }

  /** As {@code BARTJ_NUFFT} names it. */
  String name();

  void forward(int frame, long samples, long images);

  void adjoint(int frame, long images, long samples);

  /** The tolerance that was planned, which is the one asked for unless that is out of reach. */
  double tolerance();

  @Override
  void close();
}
