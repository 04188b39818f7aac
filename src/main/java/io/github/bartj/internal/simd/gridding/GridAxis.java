package io.github.bartj.internal.simd.gridding;

import static io.github.bartj.internal.simd.Lanes.PAIR;

import io.github.bartj.internal.kernel.GridSizes;
import io.github.bartj.internal.kernel.KaiserBessel;
import io.github.bartj.internal.memory.Workspace;
import io.github.bartj.internal.simd.LaneMoves;
import io.github.bartj.internal.simd.fft.LaneFft;
import org.jspecify.annotations.Nullable;

/**
 * One axis of the oversampled grid. A <em>cell</em> is one vector of interleaved channels, so two
 * lines of cells make a lane block. Before and after the transform an image's points lie at the
 * start of the line. A gap of 0 between the two lines stands for a single one.
 */
final class GridAxis {
  /** Which of a sample's coordinates belongs to this axis. */
  final int coordinate;

  final int points;
  final int cells;
  final int width;

  /** Absent where samples lie on the grid, which then is neither oversampled nor smoothed. */
  final @Nullable KaiserBessel kernel;

  /** For each point, the factor that undoes the kernel and makes the transform unitary. */
  final float[] corrections;

  final LaneFft fft;

  private final int[] pointPositions;
  private final double cellsPerCycle;

  GridAxis(
      int coordinate,
      int points,
      @Nullable KaiserBessel kernel,
      double oversampling,
      Workspace owner) {
    this.coordinate = coordinate;
    this.points = points;
    this.kernel = kernel;
    width = kernel == null ? 1 : kernel.width();
    cells =
        kernel == null
            ? points
            : GridSizes.smooth(Math.max((long) Math.ceil(oversampling * points), 2L * width));
    cellsPerCycle = (double) cells / points;
    fft = LaneFft.of(cells, owner);
    corrections = new float[points];
    pointPositions = new int[points];
    for (int j = 0; j < points; j++) {
      int offset = j - points / 2;
      double rollOff = kernel == null ? 1 : kernel.transform((double) offset / cells);
      corrections[j] = (float) (1 / (rollOff * Math.sqrt(points)));
      // The forward transform at minus a frequency is the inverse at that frequency.
      pointPositions[j] = fft.positions()[Math.floorMod(-offset, cells)];
    }
  }

  /** Where a sample's kernel begins, in cells and not yet wrapped. */
  double edge(float cycles) {
    return cycles * cellsPerCycle - 0.5 * width;
  }

  /** The first cell under a kernel that begins at this edge. */
  int firstCell(double edge) {
    long cell = (long) Math.ceil(edge);
    long wrapped = cell + (cell >> 63 & cells);
    return wrapped >= 0 && wrapped < cells ? (int) wrapped : Math.floorMod(cell, cells);
  }

  long roomBytes() {
    return (long) cells * PAIR + fft.spareBytes();
  }

  /** Takes two lines, {@code gap} bytes apart, from cells to points. */
  void toPoints(long line, long gap, long stride, long room) {
    LaneMoves.split(room, line, gap, stride, cells);
    fft.transform(room, room + (long) cells * PAIR);
    LaneMoves.merge(line, gap, stride, room, pointPositions, points);
  }

  /** The adjoint of {@link #toPoints}. */
  void toCells(long line, long gap, long stride, long room) {
    int centre = points / 2;
    LaneMoves.split(room, line + centre * stride, gap, stride, points - centre);
    LaneMoves.pad(room, points - centre, cells - centre);
    LaneMoves.split(room + (long) (cells - centre) * PAIR, line, gap, stride, centre);
    fft.transform(room, room + (long) cells * PAIR);
    LaneMoves.merge(line, gap, stride, room, fft.positions(), cells);
  }
}
