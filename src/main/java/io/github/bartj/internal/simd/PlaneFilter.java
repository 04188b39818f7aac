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
    return 2 * blockBytes + spareBytes;
  }

  /** Bytes of a strip between the stages. */
  long planeBytes() {
    return lines > 1 ? paddedLength * rowBytes : 0;
  }

  /** Bytes of one strip's weights. */
  long weightBytes() {
    return weightOffset(paddedLength, 0);
  }

  long weightOffset(int frequencyAlong, int frequencyAcross) {
    return ((long) frequencyAlong * paddedLines + frequencyAcross)
        * (perLane ? BYTES : Float.BYTES);
  }

  /** All of a strip on one thread, whose room is followed by the plane. */
  void run(Lines ends, long weights, long room) {
    long plane = room + roomBytes();
    if (lines == 1) {
      ends.read(0, room);
      LaneMoves.pad(room, length, paddedLength);
      filter(along, room, weights, room + blockBytes, room + 2 * blockBytes);
      ends.write(0, room + blockBytes, along.positions());
      return;
    }
    for (int line = 0; line < lines; line++) {
      enter(ends, line, plane, room);
    }
    for (int frequency = 0; frequency < paddedLength; frequency++) {
      filterAcross(frequency, weights, plane, room);
    }
    for (int line = 0; line < lines; line++) {
      leave(ends, line, plane, room);
    }
  }

  /** The first of three stages, within each of which threads may share the plane. */
  void enter(Lines ends, int line, long plane, long room) {
    ends.read(line, room);
    LaneMoves.pad(room, length, paddedLength);
    along.transform(room, room + 2 * blockBytes);
    LaneMoves.scatter(plane + (long) line * PAIR, rowBytes, room, along.positions(), paddedLength);
  }

  void filterAcross(int frequency, long weights, long plane, long room) {
    long row = plane + frequency * rowBytes;
    long work = row;
    if (paddedLines > lines) {
      work = room;
      LaneMoves.gather(work, row, PAIR, lines);
      LaneMoves.pad(work, lines, paddedLines);
    }
    filter(
        across,
        work,
        weights + weightOffset(frequency, 0),
        room + blockBytes,
        room + 2 * blockBytes);
    LaneMoves.scatter(row, PAIR, room + blockBytes, across.positions(), lines);
  }

  void leave(Lines ends, int line, long plane, long room) {
    LaneMoves.gather(room, plane + (long) line * PAIR, rowBytes, paddedLength);
    along.transform(room, room + 2 * blockBytes);
    ends.write(line, room, along.positions());
  }

  private void filter(LaneFft fft, long block, long weights, long result, long spare) {
    fft.transform(block, spare);
    LaneProducts.weigh(result, block, fft.positions(), weights, perLane);
    fft.transform(result, spare);
  }
}
