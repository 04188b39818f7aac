package io.github.bartj.internal.simd.coils;

import static io.github.bartj.internal.kernel.CoilConvolutions.MAPS_AXIS;

import io.github.bartj.internal.kernel.CoilProducts;
import io.github.bartj.internal.memory.Raw;
import io.github.bartj.internal.memory.View;
import io.github.bartj.internal.memory.Workspace;
import io.github.bartj.internal.parallel.Pool;
import io.github.bartj.internal.simd.LaneMoves;
import io.github.bartj.internal.simd.Runs;
import java.util.Arrays;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * One thread takes one coil from its band, through the products and convolutions of all frames that
 * share it, and back. A second loop sums over coils, in an order that no thread count changes.
 */
public final class VectorCoilProducts implements CoilProducts {
  @Override
  public Plan plan(Layout layout) {
    try (Workspace owner = new Workspace()) {
      return new Coils(layout, owner);
    }
  }

  /** An image is held as <em>pieces</em>, each of which is one lane block for each set. */
  private static final class Coils implements Plan {
    /** Below this many coils, their frames are cut into shares, so that more threads have work. */
    private static final int ENOUGH_TASKS = 12;

    /** Each share expands its coil anew, which costs about half of one group. */
    private static final int LEAST_SHARE = 6;

    private final Layout layout;
    private final Strips strips;
    private final Strips coilImage;
    private final BandTransform bands;
    private final GroupConvolution convolution;
    private final @Nullable PackedJacobian jacobian;
    private final int[][] groupsOf;
    private final int[] inOrder;
    private final int shares;
    private final long setBandsBytes;
    private final long partialBands;
    private final int pieces;
    private final long pieceBytes;
    private final long imageBytes;
    private final long images;
    private final long steps;
    private final long maps;
    private final long filtered;
    private final double[] squares;
    private final Worker[] workers;
    private final Workspace workspace;
    private final Pool.Task packPoint;
    private final Pool.Task packSteps;
    private final Pool.Task throughCoil;
    private final Pool.Task sumShares = (_, _) -> sumShares();
    private final Pool.Task unpackSteps;

    // The pass that is running.
    private boolean moving;
    private long givenSteps;
    private long givenBands;
    private long givenImages;
    private long givenJacobian;
    private long data;

    Coils(Layout layout, Workspace owner) {
      this.layout = layout;
      strips = new Strips(layout.images(), 0, 1, 2);
      long[] oneSet = layout.images().clone();
      Arrays.fill(oneSet, MAPS_AXIS, View.AXES, 1);
      coilImage = new Strips(oneSet, 0, 1, 2);
      bands = new BandTransform(coilImage, layout.band(), layout.period(), owner);
      convolution = new GroupConvolution(coilImage, layout, owner);
      jacobian =
          layout.parameters() == 0
              ? null
              : new PackedJacobian(coilImage, strips.problems, layout.parameters(), owner);
      int[] mapsOf = layout.mapsOf();
      groupsOf = new int[Arrays.stream(mapsOf).max().orElseThrow() + 1][];
      Arrays.setAll(
          groupsOf, i -> IntStream.range(0, mapsOf.length).filter(g -> mapsOf[g] == i).toArray());
      inOrder = LaneMoves.inOrder(strips.length);
      pieces = strips.count * strips.lines;
      pieceBytes = strips.sets * strips.lineBytes;
      imageBytes = pieces * pieceBytes;
      int coils = groupsOf.length * layout.coils();
      shares = Math.clamp(groupsOf[0].length / LEAST_SHARE, 1, Math.ceilDiv(ENOUGH_TASKS, coils));
      squares = new double[coils * shares];
      setBandsBytes = bands.bandBytes * strips.sets * coils;
      partialBands = shares > 1 ? owner.allocate(shares * setBandsBytes) : 0;
      images = owner.allocate(imageBytes * strips.problems);
      steps = owner.allocate(imageBytes * strips.problems);
      maps = owner.allocate(imageBytes * coils);
      filtered = owner.allocate(imageBytes / strips.sets * strips.problems * layout.coils());
      int threads = Pool.workersFor(4 * strips.elements() * layout.coils());
      workers = new Worker[Math.min(squares.length, threads)];
      Arrays.setAll(workers, _ -> new Worker(owner));
      packPoint = (task, _) -> packPoint(task / pieces, task % pieces);
      packSteps = (task, worker) -> workers[worker].packSteps(task);
      throughCoil = (task, worker) -> workers[worker].throughCoil(task);
      unpackSteps = (task, worker) -> workers[worker].unpackSteps(task);
      workspace = owner.handOver();
    }

    @Override
    public void convolveWith(View spectra) {
      convolution.convolveWith(spectra);
    }

    @Override
    public double linearise(long toSteps, long atBands, long atImages, long slopes, long y) {
      givenImages = atImages;
      givenJacobian = slopes;
      data = y;
      Pool.run(strips.problems * pieces, workers.length, packPoint);
      run(true, toSteps, atBands);
      return Arrays.stream(squares).sum();
    }

    @Override
    public void normal(long fromSteps, long fromBands) {
      run(false, fromSteps, fromBands);
    }

    @Override
    public void close() {
      workspace.close();
    }

    private void run(boolean move, long newSteps, long newBands) {
      moving = move;
      givenSteps = newSteps;
      givenBands = newBands;
      int tasks = jacobian == null ? strips.problems * pieces : pieces;
      Pool.run(moving ? 0 : tasks, workers.length, packSteps);
      Pool.run(squares.length, workers.length, throughCoil);
      Pool.run(shares > 1 ? 1 : 0, 1, sumShares);
      Pool.run(tasks, workers.length, unpackSteps);
    }

    private void sumShares() {
      for (long at = 0; at < setBandsBytes; at += Float.BYTES) {
        float sum = 0;
        for (int share = 0; share < shares; share++) {
          sum += Raw.getFloat(partialBands + share * setBandsBytes + at);
        }
        Raw.setFloat(givenBands + at, sum);
      }
    }

    private void packPoint(int frame, int piece) {
      pack(images, givenImages, frame, piece);
      if (jacobian != null) {
        jacobian.take(givenJacobian, frame, piece);
      }
    }

    private void pack(long target, long source, int frame, int piece) {
      strips.packSets(
          at(target, frame, piece),
          source + strips.offset(frame, strips.imageStrides),
          piece % strips.count,
          piece / strips.count);
    }

    private long at(long array, int image, int piece) {
      return array + image * imageBytes + piece * pieceBytes;
    }

    private long filtered(int frame, int coil, int piece) {
      return filtered
          + (((long) frame * pieces + piece) * layout.coils() + coil) * strips.lineBytes;
    }

    private final class Worker implements GroupConvolution.Blocks {
      private final GroupConvolution.Runner runner;
      private final long room;
      private final long hybrids;
      private final long spare;
      private final long parameters;

      /** A coil's change and its sum over frames; only one piece, if it serves only one group. */
      private final long change;

      private final long sum;
      private final long pitch;
      private int task;
      private int map;
      private int firstFrame;
      private boolean first;
      private boolean last;

      Worker(Workspace owner) {
        runner = convolution.new Runner(this, owner);
        room = owner.allocate(bands.roomBytes());
        hybrids = owner.allocateZeros(strips.sets * bands.hybridBytes());
        spare = owner.allocate(pieceBytes + (jacobian == null ? 0 : jacobian.pieceBytes));
        parameters = spare + pieceBytes;
        pitch = groupsOf[0].length > 1 ? pieceBytes : 0;
        change = owner.allocate(Math.max(pieceBytes, pieces * pitch));
        sum = owner.allocate(Math.max(pieceBytes, pieces * pitch));
      }

      void throughCoil(int newTask) {
        task = newTask;
        map = task / shares;
        int share = task % shares;
        squares[task] = 0;
        for (int set = 0; set < strips.sets; set++) {
          bands.toHybrid(hybrid(set, 0), givenBands + bandOffset(set), room);
        }
        int[] groups = groupsOf[map / layout.coils()];
        int from = groups.length * share / shares;
        int to = groups.length * (share + 1) / shares;
        for (int i = from; i < to; i++) {
          first = i == from;
          last = i == to - 1;
          firstFrame = groups[i] * layout.coupled();
          runner.run(layout.spectrumOf()[groups[i]]);
        }
        for (int set = 0; set < strips.sets; set++) {
          bands.fromHybrid(
              (shares > 1 ? partialBands + share * setBandsBytes : givenBands) + bandOffset(set),
              hybrid(set, 0),
              room);
        }
      }

      @Override
      public void read(int member, int piece, long block) {
        long point = at(maps, map, piece);
        // Of the shares of a coil, only the first keeps its map.
        long expanded = moving && task % shares == 0 ? point : change + piece * pitch;
        long image = at(images, firstFrame + member, piece);
        long step = at(steps, firstFrame + member, piece);
        for (int set = 0; set < strips.sets; set++) {
          long to = set * strips.lineBytes;
          if (first && member == 0) {
            bands.toImage(expanded + to, hybrid(set, piece), room);
          }
          if (moving) {
            LaneProducts.expand(block, expanded + to, image + to, strips.length, set > 0);
          } else {
            LaneProducts.expandTwo(
                block, point + to, step + to, expanded + to, image + to, strips.length, set > 0);
          }
        }
      }

      @Override
      public void write(int member, int piece, long block, int[] positions) {
        int frame = firstFrame + member;
        int coil = map % layout.coils();
        long kept = filtered(frame, coil, piece);
        if (moving) {
          long index = (long) frame * layout.coils() + coil;
          long measured = data + index * coilImage.elements() * View.ELEMENT;
          coilImage.packSets(spare, measured, piece % strips.count, piece / strips.count);
          LaneProducts.subtractMirrored(kept, spare, block, positions, strips.length);
          squares[task] += Runs.dot(kept, kept, spare, 2 * strips.length);
        }
        long total = sum + piece * pitch;
        if (first && member == 0) {
          LaneMoves.pad(total, 0, strips.sets * strips.length);
        }
        for (int set = 0; set < strips.sets; set++) {
          long to = set * strips.lineBytes;
          long image = at(images, frame, piece) + to;
          if (set == 0 && !moving) {
            LaneProducts.keepAndReduce(kept, total, image, block, positions, strips.length);
          } else {
            LaneProducts.reduce(total + to, image, kept, inOrder, strips.length);
          }
          if (last && member == layout.coupled() - 1) {
            bands.fromImage(hybrid(set, piece), total + to, room);
          }
        }
      }

      /** With parameters, a task is one piece of all frames. */
      void packSteps(int index) {
        if (jacobian == null) {
          pack(steps, givenSteps, index / pieces, index % pieces);
          return;
        }
        jacobian.packMaps(parameters, givenSteps, index);
        for (int frame = 0; frame < strips.problems; frame++) {
          jacobian.apply(at(steps, frame, index), parameters, frame, index);
        }
      }

      void unpackSteps(int index) {
        int piece = index % pieces;
        if (jacobian == null) {
          sumCoils(index / pieces, piece);
          long out = givenSteps + strips.offset(index / pieces, strips.imageStrides);
          strips.unpackSets(out, spare, piece % strips.count, piece / strips.count);
          return;
        }
        LaneMoves.pad(parameters, 0, layout.parameters() * strips.length);
        for (int frame = 0; frame < strips.problems; frame++) {
          sumCoils(frame, piece);
          jacobian.addAdjoint(parameters, spare, frame, piece);
        }
        jacobian.unpackMaps(givenSteps, parameters, piece);
      }

      private void sumCoils(int frame, int piece) {
        long point = at(maps, layout.mapsOf()[frame / layout.coupled()] * layout.coils(), piece);
        LaneMoves.pad(spare, 0, strips.sets * strips.length);
        for (int coil = 0; coil < layout.coils(); coil++, point += imageBytes) {
          for (long to = 0; to < pieceBytes; to += strips.lineBytes) {
            LaneProducts.reduce(
                spare + to, point + to, filtered(frame, coil, piece), inOrder, strips.length);
          }
        }
      }

      private long hybrid(int set, int piece) {
        return hybrids + set * bands.hybridBytes() + piece * bands.pieceBytes;
      }

      private long bandOffset(int set) {
        long frame = map / layout.coils();
        return ((frame * strips.sets + set) * layout.coils() + map % layout.coils())
            * bands.bandBytes;
      }
    }
  }
}
