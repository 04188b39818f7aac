package io.github.bartj.internal.simd.coils;

import static io.github.bartj.internal.simd.Lanes.BYTES;
import static io.github.bartj.internal.simd.Lanes.PAIR;

import io.github.bartj.internal.memory.Workspace;
import io.github.bartj.internal.simd.LaneMoves;
import io.github.bartj.internal.simd.fft.LaneFft;

/**
 * Transforms, weighs and transforms back one strip, along its lines and, if there are several,
 * across them. The lines come from and go to the caller one by one, so they stay in the cache.
 */
final class PlaneFilter {
  /** The caller's end of one run. Lines are numbered with their channel fastest. */
  interface Lines {
    /** Writes a line's elements to the start of a block. */
    void read(int line, long block);

    /** Takes a finished line: mirrored, with its elements at the given positions. */
    void write(int line, long block, int[] positions);
  }

  /**
   * What multiplies each frequency.
   *
   * @param perLane whether each lane has its own weights, as it must for more than a real number
   * @param channels the side of a matrix that mixes as many strips, stored row by row
   * @param complex whether each weight's real part is followed by an imaginary one
   */
  record Weights(boolean perLane, int channels, boolean complex) {
    long bytes() {
      return (long) (perLane ? BYTES : Float.BYTES) * channels * channels * (complex ? 2 : 1);
    }
  }

  private final int length;
  private final int lines;
  private final int paddedLength;
  private final int paddedLines;
  private final LaneFft along;
  private final LaneFft across;
  private final Weights kind;
  private final int channels;
  private final long blockBytes;
  private final long rowBytes;
  private final long spareBytes;

  /** With {@code perLane}, each lane has its own weights. */
  PlaneFilter(
      int length, int paddedLength, int lines, int paddedLines, boolean perLane, Workspace owner) {
    this(length, paddedLength, lines, paddedLines, new Weights(perLane, 1, false), owner);
  }

  PlaneFilter(
      int length, int paddedLength, int lines, int paddedLines, Weights kind, Workspace owner) {
    this.length = length;
    this.paddedLength = paddedLength;
    this.lines = lines;
    this.paddedLines = paddedLines;
    this.kind = kind;
    channels = kind.channels();
    along = LaneFft.of(paddedLength, owner);
    across = lines > 1 ? LaneFft.of(paddedLines, owner) : along;
    blockBytes = (long) Math.max(paddedLength, paddedLines) * PAIR;
    rowBytes = (long) (lines | 1) * PAIR; // An odd pitch spreads a column over the cache's sets.
    spareBytes = Math.max(along.spareBytes(), across.spareBytes());
  }

  /** Bytes of room that each thread needs. */
  long roomBytes() {
    return (channels + 1) * blockBytes + spareBytes;
  }

  /** Bytes of a strip between the stages. */
  long planeBytes() {
    return lines > 1 ? paddedLength * rowBytes * channels : 0;
  }

  /** Bytes of one strip's weights. */
  long weightBytes() {
    return weightOffset(paddedLength, 0);
  }

  long weightOffset(int frequencyAlong, int frequencyAcross) {
    return ((long) frequencyAlong * paddedLines + frequencyAcross) * kind.bytes();
  }

  /** All of a strip on one thread, whose room is followed by the plane. */
  void run(Lines ends, long weights, long room) {
    long plane = room + roomBytes();
    if (lines == 1) {
      for (int channel = 0; channel < channels; channel++) {
        ends.read(channel, room + channel * blockBytes);
        LaneMoves.pad(room + channel * blockBytes, length, paddedLength);
        along.transform(room + channel * blockBytes, spare(room));
      }
      for (int channel = 0; channel < channels; channel++) {
        ends.write(channel, filter(along, room, weights, channel, room), along.positions());
      }
      return;
    }
    for (int line = 0; line < lines * channels; line++) {
      enter(ends, line, plane, room);
    }
    for (int frequency = 0; frequency < paddedLength; frequency++) {
      filterAcross(frequency, weights, plane, room);
    }
    for (int line = 0; line < lines * channels; line++) {
      leave(ends, line, plane, room);
    }
  }

  /** The first of three stages, within each of which threads may share the plane. */
  void enter(Lines ends, int line, long plane, long room) {
    ends.read(line, room);
    LaneMoves.pad(room, length, paddedLength);
    along.transform(room, spare(room));
    LaneMoves.scatter(column(plane, line), rowBytes, room, along.positions(), paddedLength);
  }

  void filterAcross(int frequency, long weights, long plane, long room) {
    long work = paddedLines > lines || channels > 1 ? room : plane + frequency * rowBytes;
    for (int channel = 0; channel < channels; channel++) {
      long block = work + channel * blockBytes;
      if (work == room) {
        LaneMoves.gather(block, column(plane, channel) + frequency * rowBytes, PAIR, lines);
        LaneMoves.pad(block, lines, paddedLines);
      }
      across.transform(block, spare(room));
    }
    for (int channel = 0; channel < channels; channel++) {
      long result = filter(across, work, weights + weightOffset(frequency, 0), channel, room);
      long row = column(plane, channel) + frequency * rowBytes;
      LaneMoves.scatter(row, PAIR, result, across.positions(), lines);
    }
  }

  void leave(Lines ends, int line, long plane, long room) {
    LaneMoves.gather(room, column(plane, line), rowBytes, paddedLength);
    along.transform(room, spare(room));
    ends.write(line, room, along.positions());
  }

  private long column(long plane, int line) {
    return plane + line % channels * rowBytes * paddedLength + (long) (line / channels) * PAIR;
  }

  private long spare(long room) {
    return room + (channels + 1) * blockBytes;
  }

  /** Weighs the transformed blocks for one channel, and returns the block that it comes back in. */
  private long filter(LaneFft fft, long blocks, long weights, int channel, long room) {
    long result = room + channels * blockBytes;
    if (channels == 1 && !kind.complex()) {
      LaneProducts.weigh(result, blocks, fft.positions(), weights, kind.perLane());
    } else {
      long row = weights + channel * kind.bytes() / channels;
      LaneProducts.mix(result, blocks, blockBytes, fft.positions(), row, channels, kind.complex());
    }
    fft.transform(result, spare(room));
    return result;
  }
}
