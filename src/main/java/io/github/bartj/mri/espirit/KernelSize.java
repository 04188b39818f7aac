package io.github.bartj.mri.espirit;

import io.github.bartj.array.Axis;
import io.github.bartj.array.Shape;

/**
 * The size of ESPIRiT's kernel. The maps' eigenvalues reach 1 only if the kernel slides about its
 * own length in the calibration region.
 */
public record KernelSize(Shape most, Rule rule) {
  /** Over all coils. */
  public static final int MAX_ELEMENTS = 27_648;

  public static final KernelSize DEFAULT = new KernelSize(Shape.of(6, 6, 6), Rule.FITS_KSPACE);

  public enum Rule {
    EXACT,
    FITS_KSPACE,
    FITS_REGION
  }

  /** The kernel for a calibration region that was found in k-space within a limit. */
  public Shape in(Shape centre, Shape kspace, Shape limit) {
    Shape used = Shape.of();
    for (Axis axis : kspace.only(Axis.spatial()).axes()) {
      long room =
          switch (rule) {
            case EXACT -> Long.MAX_VALUE;
            case FITS_KSPACE -> kspace.size(axis) / 2;
            case FITS_REGION -> Math.ceilDiv(centre.size(axis), 3);
          };
      used = used.with(axis, Math.min(most.size(axis), room));
      if (centre.size(axis) < Math.max(2, used.size(axis))) {
        throw new IllegalArgumentException(
            "the calibration region has size "
                + centre.size(axis)
                + " along "
                + axis.describe()
                + ", but the kernel has size "
                + used.size(axis)
                + "; the region is the fully sampled centre of k-space, up to "
                + limit.size(axis));
      }
    }
    if (used.elements() * centre.size(Axis.COIL) > MAX_ELEMENTS) {
      throw new IllegalArgumentException(
          "a kernel of "
              + used
              + " for "
              + centre.size(Axis.COIL)
              + " coils has more than "
              + MAX_ELEMENTS
              + " elements; compress the coils or take a smaller kernel");
    }
    return used;
  }
}
