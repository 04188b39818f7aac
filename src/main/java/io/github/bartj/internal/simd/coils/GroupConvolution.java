package io.github.bartj.internal.simd.coils;

import static io.github.bartj.internal.simd.Lanes.BYTES;
import static io.github.bartj.internal.simd.Lanes.LANES;
import static io.github.bartj.internal.simd.Lanes.PAIR;

import io.github.bartj.internal.kernel.CoilProducts.Layout;
import io.github.bartj.internal.memory.Raw;
import io.github.bartj.internal.memory.View;
import io.github.bartj.internal.memory.Workspace;
import io.github.bartj.internal.parallel.Pool;
import io.github.bartj.internal.simd.LaneMoves;
import io.github.bartj.internal.simd.fft.LaneFft;
import java.util.Arrays;

/**
 * Convolves one coil's group of frames on one thread, so that it stays in that core's cache. The
 * lanes lie along the first axis; if that is transformed too, the spectrum of the second axis is
 * transposed into them, in <em>bands</em>.
 */
final class GroupConvolution {
  /** The caller's end. Each block of the image comes for all frames in turn. */
  interface Blocks {
    void read(int frame, int piece, long block);

    /** The block is mirrored, with its elements at the given positions, and may be spoilt. */
    void write(int frame, int piece, long block, int[] positions);
  }

  private final Strips strips;
  private final int[] grid;
  private final int frames;
  private final int parts;
  private final boolean transposes;
  private final int bands;
  private final int spectra;
  private final LaneFft fft;
  private final PlaneFilter filter;
  private final long weights;
  private final long lineBytes;
  private final long bandBytes;

  // Both are as long as the bands; the excess names an element of zeros past the block's end.
  private final int[] transformed;
  private final int[] inOrder;

  GroupConvolution(Strips strips, Layout layout, Workspace owner) {
    this.strips = strips;
    grid = layout.grid();
    frames = layout.coupled();
    parts = layout.complex() ? 2 : 1;
    transposes = grid[0] > 1;
    bands = transposes ? Math.ceilDiv(grid[1], LANES) : 1;
    spectra = Arrays.stream(layout.spectrumOf()).max().orElseThrow() + 1;
    fft = LaneFft.of(grid[1], owner);
    filter =
        new PlaneFilter(
            transposes ? strips.width : strips.length,
            grid[transposes ? 0 : 1],
            strips.lines,
            grid[2],
            new PlaneFilter.Weights(true, frames, layout.complex()),
            owner);
    weights = owner.allocate(filter.weightBytes() * spectra * bands);
    lineBytes = (long) strips.count * LANES * PAIR;
    bandBytes = lineBytes * strips.lines * frames + PAIR; // odd, to spread over the cache's sets
    transformed = Arrays.copyOf(fft.positions(), Math.ceilDiv(grid[1], LANES) * LANES);
    inOrder = LaneMoves.inOrder(transformed.length);
    Arrays.fill(transformed, grid[1], transformed.length, grid[1] * PAIR);
    Arrays.fill(inOrder, grid[1], inOrder.length, grid[1] * PAIR);
  }

  void convolveWith(View source) {
    long address = source.address();
    Pool.run(
        spectra * bands,
        Pool.workersFor(source.elements()),
        (task, _) -> packWeights(task, address));
  }

  private void packWeights(int task, long source) {
    long points = (long) grid[0] * grid[1] * grid[2];
    int entries = frames * frames;
    int along = grid[transposes ? 0 : 1];
    int first = task % bands * LANES;
    int lanes = transposes ? Math.min(LANES, grid[1] - first) : LANES;
    long laneStep = transposes ? (long) grid[0] * View.ELEMENT : 0;
    float scale = 1f / points;
    for (int entry = 0; entry < entries * parts; entry++) {
      long start = ((long) (task / bands) * entries + entry / parts) * points;
      for (int v = 0; v < grid[2]; v++) {
        long line = start + ((long) v * grid[1] + first) * grid[0];
        for (int u = 0; u < along; u++) {
          long from = source + (line + u) * View.ELEMENT + (long) (entry % parts) * Float.BYTES;
          long to = weights + task * filter.weightBytes() + filter.weightOffset(u, v);
          for (int lane = 0; lane < LANES; lane++) {
            Raw.setFloat(
                to + (long) entry * BYTES + (long) lane * Float.BYTES,
                lane < lanes ? scale * Raw.getFloat(from + lane * laneStep) : 0);
          }
        }
      }
    }
  }

  /** One thread's memory. */
  final class Runner implements PlaneFilter.Lines {
    private final Blocks ends;
    private final long block;
    private final long spare;
    private final long room;
    private final long hybrid;
    private int current;

    Runner(Blocks ends, Workspace owner) {
      this.ends = ends;
      long blockBytes = (grid[1] + 1L) * PAIR;
      long spareBytes = Math.max(fft.spareBytes(), LaneMoves.TRANSPOSE_SPARE);
      block = owner.allocate(blockBytes + spareBytes + filter.roomBytes() + filter.planeBytes());
      spare = block + blockBytes;
      room = spare + spareBytes;
      hybrid = transposes ? owner.allocatePadded(bands * bandBytes) : 0;
    }

    void run(int spectrum) {
      long first = weights + filter.weightBytes() * spectrum * bands;
      if (!transposes) {
        for (current = 0; current < strips.count; current++) {
          filter.run(this, first, room);
        }
        return;
      }
      int blocks = strips.count * strips.lines * frames;
      for (int i = 0; i < blocks; i++) {
        enter(i % frames, i / frames);
      }
      for (current = 0; current < bands; current++) {
        filter.run(this, first + current * filter.weightBytes(), room);
      }
      for (int i = 0; i < blocks; i++) {
        leave(i % frames, i / frames);
      }
    }

    @Override
    public void read(int line, long target) {
      if (transposes) {
        LaneMoves.gather(
            target, hybrid + current * bandBytes + line * lineBytes, PAIR, strips.width);
      } else {
        ends.read(line % frames, line / frames * strips.count + current, target);
      }
    }

    @Override
    public void write(int line, long source, int[] positions) {
      if (transposes) {
        long target = hybrid + current * bandBytes + line * lineBytes;
        LaneMoves.scatter(target, PAIR, source, positions, strips.width);
      } else {
        ends.write(line % frames, line / frames * strips.count + current, source, positions);
      }
    }

    private void enter(int frame, int piece) {
      ends.read(frame, piece, block);
      LaneMoves.pad(block, strips.length, grid[1] + 1);
      fft.transform(block, spare);
      long tile = tile(frame, piece);
      for (int b = 0; b < bands; b++, tile += bandBytes) {
        LaneMoves.transpose(tile, LaneMoves.IN_ORDER, 0, block, transformed, b * LANES, spare);
      }
    }

    private void leave(int frame, int piece) {
      long tile = tile(frame, piece);
      for (int b = 0; b < bands; b++, tile += bandBytes) {
        LaneMoves.transpose(block, inOrder, b * LANES, tile, LaneMoves.IN_ORDER, 0, spare);
      }
      fft.transform(block, spare);
      ends.write(frame, piece, block, fft.positions());
    }

    private long tile(int frame, int piece) {
      long line = (long) (piece / strips.count) * frames + frame;
      return hybrid + line * lineBytes + (long) (piece % strips.count) * LANES * PAIR;
    }
  }
}
