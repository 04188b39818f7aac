package io.github.bartj.prior;

import io.github.bartj.array.Axis;
import io.github.bartj.array.ComplexArray;
import io.github.bartj.internal.kernel.BlockGrid;
import io.github.bartj.internal.memory.Rehearsable;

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
    BlockGrid grid = new BlockGrid(example.shape().sizes(), block, rowAxes);
    double values = (double) grid.blocks() * Math.min(grid.rows(), grid.columns());
    double noise = Math.sqrt(grid.rows()) + Math.sqrt(grid.columns()) + Math.sqrt(Math.log(values));
    return new BlockShrinkage(example.shape(), grid, lambda * noise, cycleSpinning, screened);
  }
}
