package io.github.bartj.internal.simd.coils;

import static io.github.bartj.internal.kernel.CoilConvolutions.MAPS_AXIS;
import static io.github.bartj.internal.kernel.SubspaceConvolutions.COEFFICIENT_AXIS;

import io.github.bartj.internal.memory.View;
import io.github.bartj.internal.memory.Workspace;
import java.util.List;

/** Strips whose problems form <em>series</em>: those that differ only in their coefficient. */
final class CoupledStrips {
  final Strips strips;
  final PackedMaps maps;
  final int coefficients;
  final int series;

  /** Bytes of one line in all sets of maps. */
  final long setsBytes;

  private final int spacing;
  private final long[] offsets;

  CoupledStrips(Strips strips, long[] imageSizes, View coilMaps, Workspace owner) {
    this.strips = strips;
    maps = new PackedMaps(strips, coilMaps, owner);
    coefficients = (int) imageSizes[COEFFICIENT_AXIS];
    series = strips.problems / coefficients;
    setsBytes = strips.sets * strips.lineBytes;
    List<Integer> taken = List.of(strips.laneAxis, strips.alongAxis, strips.acrossAxis, MAPS_AXIS);
    int below = 1;
    for (int axis = 0; axis < COEFFICIENT_AXIS; axis++) {
      below *= taken.contains(axis) ? 1 : (int) imageSizes[axis];
    }
    spacing = below;
    offsets = new long[strips.problems];
    for (int problem = 0; problem < offsets.length; problem++) {
      offsets[problem] = strips.offset(problem, strips.imageStrides);
    }
  }

  int problem(int inSeries, int coefficient) {
    return inSeries % spacing + spacing * (coefficient + coefficients * (inSeries / spacing));
  }

  /** The byte offset of a problem in an image. */
  long offset(int problem) {
    return offsets[problem];
  }
}
