package io.github.bartj.internal.simd.coils;

import static io.github.bartj.internal.simd.Lanes.LANES;
import static io.github.bartj.internal.simd.Lanes.PAIR;

import io.github.bartj.internal.kernel.CoilConvolutions;
import io.github.bartj.internal.memory.Raw;
import io.github.bartj.internal.memory.View;
import io.github.bartj.internal.memory.Workspace;
import io.github.bartj.internal.parallel.Pool;
import io.github.bartj.internal.simd.LaneMoves;
import io.github.bartj.internal.simd.fft.LaneFft;
import java.util.Arrays;

/**
 * The coil convolution when every sizeable axis is transformed. It transforms along the strips,
 * transposes so that those frequencies fill the lanes, filters the other axes as independent
 * strips, and goes back. Coils pass through this hybrid space in groups that fit the last-level
 * cache.
 */
final class TransposingConvolution implements CoilConvolutions.Plan {
  private static final long GROUP_BYTES = 8 << 20;

  /** With many frames each thread takes its own, in groups that fit its core's cache. */
  private static final long OWN_GROUP_BYTES = 512 << 10;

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
  private final boolean apart;
  private final long hybridLineBytes;
  private final long bandBytes;
  private final Worker[] workers;
  private final Workspace workspace;
  private final Pool.Task enter;
  private final Pool.Task filterBand;
  private final Pool.Task leave;
  private final Pool.Task wholeProblem;
  private long in;
  private long out;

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
    int threads = Pool.workersFor(strips.elements() * maps.coils);
    apart =
        threads > 1 && strips.problems >= 4 * threads && bandBytes * bands <= GROUP_BYTES / threads;
    long groupBytes = apart ? OWN_GROUP_BYTES : GROUP_BYTES + GROUP_BYTES / 8;
    group =
        Math.ceilDiv(maps.coils, (int) Math.ceilDiv(bandBytes * maps.coils * bands, groupBytes));
    workers =
        new Worker
            [apart ? threads : Pool.workersFor(strips.elements() / strips.problems * maps.coils)];
    Arrays.setAll(
        workers,
        i ->
            new Worker(
                apart || i == 0
                    ? owner.allocatePadded(bandBytes * group * bands)
                    : workers[0].hybrid,
                owner));
    enter = (task, worker) -> workers[worker].enter(task);
    filterBand = (task, worker) -> workers[worker].filter(task);
    leave = (task, worker) -> workers[worker].leave(task);
    wholeProblem = (problem, worker) -> workers[worker].convolve(problem);
    workspace = owner.handOver();
  }

  @Override
  public void apply(long out, long in) {
    this.in = in;
    this.out = out;
    if (apart) {
      Pool.run(strips.problems, workers.length, wholeProblem);
      return;
    }
    for (int problem = 0; problem < strips.problems; problem++) {
      for (int first = 0; first < maps.coils; first += group) {
        for (Worker worker : workers) {
          worker.begin(problem, first);
        }
        Pool.run(strips.count * strips.lines, workers.length, enter);
        Pool.run(Math.min(group, maps.coils - first) * bands, workers.length, filterBand);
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
    private final long hybrid;
    private long band;
    private int problem;
    private long offset;
    private int firstCoil;
    private int endCoil;

    Worker(long hybrid, Workspace owner) {
      this.hybrid = hybrid;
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

    void begin(int newProblem, int first) {
      problem = newProblem;
      offset = strips.offset(problem, strips.imageStrides);
      firstCoil = first;
      endCoil = Math.min(first + group, maps.coils);
    }

    void convolve(int whole) {
      for (int first = 0; first < maps.coils; first += group) {
        begin(whole, first);
        for (int task = 0; task < strips.count * strips.lines; task++) {
          enter(task);
        }
        for (int task = 0; task < (endCoil - firstCoil) * bands; task++) {
          filter(task);
        }
        for (int task = 0; task < strips.count * strips.lines; task++) {
          leave(task);
        }
      }
    }

    void enter(int task) {
      int strip = task % strips.count;
      int line = task / strips.count;
      strips.packSets(sets, in + offset, strip, line);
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

    void filter(int task) {
      int b = task / (endCoil - firstCoil);
      band = tile(firstCoil + task % (endCoil - firstCoil), b, 0, 0);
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

    void leave(int task) {
      int strip = task % strips.count;
      int line = task / strips.count;
      if (firstCoil == 0) {
        LaneMoves.pad(sets, 0, strips.sets * strips.length);
      } else {
        strips.packSets(sets, out + offset, strip, line);
      }
      for (int coil = firstCoil; coil < endCoil; coil++) {
        for (int b = 0; b < bands; b++) {
          long tile = tile(coil, b, strip, line);
          LaneMoves.transpose(block, inOrder, b * LANES, tile, LaneMoves.IN_ORDER, 0, spare);
        }
        fft.transform(block, spare);
        maps.reduce(sets, maps.line(problem, strip, coil, line), block, fft.positions());
      }
      strips.unpackSets(out + offset, sets, strip, line);
    }

    private long tile(int coil, int b, int strip, int line) {
      long start = hybrid + ((long) (coil - firstCoil) * bands + b) * bandBytes;
      return start + line * hybridLineBytes + (long) strip * LANES * PAIR;
    }
  }
}
