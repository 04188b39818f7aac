package io.github.bartj.internal.simd;

import static io.github.bartj.internal.simd.Lanes.BYTES;
import static io.github.bartj.internal.simd.Lanes.PAIR;

import io.github.bartj.internal.memory.Workspace;

/**
 * Transforms, weighs and transforms back one strip, along its lines and, if there are several,
 * across them. The lines come from and go to the caller one by one, so they stay in the cache.
 */
final class PlaneFilter {
  /** The caller's end of one run. */
  interface Lines {
    /** Writes a line's elements to the start of a block. */
    void read(int line, long block);

    /** Takes a finished line: mirrored, with its elements at the given positions. */
    void write(int line, long block, int[] positions);
  }

  private final int length;
  private final int lines;
  private final int paddedLength;
  private final int paddedLines;
  private final LaneFft along;
  private final LaneFft across;
  private final boolean perLane;
  private final long blockBytes;
  private final long rowBytes;
  private final long spareBytes;

  /** With {@code perLane}, each lane has its own weights. */
  PlaneFilter(
      int length, int paddedLength, int lines, int paddedLines, boolean perLane, Workspace owner) {
    this.length = length;
    this.paddedLength = paddedLength;
    this.lines = lines;
    this.paddedLines = paddedLines;
    this.perLane = perLane;
    along = LaneFft.of(paddedLength, owner);
    across = lines > 1 ? LaneFft.of(paddedLines, owner) : along;
    blockBytes = (long) Math.max(paddedLength, paddedLines) * PAIR;
    rowBytes = (long) (lines | 1) * PAIR; // An odd pitch spreads a column over the cache's sets.
    spareBytes = Math.max(along.spareBytes(), across.spareBytes());
  }

  /** Bytes of room that each thread needs. */
  long roomBytes() {
    return 2 * blockBytes + spareBytes + (lines > 1 ? paddedLength * rowBytes : 0);
  }

  /** Bytes of one strip's weights. */
  long weightBytes() {
    return weightOffset(paddedLength, 0);
  }

  long weightOffset(int frequencyAlong, int frequencyAcross) {
    return ((long) frequencyAlong * paddedLines + frequencyAcross)
        * (perLane ? BYTES : Float.BYTES);
  }

  void run(Lines ends, long weights, long room) {
    long block = room;
    long second = block + blockBytes;
    long spare = second + blockBytes;
    long plane = spare + spareBytes;
    if (lines == 1) {
      ends.read(0, block);
      LaneMoves.pad(block, length, paddedLength);
      filter(along, block, weights, second, spare);
      ends.write(0, second, along.positions());
      return;
    }
    for (int line = 0; line < lines; line++) {
      ends.read(line, block);
      LaneMoves.pad(block, length, paddedLength);
      along.transform(block, spare);
      LaneMoves.scatter(
          plane + (long) line * PAIR, rowBytes, block, along.positions(), paddedLength);
    }
    for (int frequency = 0; frequency < paddedLength; frequency++) {
      long row = plane + frequency * rowBytes;
      long work = row;
      if (paddedLines > lines) {
        work = block;
        LaneMoves.gather(work, row, PAIR, lines);
        LaneMoves.pad(work, lines, paddedLines);
      }
      filter(across, work, weights + weightOffset(frequency, 0), second, spare);
      LaneMoves.scatter(row, PAIR, second, across.positions(), lines);
    }
    for (int line = 0; line < lines; line++) {
      LaneMoves.gather(block, plane + (long) line * PAIR, rowBytes, paddedLength);
      along.transform(block, spare);
      ends.write(line, block, along.positions());
    }
  }

  private void filter(LaneFft fft, long block, long weights, long result, long spare) {
    fft.transform(block, spare);
    LaneProducts.weigh(result, block, fft.positions(), weights, perLane);
    fft.transform(result, spare);
  }
}
