package io.github.bartj.prior;

import io.github.bartj.array.Axis;
import io.github.bartj.array.ComplexArray;
import io.github.bartj.array.Device;
import io.github.bartj.array.Shape;
import io.github.bartj.internal.backend.LibraryLowRank;
import io.github.bartj.internal.kernel.BlockGrid;
import io.github.bartj.internal.kernel.LowRank;
import io.github.bartj.internal.memory.Rehearsable;
import io.github.bartj.internal.memory.View;
import io.github.bartj.internal.provider.Kernels;
import org.jspecify.annotations.Nullable;

/**
 * The locally low-rank term λ w Σ ‖X‖*, the sum of the singular values of each block X. A block has
 * a row for each of its M voxels, and a column for each of the N frames, echoes and positions along
 * any other axes; each set of maps has blocks of its own. As in BART, w = √M + √N + √ln(B min(M,
 * N)) for B blocks, the largest singular value to expect of unit noise. Blocks wrap around at the
 * edges. Immutable.
 */
public final class LowRankPrior implements Prior, Rehearsable {
  private final double lambda;
  private final int axes;
  private final int blockSize;
  private final boolean cycleSpinning;
  private final boolean screened;

  LowRankPrior(double lambda, int axes, int blockSize, boolean cycleSpinning, boolean screened) {
    this.lambda = lambda;
    this.axes = axes;
    this.blockSize = blockSize;
    this.cycleSpinning = cycleSpinning;
    this.screened = screened;
  }

  /** Returns this term with blocks along other axes than those of space. */
  public LowRankPrior along(Axis... newAxes) {
    return new LowRankPrior(lambda, Axis.mask(newAxes), blockSize, cycleSpinning, screened);
  }

  /** Returns this term with another edge length than 8. The image's size gives global low rank. */
  public LowRankPrior blockSize(int size) {
    if (size < 1) {
      throw new IllegalArgumentException("the block size must be at least 1, but is " + size);
    }
    return new LowRankPrior(lambda, axes, size, cycleSpinning, screened);
  }

  /**
   * Returns this term with or without a shift of the blocks before each shrinkage, which hides
   * their edges. The shifts are pseudo-random, and the same in every reconstruction.
   */
  public LowRankPrior cycleSpinning(boolean on) {
    return new LowRankPrior(lambda, axes, blockSize, on, screened);
  }

  /**
   * Returns this term with BART's shortcut, for reproducing its images. BART clears a block if XᵀX,
   * rather than XᴴX, bounds its singular values below the threshold. That also clears some faint
   * blocks whose phase varies, so it is not quite the proximal map.
   */
  public LowRankPrior screenedAsInBart() {
    return new LowRankPrior(lambda, axes, blockSize, cycleSpinning, true);
  }

  @Override
  public Proximal plan(ComplexArray example) {
    long[] block = example.shape().sizes();
    for (Axis axis : Axis.fromMask(axes)) {
      block[axis.index()] = Math.min(blockSize, example.size(axis));
    }
    block[Axis.MAPS.index()] = 1;
    int rowAxes = axes | Axis.mask(Axis.MAPS);
    return new Shrinkage(example, new BlockGrid(example.shape().sizes(), block, rowAxes));
  }

  private final class Shrinkage extends InPlaceProximal {
    private final BlockGrid grid;
    private final double weight;
    private final BlockShifts shifts = new BlockShifts();
    private final LowRank.Plan kernel;

    /** What the blocks read, where they cannot read the array that they write. */
    private final @Nullable ComplexArray source;

    Shrinkage(ComplexArray example, BlockGrid grid) {
      super(example.shape(), Device.cpu());
      this.grid = grid;
      double values = (double) grid.blocks() * Math.min(grid.rows(), grid.columns());
      weight =
          lambda
              * (Math.sqrt(grid.rows()) + Math.sqrt(grid.columns()) + Math.sqrt(Math.log(values)));
      try (ComplexArray onHost = Device.cpu().allocate(Shape.of())) {
        kernel =
            workspace.own(
                Kernels.vector(LowRank.class, View.of(onHost))
                    .flatMap(kernels -> kernels.plan(grid))
                    .orElseGet(() -> new LibraryLowRank(grid)));
        source = grid.overlaps() ? workspace.own(onHost.like(example.shape())) : null;
      }
    }

    @Override
    boolean needsHost() {
      return true;
    }

    @Override
    double normWeight() {
      return lambda;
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
}
