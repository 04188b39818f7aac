package io.github.bartj.internal.simd.coils;

import io.github.bartj.internal.kernel.CoilConvolutions;
import io.github.bartj.internal.memory.Ledger;
import io.github.bartj.internal.memory.Raw;
import io.github.bartj.internal.memory.View;
import io.github.bartj.internal.memory.Workspace;
import io.github.bartj.internal.parallel.Pool;
import io.github.bartj.internal.simd.LaneMoves;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * The coil convolution when the lanes lie along an axis that is not transformed. Strips are then
 * independent: one thread takes one through all coils, unless they are so large or few that the
 * threads share each.
 */
final class StripConvolution implements CoilConvolutions.Plan {
  /**
   * A larger plane leaves a core's own cache anyway, and one shared plane takes less of the next.
   */
  private static final long LARGEST_OWN_PLANE = 1 << 20;

  private final Strips strips;
  private final PackedMaps maps;
  private final PlaneFilter filter;
  private final int[] weightParts;
  private final long weights;
  private final long setsBytes;
  private final Worker[] workers;
  private final Workspace workspace;
  private final int frequencies;
  private final boolean together;
  private final Pool.Task wholeStrip = this::wholeStrip;
  private final Pool.Task changeCoil = this::changeCoil;
  private final Pool.Task filterAcross = this::filterAcross;
  private int task;
  private int turn;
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
    frequencies = along;
    int tasks = strips.problems * strips.count;
    int threads = Pool.workersFor(strips.elements() * maps.coils);
    together = strips.lines > 1 && (filter.planeBytes() > LARGEST_OWN_PLANE || tasks < 2 * threads);
    workers = new Worker[together ? threads : Math.min(tasks, threads)];
    Arrays.setAll(workers, i -> new Worker(together && i > 0 ? workers[0] : null, owner));
    workspace = owner.handOver();
  }

  @Override
  public void apply(long out, long in) {
    this.in = in;
    this.out = out;
    if (!together) {
      Pool.run(strips.problems * strips.count, workers.length, wholeStrip);
      return;
    }
    for (task = 0; task < Ledger.rounds((long) strips.problems * strips.count); task++) {
      for (turn = 0; turn <= maps.coils; turn++) {
        Pool.run(strips.lines, workers.length, changeCoil);
        Pool.run(turn < maps.coils ? frequencies : 0, workers.length, filterAcross);
      }
    }
  }

  @Override
  public void close() {
    workspace.close();
  }

  private void wholeStrip(int index, int worker) {
    Worker own = workers[worker];
    for (int coil = 0; coil < maps.coils; coil++) {
      filter.run(own.at(index, coil), weightsOf(index), own.room);
    }
  }

  /** One coil's line leaves the plane and the next one's takes its place, which is still cached. */
  private void changeCoil(int line, int worker) {
    Worker own = workers[worker];
    if (turn > 0) {
      filter.leave(own.at(task, turn - 1), line, own.plane, own.room);
    }
    if (turn < maps.coils) {
      filter.enter(own.at(task, turn), line, own.plane, own.room);
    }
  }

  private void filterAcross(int frequency, int worker) {
    filter.filterAcross(frequency, weightsOf(task), workers[worker].plane, workers[worker].room);
  }

  private long weightsOf(int index) {
    return weights + weightParts[index / strips.count] * filter.weightBytes();
  }

  private final class Worker implements PlaneFilter.Lines {
    private final long image;
    private final long sum;
    private final long room;
    private final long plane;
    private int problem;
    private int strip;
    private int coil;
    private long offset;

    /** With a partner, it has only its room to itself. */
    Worker(@Nullable Worker partner, Workspace owner) {
      long stripBytes = strips.lines * setsBytes;
      room =
          owner.allocate(
              filter.roomBytes() + (partner == null ? filter.planeBytes() + 2 * stripBytes : 0));
      plane = partner == null ? room + filter.roomBytes() : partner.plane;
      image = plane + filter.planeBytes();
      sum = image + stripBytes;
    }

    Worker at(int index, int newCoil) {
      problem = index / strips.count;
      strip = index % strips.count;
      coil = newCoil;
      offset = strips.offset(problem, strips.imageStrides);
      return this;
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
