package io.github.bartj.internal.simd.coils;

import static io.github.bartj.internal.simd.Lanes.LANES;

import io.github.bartj.internal.kernel.CoilConvolutions;
import io.github.bartj.internal.kernel.SubspaceConvolutions;
import io.github.bartj.internal.memory.View;
import io.github.bartj.internal.memory.Workspace;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;

/** Fills the lanes along an axis that is not transformed, if one is long enough. */
public final class VectorSubspaceConvolutions implements SubspaceConvolutions {
  @Override
  public CoilConvolutions.Plan plan(long[] imageSizes, View maps, View spectra, boolean real) {
    List<Integer> axes = new ArrayList<>();
    List<Integer> free = new ArrayList<>();
    for (int axis = 0; axis < 3; axis++) {
      (spectra.size(axis) > 1 ? axes : free).add(axis);
    }
    free.sort(Comparator.comparingLong(axis -> -Math.min(LANES, imageSizes[axis])));
    boolean inStrips =
        axes.size() == 1 || (axes.size() == 2 && 2 * imageSizes[free.getFirst()] > LANES);
    if (inStrips) {
      axes.addFirst(free.getFirst());
    }
    axes.add(Strips.NO_AXIS);
    Strips strips = new Strips(imageSizes, axes.get(0), axes.get(1), axes.get(2));
    try (Workspace owner = new Workspace()) {
      CoupledStrips images = new CoupledStrips(strips, imageSizes, maps, owner);
      return inStrips
          ? new SubspaceStrips(images, spectra, real, owner)
          : new SubspaceBands(images, spectra, real, owner);
    }
  }
}
