package io.github.bartj.internal.backend;

import static io.github.bartj.internal.memory.View.ELEMENT;

import io.github.bartj.internal.backend.LinearAlgebra.Form;
import io.github.bartj.internal.kernel.BlockGrid;
import io.github.bartj.internal.kernel.LowRank;
import io.github.bartj.internal.memory.Raw;
import io.github.bartj.internal.memory.Workspace;
import io.github.bartj.internal.parallel.Pool;
import java.util.Arrays;

/** Thresholds one block at a time, by LAPACK's singular value decomposition. */
public final class LibraryLowRank implements LowRank.Plan, Pool.Task {
  private final BlockGrid grid;
  private final int rows;
  private final int columns;
  private final int rank;
  private final Workspace workspace = new Workspace();
  private final Worker[] workers;
  private long out;
  private long in;
  private float threshold;
  private boolean screened;

  public LibraryLowRank(BlockGrid grid) {
    this.grid = grid;
    rows = grid.rows();
    columns = grid.columns();
    rank = Math.min(rows, columns);
    workers = new Worker[Math.min(grid.blocks(), Pool.workersFor(grid.elements() * rank))];
    Arrays.setAll(workers, _ -> new Worker());
  }

  @Override
  public void apply(long out, long in, float threshold, boolean screened) {
    this.out = out;
    this.in = in;
    this.threshold = threshold;
    this.screened = screened;
    Pool.run(grid.blocks(), workers.length, this);
  }

  @Override
  public void run(int block, int worker) {
    workers[worker].shrink(block);
  }

  @Override
  public void close() {
    workspace.close();
  }

  private final class Worker {
    private final long[] offsets = new long[rows];
    private final long matrix = workspace.allocate((long) rows * columns * ELEMENT);
    private final long left = workspace.allocate((long) rows * rank * ELEMENT);
    private final long right = workspace.allocate((long) rank * columns * ELEMENT);
    private final long values = workspace.allocate((long) rank * Float.BYTES);

    void shrink(int block) {
      grid.rowOffsets(block, offsets, 0, 1);
      long at = matrix;
      for (int column = 0; column < columns; column++) {
        for (int row = 0; row < rows; row++, at += ELEMENT) {
          long offset = grid.columnOffset(column) + BlockGrid.readable(offsets[row]);
          Raw.setLong(at, Raw.getLong(in + offset));
        }
      }
      threshold();
      at = matrix;
      for (int column = 0; column < columns; column++) {
        for (int row = 0; row < rows; row++, at += ELEMENT) {
          if (offsets[row] >= 0) {
            Raw.setLong(out + grid.columnOffset(column) + offsets[row], Raw.getLong(at));
          }
        }
      }
    }

    private double transposedBound(LinearAlgebra library) {
      boolean tall = rows >= columns;
      Form first = tall ? Form.TRANSPOSED : Form.PLAIN;
      Form second = tall ? Form.PLAIN : Form.TRANSPOSED;
      int length = Math.max(rows, columns);
      library.gemm(first, second, rank, rank, length, 1, matrix, rows, matrix, rows, 0, left, rank);
      double bound = 0;
      long at = left;
      for (int i = 0; i < rank; i++) {
        double sum = 0;
        for (int j = 0; j < rank; j++, at += ELEMENT) {
          sum += Math.hypot(Raw.getFloat(at), Raw.getFloat(at + Float.BYTES));
        }
        bound = Math.max(bound, sum);
      }
      return bound;
    }

    private void threshold() {
      LinearAlgebra library = workers.length > 1 ? LinearAlgebra.ALONE : LinearAlgebra.THREADED;
      if (screened && transposedBound(library) < threshold * threshold) {
        Raw.clear(matrix, (long) rows * columns * ELEMENT);
        return;
      }
      library.svd(rows, columns, matrix, values, left, right);
      for (int i = 0; i < rank; i++) {
        float value = Math.max(0, Raw.getFloat(values + (long) i * Float.BYTES) - threshold);
        long vector = left + (long) i * rows * ELEMENT;
        for (long at = vector; at < vector + (long) rows * ELEMENT; at += Float.BYTES) {
          Raw.setFloat(at, value * Raw.getFloat(at));
        }
      }
      library.gemm(
          Form.PLAIN, Form.PLAIN, rows, columns, rank, 1, left, rows, right, rank, 0, matrix, rows);
    }
  }
}
