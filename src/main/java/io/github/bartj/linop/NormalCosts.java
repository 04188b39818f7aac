package io.github.bartj.linop;

import io.github.bartj.array.Axis;
import io.github.bartj.array.Shape;
import io.github.bartj.fft.NufftPolicy;
import io.github.bartj.internal.kernel.Gridding;
import io.github.bartj.internal.kernel.KaiserBessel;
import io.github.bartj.internal.memory.Fit;

/**
 * Predicts which form of a non-uniform normal map is faster. It counts work instead of timing it,
 * so that the same problem always takes the same form. The costs are measured nanoseconds per
 * channel, on two cores with AVX-512.
 */
final class NormalCosts {
  private static final double PER_PADDED_POINT_AND_AXIS = 0.47;
  private static final double PER_GRID_POINT_AND_AXIS = 1.05;
  private static final double PER_SAMPLE = 2.8;
  private static final double PER_KERNEL_CELL = 0.06;
  private static final double PER_POINT_AND_COEFFICIENT = 0.04;
  private static final double PER_SAMPLE_WITH_BASIS = 3;

  private NormalCosts() {}

  static boolean favourToeplitz(
      Trajectory trajectory, Shape images, Shape paddedGrid, Shape basis, NufftPolicy policy) {
    if (Fit.thrift() == Fit.Thrift.NO_TOEPLITZ) {
      return false;
    }
    Shape further = images.without(Axis.spatial());
    long coils = further.without(trajectory.samples().axes()).elements();
    if (!trajectory.device().isHost() || !NufftEngines.prefersBatched(coils)) {
      return true;
    }
    Shape space = images.only(Axis.spatial());
    int axes = space.axes().length;
    int gridded = 0;
    for (Axis axis : space.axes()) {
      gridded += paddedGrid.size(axis) > space.size(axis) ? 1 : 0;
    }
    double samples = (double) trajectory.samples().without(further.axes()).elements();
    int width = KaiserBessel.meeting(policy.tolerance(), policy.oversampling(), gridded).width();
    double grid = space.elements() * Math.pow(policy.oversampling(), gridded);

    double idleLanes =
        (double) Math.ceilDiv(coils, Gridding.CHANNELS_PER_PASS)
            * Gridding.CHANNELS_PER_PASS
            / coils;
    double pair =
        grid * axes * PER_GRID_POINT_AND_AXIS
            + samples * (PER_SAMPLE + PER_KERNEL_CELL * Math.pow(width, gridded));
    double echoes = (double) basis.only(Axis.ECHO).without(trajectory.samples().axes()).elements();
    double expanding = basis.elements() > 1 ? samples * echoes * PER_SAMPLE_WITH_BASIS : 0;
    double mixing = (double) (basis.size(Axis.COEFFICIENT) - 1) * PER_POINT_AND_COEFFICIENT;
    return paddedGrid.elements() * (axes * PER_PADDED_POINT_AND_AXIS + mixing)
        < pair * idleLanes + expanding;
  }
}
