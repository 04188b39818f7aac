package io.github.bartj.mri;

import static io.github.bartj.internal.memory.View.ELEMENT;

import io.github.bartj.array.Axis;
import io.github.bartj.array.ComplexArray;
import io.github.bartj.internal.memory.Raw;
import io.github.bartj.internal.memory.View;
import java.util.ArrayList;
import java.util.List;

/** Copies the samples around chosen positions of contiguous k-space into the rows of a matrix. */
final class Neighbours {
  private final long address;
  private final int[] sizes;
  private final int coils;

  /** Evenly spaced positions along axis 0. */
  record Run(int x, int y, int z, int count, int step) {}

  /** Runs that are copied together, with a row for each of their positions. */
  record Block(List<Run> runs, int rows) {}

  Neighbours(ComplexArray kspace) {
    address = View.of(kspace).address();
    sizes = new int[3];
    for (Axis axis : Axis.spatial()) {
      sizes[axis.index()] = (int) kspace.size(axis);
    }
    coils = (int) kspace.size(Axis.COIL);
  }

  /** Groups runs, none of which has more than so many rows. */
  static List<Block> blocks(List<Run> runs, int most) {
    List<Block> blocks = new ArrayList<>();
    int first = 0;
    int rows = 0;
    for (int i = 0; i < runs.size(); i++) {
      rows += runs.get(i).count();
      if (i + 1 == runs.size() || rows + runs.get(i + 1).count() > most) {
        blocks.add(new Block(runs.subList(first, i + 1), rows));
        first = i + 1;
        rows = 0;
      }
    }
    return blocks;
  }

  /** Fills a column for each offset and coil. Beyond the edges of k-space it finds 0. */
  void gather(Block block, List<int[]> offsets, long matrix) {
    long target = matrix;
    for (int[] offset : offsets) {
      for (int coil = 0; coil < coils; coil++) {
        for (Run run : block.runs()) {
          copy(run, offset, coil, target);
          target += (long) run.count() * ELEMENT;
        }
      }
    }
  }

  /** Writes a matrix with a column for each coil to the positions themselves. */
  void scatter(Block block, long matrix) {
    long source = matrix;
    for (int coil = 0; coil < coils; coil++) {
      for (Run run : block.runs()) {
        long target = at(run.x(), run.y(), run.z(), coil);
        Raw.copyElements(target, (long) run.step() * ELEMENT, source, ELEMENT, run.count());
        source += (long) run.count() * ELEMENT;
      }
    }
  }

  private void copy(Run run, int[] offset, int coil, long target) {
    int x = run.x() + offset[0];
    int y = run.y() + offset[1];
    int z = run.z() + offset[2];
    boolean inside = y >= 0 && y < sizes[1] && z >= 0 && z < sizes[2];
    int from = Math.max(0, Math.ceilDiv(-x, run.step()));
    int to = inside ? Math.min(run.count(), Math.ceilDiv(sizes[0] - x, run.step())) : 0;
    if (to - from < run.count()) {
      Raw.clear(target, (long) run.count() * ELEMENT);
    }
    if (from < to) {
      long source = at(x + from * run.step(), y, z, coil);
      long first = target + (long) from * ELEMENT;
      if (run.step() == 1) {
        Raw.copy(first, source, (long) (to - from) * ELEMENT);
      } else {
        Raw.copyElements(first, ELEMENT, source, (long) run.step() * ELEMENT, to - from);
      }
    }
  }

  private long at(int x, int y, int z, int coil) {
    return address + ((((long) coil * sizes[2] + z) * sizes[1] + y) * sizes[0] + x) * ELEMENT;
  }
}
