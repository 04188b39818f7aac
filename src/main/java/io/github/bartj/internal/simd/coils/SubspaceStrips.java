package io.github.bartj.internal.simd.coils;

import io.github.bartj.internal.kernel.CoilConvolutions;
import io.github.bartj.internal.memory.View;
import io.github.bartj.internal.memory.Workspace;
import io.github.bartj.internal.parallel.Pool;
import io.github.bartj.internal.simd.LaneMoves;
import java.util.Arrays;

/**
 * The convolution of coefficients when the lanes lie along an axis that is not transformed. One
 * thread takes a strip of all coefficients through all coils.
 */
final class SubspaceStrips implements CoilConvolutions.Plan, Pool.Task {
  private final CoupledStrips images;
  private final Strips strips;
  private final Worker[] workers;
  private final Workspace workspace;
  private long in;
  private long out;

  SubspaceStrips(CoupledStrips images, View spectra, boolean real, Workspace owner) {
    this.images = images;
    strips = images.strips;
    MatrixFilter.Side along =
        new MatrixFilter.Side(strips.length, spectra.size(strips.alongAxis), owner);
    MatrixFilter.Side across =
        new MatrixFilter.Side(strips.lines, spectra.size(strips.acrossAxis), owner);
    MatrixWeights weights =
        new MatrixWeights(images, spectra, real, strips.laneAxis, strips.alongAxis, owner);
    int threads = Pool.workersFor(strips.elements() * images.maps.coils);
    workers = new Worker[Math.min(threads, images.series * strips.count)];
    Arrays.setAll(workers, _ -> new Worker(new MatrixFilter(along, across, weights, owner), owner));
    workspace = owner.handOver();
  }

  @Override
  public void apply(long out, long in) {
    this.in = in;
    this.out = out;
    Pool.run(images.series * strips.count, workers.length, this);
  }

  @Override
  public void run(int task, int worker) {
    workers[worker].convolve(task / strips.count, task % strips.count);
  }

  @Override
  public void close() {
    workspace.close();
  }

  private final class Worker implements MatrixFilter.Ends {
    private final MatrixFilter filter;
    private final long packed;
    private final long sums;
    private int series;
    private int strip;
    private int coil;

    Worker(MatrixFilter filter, Workspace owner) {
      this.filter = filter;
      packed = owner.allocate(place(images.coefficients, 0));
      sums = owner.allocate(place(images.coefficients, 0));
    }

    void convolve(int newSeries, int newStrip) {
      series = newSeries;
      strip = newStrip;
      for (coil = 0; coil < images.maps.coils; coil++) {
        filter.run(this, images.problem(series, 0), 0);
      }
    }

    @Override
    public void read(int coefficient, int line, long block) {
      int problem = images.problem(series, coefficient);
      long at = place(coefficient, line);
      if (coil == 0) {
        strips.packSets(packed + at, in + images.offset(problem), strip, line);
        LaneMoves.pad(sums + at, 0, strips.sets * strips.length);
      }
      images.maps.expand(block, images.maps.line(problem, strip, coil, line), packed + at);
    }

    @Override
    public void write(int coefficient, int line, long block, int[] positions) {
      int problem = images.problem(series, coefficient);
      long sum = sums + place(coefficient, line);
      images.maps.reduce(sum, images.maps.line(problem, strip, coil, line), block, positions);
      if (coil + 1 == images.maps.coils) {
        strips.unpackSets(out + images.offset(problem), sum, strip, line);
      }
    }

    private long place(int coefficient, int line) {
      return ((long) coefficient * strips.lines + line) * images.setsBytes;
    }
  }
}
