package io.github.bartj.internal.simd.coils;

import static io.github.bartj.internal.simd.Lanes.LANES;
import static io.github.bartj.internal.simd.Lanes.PAIR;

import io.github.bartj.internal.memory.View;
import io.github.bartj.internal.memory.Workspace;
import io.github.bartj.internal.simd.LaneMoves;
import io.github.bartj.internal.simd.fft.LaneFft;
import java.util.Arrays;
import java.util.stream.IntStream;

/**
 * Turns a map's few low frequencies into lane blocks of an image, and back by the adjoint. Between
 * the two lies a <em>hybrid</em>, which has a short block of frequencies for each block of the
 * image. Threads may share it, each with its own room.
 */
final class BandTransform {
  /** Bytes from one block of a hybrid to the next. */
  final long pieceBytes;

  /** Bytes of one map's frequencies. */
  final long bandBytes;

  private final Strips image;
  private final Strips band;
  private final Line across;
  private final Line along;
  private final long blockBytes;

  BandTransform(Strips image, int[] sizes, int[] periods, Workspace owner) {
    this.image = image;
    long[] all = new long[View.AXES];
    Arrays.fill(all, 1);
    all[0] = sizes[0];
    all[1] = sizes[1];
    all[2] = image.lines;
    band = new Strips(all, 1, 0, 2);
    across = new Line(image.width, sizes[0], periods[0], owner);
    along = new Line(image.length, sizes[1], periods[1], owner);
    pieceBytes = (long) band.count * LANES * PAIR;
    bandBytes = band.elements() * View.ELEMENT;
    blockBytes = (Math.max(periods[0], periods[1]) + 1L) * PAIR;
  }

  long hybridBytes() {
    return pieceBytes * image.count * image.lines;
  }

  long roomBytes() {
    long spare = Math.max(across.fft.spareBytes(), along.fft.spareBytes());
    return 2 * blockBytes + Math.max(spare, LaneMoves.TRANSPOSE_SPARE);
  }

  void toHybrid(long hybrid, long frequencies, long room) {
    long work = room + blockBytes;
    long spare = work + blockBytes;
    for (int line = 0; line < image.lines; line++) {
      for (int part = 0; part < band.count; part++) {
        band.packSets(work, frequencies, part, line);
        across.expand(room, work, spare);
        LaneMoves.pad(room, across.period, across.period + 1);
        for (int strip = 0; strip < image.count; strip++) {
          long tile = tile(hybrid, line, strip, part);
          LaneMoves.transpose(
              tile, LaneMoves.IN_ORDER, 0, room, across.voxelsOut, strip * LANES, spare);
        }
      }
    }
  }

  void fromHybrid(long frequencies, long hybrid, long room) {
    long work = room + blockBytes;
    long spare = work + blockBytes;
    for (int line = 0; line < image.lines; line++) {
      for (int part = 0; part < band.count; part++) {
        for (int strip = 0; strip < image.count; strip++) {
          long tile = tile(hybrid, line, strip, part);
          LaneMoves.transpose(
              room, across.voxelsIn, strip * LANES, tile, LaneMoves.IN_ORDER, 0, spare);
        }
        across.contract(work, room, spare);
        band.unpackSets(frequencies, work, part, line);
      }
    }
  }

  /** Makes one block of the image from its piece of the hybrid. */
  void toImage(long block, long piece, long room) {
    along.expand(room, piece, room + 2 * blockBytes);
    LaneMoves.scatter(block, PAIR, room, along.voxelsOut, image.length);
  }

  void fromImage(long piece, long block, long room) {
    int half = image.length / 2;
    LaneMoves.gather(room, block + (long) half * PAIR, PAIR, image.length - half);
    LaneMoves.gather(room + (long) (along.period - half) * PAIR, block, PAIR, half);
    along.contract(piece, room, room + 2 * blockBytes);
  }

  private long tile(long hybrid, int line, int strip, int part) {
    return hybrid + ((long) line * image.count + strip) * pieceBytes + (long) part * LANES * PAIR;
  }

  /** The transform along one axis. Lanes beyond the image name the element after the period. */
  private static final class Line {
    final int voxels;
    final int period;
    final LaneFft fft;
    final int[] voxelsIn;
    final int[] voxelsOut;
    final int[] frequenciesOut;

    Line(int voxels, int frequencies, int period, Workspace owner) {
      this.voxels = voxels;
      this.period = period;
      fft = LaneFft.of(period, owner);
      int[] positions = Arrays.copyOf(fft.positions(), period + 1);
      positions[period] = period * PAIR;
      voxelsIn =
          IntStream.range(0, Math.ceilDiv(voxels, LANES) * LANES)
              .map(j -> (j < voxels ? Math.floorMod(j - voxels / 2, period) : period) * PAIR)
              .toArray();
      voxelsOut = Arrays.stream(voxelsIn).map(offset -> positions[offset / PAIR]).toArray();
      frequenciesOut =
          IntStream.range(0, frequencies)
              .map(k -> positions[Math.floorMod(k - frequencies / 2, period)])
              .toArray();
    }

    /** With the frequencies negated, the forward transform is the inverse. */
    void expand(long block, long frequencies, long spare) {
      int count = frequenciesOut.length;
      int below = count / 2;
      int above = count - 1 - below;
      LaneMoves.gather(block, frequencies + (long) below * PAIR, -PAIR, below + 1);
      LaneMoves.pad(block, below + 1, period - above);
      LaneMoves.gather(
          block + (long) (period - above) * PAIR, frequencies + (count - 1L) * PAIR, -PAIR, above);
      fft.transform(block, spare);
    }

    /** The block holds the voxels at {@link #voxelsIn}. */
    void contract(long frequencies, long block, long spare) {
      LaneMoves.pad(block, voxels - voxels / 2, period - voxels / 2);
      fft.transform(block, spare);
      LaneMoves.scatter(frequencies, PAIR, block, frequenciesOut, frequenciesOut.length);
    }
  }
}
