package io.github.bartj.internal.simd;

import io.github.bartj.internal.kernel.CoilConvolutions;
import io.github.bartj.internal.memory.Raw;
import io.github.bartj.internal.memory.View;
import io.github.bartj.internal.memory.Workspace;
import io.github.bartj.internal.parallel.Pool;
import java.util.Arrays;

/**
 * The coil convolution when the lanes lie along an axis that is not transformed. Strips are then
 * independent: one thread takes one through all coils.
 */
final class StripConvolution implements CoilConvolutions.Plan, Pool.Task {
  private final Strips strips;
  private final PackedMaps maps;
  private final PlaneFilter filter;
  private final int[] weightParts;
  private final long weights;
  private final long setsBytes;
  private final Worker[] workers;
  private final Workspace workspace;
  private long in;
  private long out;

  StripConvolution(Strips strips, View coilMaps, View spectrum, Workspace owner) {
    this.strips = strips;
    maps = new PackedMaps(strips, coilMaps, owner);
    int along = (int) spectrum.size(strips.alongAxis);
    int across = (int) spectrum.size(strips.acrossAxis);
    filter = new PlaneFilter(strips.length, along, strips.lines, across, false, owner);
    weightParts = strips.parts(spectrum);
    long[] sources = strips.partAddresses(spectrum);
    weights = owner.allocate(sources.length * filter.weightBytes());
    float scale = 1f / along / across;
    for (int part = 0; part < sources.length; part++) {
      for (int v = 0; v < across; v++) {
        long from = sources[part] + v * spectrum.stride(strips.acrossAxis);
        for (int u = 0; u < along; u++) {
          Raw.setFloat(
              weights + part * filter.weightBytes() + filter.weightOffset(u, v),
              scale * Raw.getFloat(from + u * spectrum.stride(strips.alongAxis)));
        }
      }
    }
    setsBytes = strips.sets * strips.lineBytes;
    int tasks = strips.problems * strips.count;
    workers = new Worker[Math.min(tasks, Pool.workersFor(strips.elements() * maps.coils))];
    Arrays.setAll(workers, _ -> new Worker(owner));
    workspace = owner.handOver();
  }

  @Override
  public void apply(long out, long in) {
    this.in = in;
    this.out = out;
    Pool.run(strips.problems * strips.count, workers.length, this);
  }

  @Override
  public void run(int task, int worker) {
    workers[worker].convolve(task / strips.count, task % strips.count);
  }

  @Override
  public void close() {
    workspace.close();
  }

  private final class Worker implements PlaneFilter.Lines {
    private final long image;
    private final long sum;
    private final long room;
    private int problem;
    private int strip;
    private int coil;
    private long offset;

    Worker(Workspace owner) {
      long stripBytes = strips.lines * setsBytes;
      image = owner.allocate(2 * stripBytes + filter.roomBytes());
      sum = image + stripBytes;
      room = sum + stripBytes;
    }

    void convolve(int problem, int strip) {
      this.problem = problem;
      this.strip = strip;
      offset = strips.offset(problem, strips.imageStrides);
      for (coil = 0; coil < maps.coils; coil++) {
        filter.run(this, weights + weightParts[problem] * filter.weightBytes(), room);
      }
    }

    @Override
    public void read(int line, long block) {
      long sets = image + line * setsBytes;
      if (coil == 0) {
        strips.packSets(sets, in + offset, strip, line);
      }
      maps.expand(block, maps.line(problem, strip, coil, line), sets);
    }

    @Override
    public void write(int line, long block, int[] positions) {
      long sets = sum + line * setsBytes;
      if (coil == 0) {
        LaneMoves.pad(sets, 0, strips.sets * strips.length);
      }
      maps.reduce(sets, maps.line(problem, strip, coil, line), block, positions);
      if (coil == maps.coils - 1) {
        strips.unpackSets(out + offset, sets, strip, line);
      }
    }
  }
}
