package io.github.bartj.internal.simd.gridding;

import static io.github.bartj.internal.simd.Lanes.BYTES;

import io.github.bartj.internal.NufftChoice;
import io.github.bartj.internal.kernel.KaiserBessel;
import io.github.bartj.internal.kernel.NufftEngine;
import io.github.bartj.internal.memory.View;
import io.github.bartj.internal.memory.Workspace;
import io.github.bartj.internal.parallel.Pool;
import io.github.bartj.internal.simd.Runs;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;

/**
 * Gridding with a vector of channels in each cell. The image's long axes come first, as x, y and z.
 *
 * <p>A task spreads onto its own band of rows only, taking from every sample that reaches it, so no
 * cell is shared and the order of each sum is fixed. Rows have a margin for kernels that wrap.
 */
final class BatchedNufft implements NufftEngine {
  private static final int BAND_ROWS = 16;
  private static final int COLUMNS_PER_TASK = 16;

  private final Problem problem;
  private final double tolerance;
  private final GridAxis x;
  private final GridAxis y;
  private final GridAxis z;
  private final SortedSamples[] frames;
  private final Footprints footprints;
  private final long pitch;
  private final long planeBytes;
  private final long grid;
  private final long values;
  private final int bands;
  private final int columnTasks;
  private final int workers;
  private final long roomBytes;
  private final long rooms;
  private final Workspace workspace;
  private final Pool.Task moveSamples = this::moveSamples;
  private final Pool.Task moveImage = this::moveImage;
  private final Pool.Task spread = this::spread;
  private final Pool.Task finishRows = this::finishRows;
  private final Pool.Task interpolate = this::interpolate;
  private final Pool.Task alongY = this::alongY;
  private final Pool.Task alongZ = this::alongZ;

  // The pass that is running.
  private boolean forward;
  private SortedSamples sorted;
  private long samples;
  private long images;
  private int channels;

  BatchedNufft(Problem problem, Workspace owner) {
    this.problem = problem;
    int[] sizes = problem.sizes();
    List<Integer> gridded =
        IntStream.range(0, 3).filter(axis -> !problem.isCartesian(axis)).boxed().toList();
    KaiserBessel kernel =
        problem.width() > 0
            ? KaiserBessel.of(problem.width(), problem.oversampling())
            : KaiserBessel.meeting(problem.tolerance(), problem.oversampling(), gridded.size());
    double error = kernel.error(gridded.size());
    tolerance = problem.width() > 0 ? error : Math.max(error, problem.tolerance());
    GridAxis[] axes =
        IntStream.range(0, 3)
            .boxed()
            .sorted(Comparator.comparing(axis -> sizes[axis] == 1))
            .map(
                axis ->
                    new GridAxis(
                        axis,
                        sizes[axis],
                        gridded.contains(axis) ? kernel : null,
                        problem.oversampling(),
                        owner))
            .toArray(GridAxis[]::new);
    x = axes[0];
    y = axes[1];
    z = axes[2];
    frames = new SortedSamples[problem.frames()];
    Arrays.setAll(frames, frame -> new SortedSamples(problem, frame, axes, owner));
    sorted = frames[0];
    // Odd counts of cells spread a column over the cache's sets.
    pitch = (long) ((x.cells + x.width - 1) | 1) * BYTES;
    planeBytes = (y.cells * pitch / BYTES | 1) * BYTES;
    footprints = new Footprints(axes, sorted.recordBytes, pitch);
    grid = owner.allocatePadded(z.cells * planeBytes);
    values = owner.allocate((long) problem.samples() * BYTES);
    bands = Math.ceilDiv(y.cells, BAND_ROWS);
    columnTasks = Math.ceilDiv(x.points, COLUMNS_PER_TASK);
    workers = Pool.workersFor(z.cells * planeBytes / View.ELEMENT + 8L * problem.samples());
    roomBytes = Math.max(x.roomBytes(), Math.max(y.roomBytes(), z.roomBytes()));
    rooms = owner.allocate(workers * roomBytes);
    workspace = owner.handOver();
  }

  @Override
  public String name() {
    return NufftChoice.BATCHED.toString();
  }

  @Override
  public void forward(int frame, long samples, long images) {
    for (int first = 0; first < problem.channels(); first += ChannelMoves.PER_CELL) {
      begin(true, frame, samples, images, first);
      Pool.run(z.points * Math.ceilDiv(y.points, BAND_ROWS), workers, moveImage);
      Pool.run(z.cells > 1 ? y.points * columnTasks : 0, workers, alongZ);
      Pool.run(y.cells > 1 ? z.cells * columnTasks : 0, workers, alongY);
      Pool.run(z.cells * bands, workers, finishRows);
      Pool.run(z.cells * bands, workers, interpolate);
      Pool.run(Math.ceilDiv(problem.samples(), SortedSamples.CHUNK), workers, moveSamples);
    }
  }

  @Override
  public void adjoint(int frame, long images, long samples) {
    for (int first = 0; first < problem.channels(); first += ChannelMoves.PER_CELL) {
      begin(false, frame, samples, images, first);
      Pool.run(Math.ceilDiv(problem.samples(), SortedSamples.CHUNK), workers, moveSamples);
      Pool.run(z.cells * bands, workers, spread);
      Pool.run(y.cells > 1 ? z.cells * columnTasks : 0, workers, alongY);
      Pool.run(z.cells > 1 ? y.points * columnTasks : 0, workers, alongZ);
      Pool.run(z.points * Math.ceilDiv(y.points, BAND_ROWS), workers, moveImage);
    }
  }

  @Override
  public double tolerance() {
    return tolerance;
  }

  @Override
  public void close() {
    workspace.close();
  }

  private void begin(boolean forward, int frame, long samples, long images, int firstChannel) {
    this.forward = forward;
    this.sorted = frames[frame];
    this.samples = samples + (long) firstChannel * problem.samples() * View.ELEMENT;
    this.images = images + firstChannel * problem.voxels() * View.ELEMENT;
    channels = Math.min(ChannelMoves.PER_CELL, problem.channels() - firstChannel);
  }

  private void moveSamples(int chunk, int worker) {
    long first = (long) chunk * SortedSamples.CHUNK;
    int count = (int) Math.min(SortedSamples.CHUNK, problem.samples() - first);
    long places = sorted.places + first * Integer.BYTES;
    long stride = (long) problem.samples() * View.ELEMENT;
    if (forward) {
      ChannelMoves.cellsToSamples(
          samples + first * View.ELEMENT, stride, values, places, channels, count);
    } else {
      ChannelMoves.samplesToCells(
          values, places, samples + first * View.ELEMENT, stride, channels, count);
    }
  }

  private void moveImage(int task, int worker) {
    int imageBands = Math.ceilDiv(y.points, BAND_ROWS);
    int plane = task / imageBands;
    int first = task % imageBands * BAND_ROWS;
    long stride = problem.voxels() * View.ELEMENT;
    for (int row = first; row < Math.min(first + BAND_ROWS, y.points); row++) {
      long points = images + ((long) plane * y.points + row) * x.points * View.ELEMENT;
      long cells = row(plane, row);
      if (forward) {
        ChannelMoves.pointsToCells(cells, points, stride, channels, x.points);
      }
      ChannelMoves.correct(cells, x.corrections, y.corrections[row] * z.corrections[plane]);
      if (!forward) {
        ChannelMoves.cellsToPoints(points, stride, cells, channels, x.points);
      }
    }
  }

  private void spread(int task, int worker) {
    int plane = task / bands;
    int first = task % bands * BAND_ROWS;
    int end = Math.min(first + BAND_ROWS, y.cells);
    for (int start = first - y.width + 1; start < end; start++) {
      int fromTap = Math.max(0, first - start);
      int toTap = Math.min(y.width, end - start);
      if (toTap == y.width) { // the first samples to reach that row
        Runs.clear(row(plane, start + toTap - 1), (int) (pitch / BYTES));
      }
      for (int depth = 0; depth < z.width; depth++) {
        int bin = Math.floorMod(plane - depth, z.cells) * y.cells + Math.floorMod(start, y.cells);
        applyFootprints(bin, row(plane, start + fromTap), fromTap, toTap, depth);
      }
    }
    for (int row = first; row < end; row++) {
      long cells = row(plane, row);
      Runs.combine(cells, 1, cells, 1, cells + (long) x.cells * BYTES, x.width - 1);
    }
    for (int row = first; row < end; row += 2) {
      x.toPoints(row(plane, row), row + 1 < end ? pitch : 0, BYTES, room(worker));
    }
  }

  private void finishRows(int task, int worker) {
    int plane = task / bands;
    int first = task % bands * BAND_ROWS;
    int end = Math.min(first + BAND_ROWS, y.cells);
    for (int row = first; row < end; row += 2) {
      x.toCells(row(plane, row), row + 1 < end ? pitch : 0, BYTES, room(worker));
    }
    for (int row = first; row < end; row++) {
      Runs.copy(row(plane, row) + (long) x.cells * BYTES, row(plane, row), x.width - 1);
    }
  }

  private void interpolate(int task, int worker) {
    int plane = task / bands;
    int first = task % bands * BAND_ROWS;
    for (int start = first; start < Math.min(first + BAND_ROWS, y.cells); start++) {
      int bin = plane * y.cells + start;
      int place = sorted.rowStart(bin);
      Runs.clear(values + (long) place * BYTES, sorted.rowStart(bin + 1) - place);
      int unwrapped = Math.min(y.width, y.cells - start);
      for (int depth = 0; depth < z.width; depth++) {
        int source = (plane + depth) % z.cells;
        applyFootprints(bin, row(source, start), 0, unwrapped, depth);
        if (unwrapped < y.width) {
          applyFootprints(bin, row(source, 0), unwrapped, y.width, depth);
        }
      }
    }
  }

  private void applyFootprints(int bin, long row, int fromTap, int toTap, int depth) {
    long place = sorted.rowStart(bin);
    int count = (int) (sorted.rowStart(bin + 1) - place);
    if (count > 0) {
      long records = sorted.records + place * sorted.recordBytes;
      footprints.apply(
          !forward, records, values + place * BYTES, count, row, fromTap, toTap, depth);
    }
  }

  private void alongY(int task, int worker) {
    transformColumns(y, row(task / columnTasks, 0), pitch, task % columnTasks, worker);
  }

  private void alongZ(int task, int worker) {
    transformColumns(z, row(0, task / columnTasks), planeBytes, task % columnTasks, worker);
  }

  private void transformColumns(GridAxis axis, long row, long stride, int part, int worker) {
    int end = Math.min((part + 1) * COLUMNS_PER_TASK, x.points);
    for (int column = part * COLUMNS_PER_TASK; column < end; column += 2) {
      long line = row + (long) column * BYTES;
      long gap = column + 1 < end ? BYTES : 0;
      if (forward) {
        axis.toCells(line, gap, stride, room(worker));
      } else {
        axis.toPoints(line, gap, stride, room(worker));
      }
    }
  }

  private long row(int plane, int row) {
    return grid + plane * planeBytes + row * pitch;
  }

  private long room(int worker) {
    return rooms + worker * roomBytes;
  }
}
