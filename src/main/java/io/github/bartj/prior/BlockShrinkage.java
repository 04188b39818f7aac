package io.github.bartj.prior;

import io.github.bartj.array.ComplexArray;
import io.github.bartj.array.Device;
import io.github.bartj.array.Shape;
import io.github.bartj.internal.backend.LibraryLowRank;
import io.github.bartj.internal.kernel.BlockGrid;
import io.github.bartj.internal.kernel.LowRank;
import io.github.bartj.internal.memory.View;
import io.github.bartj.internal.provider.Kernels;
import org.jspecify.annotations.Nullable;

/** Lowers the singular values of each block. */
final class BlockShrinkage extends InPlaceProximal {
  private final BlockGrid grid;
  private final double weight;
  private final boolean cycleSpinning;
  private final boolean screened;
  private final BlockShifts shifts = new BlockShifts();
  private final LowRank.Plan kernel;

  /** What the blocks read, where they cannot read the array that they write. */
  private final @Nullable ComplexArray source;

  BlockShrinkage(
      Shape shape, BlockGrid grid, double weight, boolean cycleSpinning, boolean screened) {
    super(shape, Device.cpu());
    this.grid = grid;
    this.weight = weight;
    this.cycleSpinning = cycleSpinning;
    this.screened = screened;
    try (ComplexArray onHost = Device.cpu().allocate(Shape.of())) {
      kernel =
          workspace.own(
              Kernels.vector(LowRank.class, View.of(onHost))
                  .flatMap(kernels -> kernels.plan(grid))
                  .orElseGet(() -> new LibraryLowRank(grid)));
      source = grid.overlaps() ? workspace.own(onHost.like(shape)) : null;
    }
  }

  @Override
  boolean needsHost() {
    return true;
  }

  @Override
  double normWeight() {
    return weight;
  }

  @Override
  void update(ComplexArray x, double step) {
    for (int axis = 0; axis < View.AXES && cycleSpinning; axis++) {
      grid.shift(axis, shifts.next(grid.largestShift(axis)));
    }
    float threshold = (float) (weight * step);
    if (threshold == 0) {
      return;
    }
    ComplexArray in = source == null ? x : source.copyFrom(x);
    kernel.apply(View.of(x).address(), View.of(in).address(), threshold, screened);
  }
}
