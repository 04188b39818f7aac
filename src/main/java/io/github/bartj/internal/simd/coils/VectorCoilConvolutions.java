package io.github.bartj.internal.simd.coils;

import static io.github.bartj.internal.simd.Lanes.LANES;

import io.github.bartj.internal.kernel.CoilConvolutions;
import io.github.bartj.internal.memory.View;
import io.github.bartj.internal.memory.Workspace;
import java.util.stream.IntStream;

/** Chooses the axis that fills the vector lanes. */
public final class VectorCoilConvolutions implements CoilConvolutions {
  @Override
  public Plan plan(long[] imageSizes, View maps, View spectrum) {
    int[] transformed = IntStream.range(0, 3).filter(axis -> spectrum.size(axis) > 1).toArray();
    int free = -1;
    for (int axis = 0; axis < 3; axis++) {
      // The first axis that is long enough is the nearest to contiguous.
      if (spectrum.size(axis) == 1
          && (free < 0 || (imageSizes[free] < LANES && imageSizes[axis] > imageSizes[free]))) {
        free = axis;
      }
    }
    try (Workspace workspace = new Workspace()) {
      if (transformed.length == 1 || (free >= 0 && 2 * imageSizes[free] > LANES)) {
        int across = transformed.length == 2 ? transformed[1] : Strips.NO_AXIS;
        Strips strips = new Strips(imageSizes, free, transformed[0], across);
        return new StripConvolution(strips, maps, spectrum, workspace);
      }
      int across = transformed.length == 3 ? transformed[2] : Strips.NO_AXIS;
      Strips strips = new Strips(imageSizes, transformed[0], transformed[1], across);
      return new TransposingConvolution(strips, maps, spectrum, workspace);
    }
  }
}
