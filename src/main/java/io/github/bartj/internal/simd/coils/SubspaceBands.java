package io.github.bartj.internal.simd.coils;

import static io.github.bartj.internal.simd.Lanes.LANES;
import static io.github.bartj.internal.simd.Lanes.PAIR;

import io.github.bartj.internal.kernel.CoilConvolutions;
import io.github.bartj.internal.memory.View;
import io.github.bartj.internal.memory.Workspace;
import io.github.bartj.internal.parallel.Pool;
import io.github.bartj.internal.simd.LaneMoves;
import java.util.Arrays;

/**
 * The convolution of coefficients when every sizeable axis is transformed. After the transform
 * along the strips, a <em>band</em> of those frequencies fills the lanes, and is filtered along the
 * other axes. As many coils as fit the last-level cache are in that state at once.
 */
final class SubspaceBands implements CoilConvolutions.Plan {
  private static final long CACHED_BYTES = 8 << 20;

  private final CoupledStrips images;
  private final Strips strips;
  private final MatrixFilter.Side first;
  private final int bands;
  private final int coilsAtOnce;
  private final long bandBytes;
  private final long hybrid;

  /** Where the transform leaves each frequency of the bands; the excess lies past the block. */
  private final int[] frequencies;

  private final int[] inOrder;
  private final Worker[] workers;
  private final Workspace workspace;
  private final Pool.Task toBands = (task, worker) -> worker(worker).toBands(task);
  private final Pool.Task filter = (task, worker) -> worker(worker).filter(task);
  private final Pool.Task fromBands = (task, worker) -> worker(worker).fromBands(task);

  // The pass that is running.
  private long in;
  private long out;
  private int series;
  private int firstCoil;
  private int coils;

  SubspaceBands(CoupledStrips images, View spectra, boolean real, Workspace owner) {
    this.images = images;
    strips = images.strips;
    first = new MatrixFilter.Side(strips.length, spectra.size(strips.alongAxis), owner);
    MatrixFilter.Side along =
        new MatrixFilter.Side(strips.width, spectra.size(strips.laneAxis), owner);
    MatrixFilter.Side across =
        new MatrixFilter.Side(strips.lines, spectra.size(strips.acrossAxis), owner);
    MatrixWeights weights =
        new MatrixWeights(images, spectra, real, strips.alongAxis, strips.laneAxis, owner);
    bands = Math.ceilDiv(first.padded(), LANES);
    inOrder = LaneMoves.inOrder(bands * LANES);
    frequencies = inOrder.clone();
    System.arraycopy(first.fft().positions(), 0, frequencies, 0, first.padded());
    bandBytes = ((long) strips.lines * strips.count * LANES + 1) * PAIR;
    long coilBytes = bandBytes * bands * images.coefficients;
    int passes =
        (int) Math.min(images.maps.coils, 1 + coilBytes * images.maps.coils / CACHED_BYTES);
    coilsAtOnce = Math.ceilDiv(images.maps.coils, passes);
    hybrid = owner.allocatePadded(coilBytes * coilsAtOnce);
    workers = new Worker[Pool.workersFor(strips.elements() / images.series * coilsAtOnce)];
    Arrays.setAll(workers, _ -> new Worker(new MatrixFilter(along, across, weights, owner), owner));
    workspace = owner.handOver();
  }

  @Override
  public void apply(long out, long in) {
    this.in = in;
    this.out = out;
    int lines = strips.count * strips.lines * images.coefficients;
    for (series = 0; series < images.series; series++) {
      for (firstCoil = 0; firstCoil < images.maps.coils; firstCoil += coilsAtOnce) {
        coils = Math.min(coilsAtOnce, images.maps.coils - firstCoil);
        Pool.run(lines, workers.length, toBands);
        Pool.run(bands * coils, workers.length, filter);
        Pool.run(lines, workers.length, fromBands);
      }
    }
  }

  @Override
  public void close() {
    workspace.close();
  }

  private Worker worker(int number) {
    return workers[number];
  }

  /** The address of a line of a band, which has an element for each position of the lane axis. */
  private long line(int coil, int band, int coefficient, int line) {
    long number = ((long) band * coilsAtOnce + coil) * images.coefficients + coefficient;
    return hybrid + number * bandBytes + (long) line * strips.count * LANES * PAIR;
  }

  private final class Worker implements MatrixFilter.Ends {
    private final MatrixFilter matrices;
    private final long sets;
    private final long block;
    private final long spare;
    private int coil;
    private int band;
    private int coefficient;
    private int problem;
    private int strip;
    private int line;

    Worker(MatrixFilter matrices, Workspace owner) {
      this.matrices = matrices;
      sets = owner.allocate(images.setsBytes);
      block = owner.allocate((long) bands * LANES * PAIR);
      spare = owner.allocate(Math.max(first.fft().spareBytes(), LaneMoves.TRANSPOSE_SPARE));
    }

    void toBands(int task) {
      locate(task);
      strips.packSets(sets, in + images.offset(problem), strip, line);
      for (coil = 0; coil < coils; coil++) {
        images.maps.expand(block, maps(), sets);
        LaneMoves.pad(block, strips.length, bands * LANES);
        first.fft().transform(block, spare);
        for (band = 0; band < bands; band++) {
          LaneMoves.transpose(tile(), inOrder, 0, block, frequencies, band * LANES, spare);
        }
      }
    }

    void filter(int task) {
      band = task / coils;
      coil = task % coils;
      matrices.run(this, images.problem(series, 0), band);
    }

    @Override
    public void read(int k, int across, long target) {
      LaneMoves.gather(target, line(coil, band, k, across), PAIR, strips.width);
    }

    @Override
    public void write(int k, int across, long source, int[] positions) {
      LaneMoves.scatter(line(coil, band, k, across), PAIR, source, positions, strips.width);
    }

    void fromBands(int task) {
      locate(task);
      long image = out + images.offset(problem);
      if (firstCoil > 0) {
        strips.packSets(sets, image, strip, line);
      } else {
        LaneMoves.pad(sets, 0, strips.sets * strips.length);
      }
      for (coil = 0; coil < coils; coil++) {
        for (band = 0; band < bands; band++) {
          LaneMoves.transpose(block, inOrder, band * LANES, tile(), inOrder, 0, spare);
        }
        first.fft().transform(block, spare);
        images.maps.reduce(sets, maps(), block, first.fft().positions());
      }
      strips.unpackSets(image, sets, strip, line);
    }

    /** The coefficients follow each other, because they share their maps. */
    private void locate(int task) {
      coefficient = task % images.coefficients;
      strip = task / images.coefficients % strips.count;
      line = task / images.coefficients / strips.count;
      problem = images.problem(series, coefficient);
    }

    private long maps() {
      return images.maps.line(problem, strip, firstCoil + coil, line);
    }

    private long tile() {
      return line(coil, band, coefficient, line) + (long) strip * LANES * PAIR;
    }
  }
}
