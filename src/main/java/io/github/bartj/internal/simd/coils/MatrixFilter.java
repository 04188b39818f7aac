package io.github.bartj.internal.simd.coils;

import static io.github.bartj.internal.simd.Lanes.PAIR;

import io.github.bartj.internal.memory.Workspace;
import io.github.bartj.internal.simd.LaneMoves;
import io.github.bartj.internal.simd.fft.LaneFft;

/**
 * Transforms one strip of each coefficient, mixes them by the matrix of each frequency, and
 * transforms them back. It works along the strips' lines and, if there are several, across them.
 */
final class MatrixFilter {
  /** Where the lines come from and go to. */
  interface Ends {
    /** Writes a line's elements to the start of a block. */
    void read(int coefficient, int line, long block);

    /** Takes a finished line: mirrored, with its elements at the given positions. */
    void write(int coefficient, int line, long block, int[] positions);
  }

  /** The positions along an axis, and the transform of the grid that they are padded to. */
  record Side(int size, int padded, LaneFft fft) {
    Side(int size, long padded, Workspace owner) {
      this(size, (int) padded, LaneFft.of((int) padded, owner));
    }
  }

  private final Side along;
  private final Side across;
  private final MatrixWeights weights;
  private final long pitch;
  private final long rowBytes;

  // One thread's room.
  private final long blocks;
  private final long result;
  private final long spare;
  private final long planes;

  MatrixFilter(Side along, Side across, MatrixWeights weights, Workspace owner) {
    this.along = along;
    this.across = across;
    this.weights = weights;
    // Odd counts of elements keep blocks, and the rows of a plane, in different cache sets.
    pitch = (long) (Math.max(along.padded, across.padded) | 1) * PAIR;
    rowBytes = across.size > 1 ? (long) (across.size | 1) * PAIR : 0;
    long spareBytes = Math.max(along.fft.spareBytes(), across.fft.spareBytes());
    int count = weights.coefficients;
    blocks = owner.allocate((count + 1) * pitch + spareBytes + rowBytes * count * along.padded);
    result = blocks + count * pitch;
    spare = result + pitch;
    planes = spare + spareBytes;
  }

  /** Filters with the weights of a problem and a band. */
  void run(Ends ends, int problem, int band) {
    if (across.size == 1) {
      for (int k = 0; k < weights.coefficients; k++) {
        ends.read(k, 0, blocks + k * pitch);
        transform(along, blocks + k * pitch);
      }
      for (int k = 0; k < weights.coefficients; k++) {
        mixBack(along, k, weights.row(problem, band, 0));
        ends.write(k, 0, result, along.fft.positions());
      }
      return;
    }
    for (int k = 0; k < weights.coefficients; k++) {
      for (int line = 0; line < across.size; line++) {
        ends.read(k, line, result);
        transform(along, result);
        LaneMoves.scatter(cell(k, 0, line), rowBytes, result, along.fft.positions(), along.padded);
      }
    }
    for (int frequency = 0; frequency < along.padded; frequency++) {
      filterAcross(frequency, weights.row(problem, band, frequency));
    }
    for (int k = 0; k < weights.coefficients; k++) {
      for (int line = 0; line < across.size; line++) {
        LaneMoves.gather(result, cell(k, 0, line), rowBytes, along.padded);
        along.fft.transform(result, spare);
        ends.write(k, line, result, along.fft.positions());
      }
    }
  }

  private void filterAcross(int frequency, long matrices) {
    for (int k = 0; k < weights.coefficients; k++) {
      LaneMoves.gather(blocks + k * pitch, cell(k, frequency, 0), PAIR, across.size);
      transform(across, blocks + k * pitch);
    }
    for (int k = 0; k < weights.coefficients; k++) {
      mixBack(across, k, matrices);
      LaneMoves.scatter(cell(k, frequency, 0), PAIR, result, across.fft.positions(), across.size);
    }
  }

  private void transform(Side side, long block) {
    LaneMoves.pad(block, side.size, side.padded);
    side.fft.transform(block, spare);
  }

  private void mixBack(Side side, int coefficient, long matrices) {
    weights.mix(result, coefficient, matrices, blocks, pitch, side.fft.positions());
    side.fft.transform(result, spare);
  }

  private long cell(int coefficient, int frequency, int line) {
    return planes + ((long) coefficient * along.padded + frequency) * rowBytes + (long) line * PAIR;
  }
}
