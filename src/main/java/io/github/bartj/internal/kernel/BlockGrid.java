package io.github.bartj.internal.kernel;

import io.github.bartj.internal.memory.View;

/**
 * Cuts a contiguous array into blocks that are read as matrices. As in BART, an axis that blocks do
 * not divide is continued from its start, and the whole is then shifted circularly. The elements of
 * the continuation are read, but not written.
 */
public final class BlockGrid {
  private static final long MOST_ELEMENTS = 1L << 30;

  private final long[] sizes;
  private final long[] block;
  private final long[] strides;
  private final long[] shifts = new long[View.AXES];
  private final int rowAxes;
  private final int rows;
  private final int blocks;
  private final long[] columnOffsets;

  /** Along an axis outside the bit mask of the rows' axes, a block has the array's size. */
  public BlockGrid(long[] sizes, long[] block, int rowAxes) {
    this.sizes = sizes.clone();
    this.block = block.clone();
    this.rowAxes = rowAxes;
    strides = View.packedStrides(sizes);
    long rowCount = 1;
    long elements = 1;
    long blockCount = 1;
    for (int axis = 0; axis < View.AXES; axis++) {
      rowCount *= (rowAxes >> axis & 1) == 1 ? block[axis] : 1;
      elements *= block[axis];
      blockCount *= Math.ceilDiv(sizes[axis], block[axis]);
    }
    if (elements > MOST_ELEMENTS || blockCount > MOST_ELEMENTS) {
      throw new IllegalArgumentException(
          blockCount + " blocks of " + elements + " elements: the limit for each is 2^30");
    }
    rows = (int) rowCount;
    blocks = (int) blockCount;
    columnOffsets = new long[(int) (elements / rowCount)];
    tabulate(~rowAxes, 0, columnOffsets, 0, 1);
  }

  public int rows() {
    return rows;
  }

  public int columns() {
    return columnOffsets.length;
  }

  public int blocks() {
    return blocks;
  }

  public long elements() {
    return (long) blocks * rows * columns();
  }

  /** Whether some element is read by two blocks, so that input and output must lie apart. */
  public boolean overlaps() {
    return elements() * View.ELEMENT > strides[View.AXES - 1] * sizes[View.AXES - 1];
  }

  public int largestShift(int axis) {
    return (int) Math.min(block[axis] - 1, padded(axis) - block[axis]);
  }

  public void shift(int axis, int distance) {
    shifts[axis] = distance;
  }

  /** An element lies at the sum of its column's offset and its row's, in bytes. */
  public long columnOffset(int column) {
    return columnOffsets[column];
  }

  /** Lists a block's row offsets. That of a row that is not to be written is complemented. */
  public void rowOffsets(int number, long[] table, int first, int step) {
    tabulate(rowAxes, number, table, first, step);
  }

  /** The offset to read from, for an entry of {@link #rowOffsets}. */
  public static long readable(long entry) {
    return entry ^ (entry >> 63);
  }

  private void tabulate(int axes, int number, long[] table, int first, int step) {
    table[first] = 0;
    int filled = 1;
    long rest = number;
    for (int axis = 0; axis < View.AXES; axis++) {
      if ((axes >> axis & 1) == 0 || sizes[axis] == 1) {
        continue;
      }
      long padded = padded(axis);
      long origin = rest % (padded / block[axis]) * block[axis] - shifts[axis];
      rest /= padded / block[axis];
      // Backwards, because the first entries are the pattern for all.
      for (int i = (int) block[axis] - 1; i >= 0; i--) {
        long position = origin + i < 0 ? origin + i + padded : origin + i;
        boolean continued = position >= sizes[axis];
        long offset = (continued ? position - sizes[axis] : position) * strides[axis];
        for (int j = 0; j < filled; j++) {
          long entry = table[first + j * step];
          long sum = readable(entry) + offset;
          table[first + (i * filled + j) * step] = continued || entry < 0 ? ~sum : sum;
        }
      }
      filled *= (int) block[axis];
    }
  }

  private long padded(int axis) {
    return Math.ceilDiv(sizes[axis], block[axis]) * block[axis];
  }
}
