package io.github.bartj.mri;

import io.github.bartj.array.Axis;
import io.github.bartj.array.Shape;

/**
 * The size of ESPIRiT's kernel. The maps' eigenvalues reach 1 only if the kernel slides about its
 * own length in the calibration region.
 */
record KernelSize(Shape most, Rule rule) {
  static final KernelSize DEFAULT = new KernelSize(Shape.of(6, 6, 6), Rule.FITS_KSPACE);

  enum Rule {
    EXACT,
    FITS_KSPACE,
    FITS_REGION
  }

  /** The kernel for a calibration region that was found in k-space within a limit. */
  Shape in(Shape centre, Shape kspace, Shape limit) {
    Shape used = Shape.of();
    for (Axis axis : kspace.only(Axis.spatial()).axes()) {
      long room =
          switch (rule) {
            case EXACT -> Long.MAX_VALUE;
            case FITS_KSPACE -> kspace.size(axis) / 2;
            case FITS_REGION -> Math.max(1, centre.size(axis) / 2);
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
    if (used.elements() * centre.size(Axis.COIL) > Espirit.MAX_KERNEL_ELEMENTS) {
      throw new IllegalArgumentException(
          "a kernel of "
              + used
              + " for "
              + centre.size(Axis.COIL)
              + " coils has more than "
              + Espirit.MAX_KERNEL_ELEMENTS
              + " elements; compress the coils or take a smaller kernel");
    }
    return used;
  }
}
