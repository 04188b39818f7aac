package io.github.bartj.internal.simd;

import static io.github.bartj.internal.simd.Lanes.LANES;
import static io.github.bartj.internal.simd.Lanes.PAIR;

import io.github.bartj.internal.kernel.CoilConvolutions;
import io.github.bartj.internal.memory.Raw;
import io.github.bartj.internal.memory.View;
import io.github.bartj.internal.memory.Workspace;
import io.github.bartj.internal.parallel.Pool;
import java.util.Arrays;

/**
 * The coil convolution when every sizeable axis is transformed. It transforms along the strips,
 * transposes so that those frequencies fill the lanes, filters the other axes as independent
 * strips, and goes back. Coils pass through this hybrid space in groups that fit the last-level
 * cache.
 */
final class TransposingConvolution implements CoilConvolutions.Plan {
  private static final long GROUP_BYTES = 8 << 20;

  private final Strips strips;
  private final PackedMaps maps;
  private final PlaneFilter filter;
  private final LaneFft fft;
  private final int padded;
  private final int bands;
  private final int group;

  // Both are as long as the bands; the excess names an element of zeros past the block's end.
  private final int[] transformed;
  private final int[] inOrder;

  private final int[] weightParts;
  private final long weights;
  private final long hybrid;
  private final long hybridLineBytes;
  private final long bandBytes;
  private final Worker[] workers;
  private final Workspace workspace;
  private final Pool.Task enter;
  private final Pool.Task filterBand;
  private final Pool.Task leave;
  private long in;
  private long out;
  private int problem;
  private int firstCoil;
  private int endCoil;

  TransposingConvolution(Strips strips, View coilMaps, View spectrum, Workspace owner) {
    this.strips = strips;
    maps = new PackedMaps(strips, coilMaps, owner);
    padded = (int) spectrum.size(strips.alongAxis);
    bands = Math.ceilDiv(padded, LANES);
    fft = LaneFft.of(padded, owner);
    transformed = Arrays.copyOf(fft.positions(), bands * LANES);
    inOrder = LaneMoves.inOrder(bands * LANES);
    Arrays.fill(transformed, padded, transformed.length, padded * PAIR);
    Arrays.fill(inOrder, padded, inOrder.length, padded * PAIR);
    int paddedWidth = (int) spectrum.size(strips.laneAxis);
    int paddedLines = (int) spectrum.size(strips.acrossAxis);
    filter = new PlaneFilter(strips.width, paddedWidth, strips.lines, paddedLines, true, owner);
    weightParts = strips.parts(spectrum);
    weights = packWeights(spectrum, owner);
    hybridLineBytes = (long) strips.count * LANES * PAIR;
    bandBytes = strips.lines * hybridLineBytes + PAIR; // odd, to spread over the cache's sets
    int groups = (int) Math.ceilDiv(bandBytes * maps.coils * bands, GROUP_BYTES + GROUP_BYTES / 8);
    group = Math.ceilDiv(maps.coils, groups);
    hybrid = owner.allocatePadded(bandBytes * group * bands);
    workers = new Worker[Pool.workersFor(strips.elements() / strips.problems * maps.coils)];
    Arrays.setAll(workers, _ -> new Worker(owner));
    enter = (task, worker) -> workers[worker].enter(task % strips.count, task / strips.count);
    filterBand =
        (task, worker) ->
            workers[worker].filter(task / (endCoil - firstCoil), task % (endCoil - firstCoil));
    leave = (task, worker) -> workers[worker].leave(task % strips.count, task / strips.count);
    workspace = owner.handOver();
  }

  @Override
  public void apply(long out, long in) {
    for (problem = 0; problem < strips.problems; problem++) {
      this.in = in + strips.offset(problem, strips.imageStrides);
      this.out = out + strips.offset(problem, strips.imageStrides);
      for (firstCoil = 0; firstCoil < maps.coils; firstCoil = endCoil) {
        endCoil = Math.min(firstCoil + group, maps.coils);
        Pool.run(strips.count * strips.lines, workers.length, enter);
        Pool.run((endCoil - firstCoil) * bands, workers.length, filterBand);
        Pool.run(strips.count * strips.lines, workers.length, leave);
      }
    }
  }

  @Override
  public void close() {
    workspace.close();
  }

  private long packWeights(View spectrum, Workspace owner) {
    long[] sources = strips.partAddresses(spectrum);
    long packed = owner.allocate(filter.weightBytes() * sources.length * bands);
    int width = (int) spectrum.size(strips.laneAxis);
    int lines = (int) spectrum.size(strips.acrossAxis);
    long alongStride = spectrum.stride(strips.alongAxis);
    float scale = 1f / padded / width / lines;
    Pool.run(
        sources.length * bands,
        Pool.workersFor(spectrum.elements()),
        (task, _) -> {
          int first = task % bands * LANES;
          for (int v = 0; v < lines; v++) {
            long line = sources[task / bands] + v * spectrum.stride(strips.acrossAxis);
            for (int u = 0; u < width; u++) {
              long from = line + u * spectrum.stride(strips.laneAxis) + first * alongStride;
              long to = packed + task * filter.weightBytes() + filter.weightOffset(u, v);
              for (int lane = 0; lane < LANES; lane++) {
                float weight = first + lane < padded ? Raw.getFloat(from + lane * alongStride) : 0;
                Raw.setFloat(to + (long) lane * Float.BYTES, scale * weight);
              }
            }
          }
        });
    return packed;
  }

  private final class Worker implements PlaneFilter.Lines {
    private final long sets;
    private final long block;
    private final long spare;
    private final long room;
    private long band;

    Worker(Workspace owner) {
      long setsBytes = strips.sets * strips.lineBytes;
      long blockBytes = (padded + 1L) * PAIR;
      long spareBytes = Math.max(fft.spareBytes(), LaneMoves.TRANSPOSE_SPARE);
      sets =
          owner.allocate(
              setsBytes + blockBytes + spareBytes + filter.roomBytes() + filter.planeBytes());
      block = sets + setsBytes;
      spare = block + blockBytes;
      room = spare + spareBytes;
    }

    void enter(int strip, int line) {
      strips.packSets(sets, in, strip, line);
      for (int coil = firstCoil; coil < endCoil; coil++) {
        maps.expand(block, maps.line(problem, strip, coil, line), sets);
        LaneMoves.pad(block, strips.length, padded + 1);
        fft.transform(block, spare);
        for (int b = 0; b < bands; b++) {
          long tile = tile(coil, b, strip, line);
          LaneMoves.transpose(tile, LaneMoves.IN_ORDER, 0, block, transformed, b * LANES, spare);
        }
      }
    }

    void filter(int b, int member) {
      band = tile(firstCoil + member, b, 0, 0);
      long index = (long) weightParts[problem] * bands + b;
      filter.run(this, weights + index * filter.weightBytes(), room);
    }

    @Override
    public void read(int line, long target) {
      LaneMoves.gather(target, band + line * hybridLineBytes, PAIR, strips.width);
    }

    @Override
    public void write(int line, long source, int[] positions) {
      LaneMoves.scatter(band + line * hybridLineBytes, PAIR, source, positions, strips.width);
    }

    void leave(int strip, int line) {
      if (firstCoil == 0) {
        LaneMoves.pad(sets, 0, strips.sets * strips.length);
      } else {
        strips.packSets(sets, out, strip, line);
      }
      for (int coil = firstCoil; coil < endCoil; coil++) {
        for (int b = 0; b < bands; b++) {
          long tile = tile(coil, b, strip, line);
          LaneMoves.transpose(block, inOrder, b * LANES, tile, LaneMoves.IN_ORDER, 0, spare);
        }
        fft.transform(block, spare);
        maps.reduce(sets, maps.line(problem, strip, coil, line), block, fft.positions());
      }
      strips.unpackSets(out, sets, strip, line);
    }

    private long tile(int coil, int b, int strip, int line) {
      long start = hybrid + ((long) (coil - firstCoil) * bands + b) * bandBytes;
      return start + line * hybridLineBytes + (long) strip * LANES * PAIR;
    }
  }
}
