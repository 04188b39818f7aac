package io.github.bartj.internal.simd.matrices;

import static io.github.bartj.internal.memory.View.ELEMENT;
import static io.github.bartj.internal.simd.Lanes.ADDRESS;
import static io.github.bartj.internal.simd.Lanes.BYTES;
import static io.github.bartj.internal.simd.Lanes.LANES;
import static io.github.bartj.internal.simd.Lanes.PAIR;

import io.github.bartj.internal.kernel.BlockGrid;
import io.github.bartj.internal.kernel.LowRank;
import io.github.bartj.internal.memory.Raw;
import io.github.bartj.internal.memory.Workspace;
import io.github.bartj.internal.parallel.Pool;
import io.github.bartj.internal.simd.LaneMoves;
import java.util.Arrays;
import java.util.Optional;

/** Thresholds as many blocks at once as a vector has lanes. */
public final class VectorLowRank implements LowRank {
  private static final int LARGEST_RANK = 128;
  private static final int LARGEST_BLOCK = 1 << 16;

  @Override
  public Optional<Plan> plan(BlockGrid grid) {
    boolean suits =
        Math.min(grid.rows(), grid.columns()) <= LARGEST_RANK
            && grid.rows() * grid.columns() <= LARGEST_BLOCK
            && grid.blocks() >= LANES / 2;
    return suits ? Optional.of(new Groups(grid)) : Optional.empty();
  }

  private static final class Groups implements Plan, Pool.Task {
    private final BlockGrid grid;
    private final int groups;
    private final int longSide;
    private final int shortSide;
    private final int[] inOrder;
    private final Workspace workspace = new Workspace();
    private final LaneSvd[] matrices;
    private final long[][] offsets;
    private final long rowStride;
    private final long columnStride;
    private long out;
    private long in;
    private float threshold;
    private boolean screened;

    Groups(BlockGrid grid) {
      this.grid = grid;
      groups = Math.ceilDiv(grid.blocks(), LANES);
      longSide = Math.max(grid.rows(), grid.columns());
      shortSide = Math.min(grid.rows(), grid.columns());
      inOrder = LaneMoves.inOrder(longSide);
      matrices = new LaneSvd[Math.min(groups, Pool.workersFor(grid.elements() * shortSide))];
      Arrays.setAll(matrices, _ -> new LaneSvd(longSide, shortSide, workspace));
      offsets = new long[matrices.length][grid.rows() * LANES];
      // Thresholding commutes with transposing, which makes every matrix tall.
      boolean tall = grid.rows() == longSide;
      rowStride = tall ? PAIR : matrices[0].stride;
      columnStride = tall ? matrices[0].stride : PAIR;
    }

    @Override
    public void apply(long out, long in, float threshold, boolean screened) {
      this.out = out;
      this.in = in;
      this.threshold = threshold;
      this.screened = screened;
      Pool.run(groups, matrices.length, this);
    }

    @Override
    public void run(int group, int worker) {
      LaneSvd matrix = matrices[worker];
      long[] table = offsets[worker];
      for (int lane = 0; lane < LANES; lane++) {
        // Spare lanes repeat the last block, and write the same result.
        grid.rowOffsets(Math.min(group * LANES + lane, grid.blocks() - 1), table, lane, LANES);
      }
      for (int column = 0; column < grid.columns(); column++) {
        gather(matrix.input + column * columnStride, in + grid.columnOffset(column), table);
      }
      for (int i = 0; i < shortSide; i++) {
        long line = matrix.input + i * matrix.stride;
        LaneMoves.split(line, line, BYTES, PAIR, longSide);
      }
      matrix.shrink(threshold, screened);
      for (int i = 0; i < shortSide; i++) {
        long line = matrix.output + i * matrix.stride;
        LaneMoves.merge(line, BYTES, PAIR, line, inOrder, longSide);
      }
      for (int column = 0; column < grid.columns(); column++) {
        scatter(out + grid.columnOffset(column), matrix.output + column * columnStride, table);
      }
    }

    @Override
    public void close() {
      workspace.close();
    }

    private void gather(long column, long source, long[] table) {
      for (int row = 0; row < table.length / LANES; row++) {
        long element = (column + row * rowStride) & ADDRESS;
        for (int lane = 0; lane < LANES; lane++) {
          long from = (source + BlockGrid.readable(table[row * LANES + lane])) & ADDRESS;
          Raw.setLong(element + (long) lane * ELEMENT, Raw.getLong(from));
        }
      }
    }

    private void scatter(long target, long column, long[] table) {
      for (int row = 0; row < table.length / LANES; row++) {
        long element = (column + row * rowStride) & ADDRESS;
        for (int lane = 0; lane < LANES; lane++) {
          long offset = table[row * LANES + lane];
          if (offset >= 0) {
            Raw.setLong((target + offset) & ADDRESS, Raw.getLong(element + (long) lane * ELEMENT));
          }
        }
      }
    }
  }
}
