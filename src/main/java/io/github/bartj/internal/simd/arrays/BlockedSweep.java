package io.github.bartj.internal.simd.arrays;

import static io.github.bartj.internal.memory.View.ELEMENT;

import io.github.bartj.internal.kernel.Squares;
import io.github.bartj.internal.kernel.Sweep;
import io.github.bartj.internal.memory.Buffer;
import io.github.bartj.internal.memory.Holds;
import io.github.bartj.internal.memory.Raw;
import io.github.bartj.internal.memory.View;
import io.github.bartj.internal.memory.Viewed;
import io.github.bartj.internal.parallel.Pool;
import io.github.bartj.internal.simd.Lanes;
import io.github.bartj.internal.simd.Runs;
import java.util.Arrays;

/**
 * Records steps, then takes one block at a time through all of them while it is in the cache. The
 * blocks depend on the size alone, so sums have the same bits on any number of threads.
 */
final class BlockedSweep implements Sweep.Fused, Pool.Task {
  private static final int PER_VECTOR = Lanes.BYTES / ELEMENT;
  private static final int BLOCK = 1024;
  private static final int BLOCKS_PER_TASK = 4;
  private static final int MAX_TASKS = 256;
  private static final int MAX_TERMS = 48;
  private static final int TERMS_AT_ONCE = 4;
  private static final int OUTPUT_STAGE = TERMS_AT_ONCE;

  /** A cache line more than a block, so that the stages do not compete for cache sets. */
  private static final long STAGE_BYTES = (long) BLOCK * ELEMENT + 64;

  private static final Viewed[] NONE = {};

  private final Buffer stages;
  private final Worker[] workers;
  private final Holds holds = new Holds(2 * MAX_TERMS);
  private final Holds dotHolds = new Holds(2);
  private final double[] sums = new double[MAX_TASKS];

  // A sum is a first term and those that follow it. A term reads its input some elements further
  // on, circularly within each period.
  private final View[] outputs = new View[MAX_TERMS];
  private final View[] inputs = new View[MAX_TERMS];
  private final boolean[] first = new boolean[MAX_TERMS];
  private final float[] weights = new float[MAX_TERMS];
  private final long[] distances = new long[MAX_TERMS];
  private final long[] periods = new long[MAX_TERMS];
  private int terms;

  private Viewed[] shrunk = NONE;
  private Viewed[] pulls = NONE;
  private float threshold;
  private float removed;
  private float pullBase;
  private float pullGain;

  private long dotted;
  private long dottedWith;
  private long elements;
  private int tasks;

  BlockedSweep(long typicalElements) {
    workers = new Worker[Pool.workersFor(typicalElements)];
    long share = (OUTPUT_STAGE + 1) * STAGE_BYTES;
    stages = Buffer.allocate(workers.length * share);
    Arrays.setAll(workers, worker -> new Worker(stages.address() + worker * share));
  }

  @Override
  public Sweep set(Viewed out, double weight, Viewed x) {
    makeWay(View.of(out), View.of(x), false);
    return append(View.of(out), true, weight, View.of(x), 0, 0);
  }

  @Override
  public Sweep add(Viewed out, double weight, Viewed x) {
    return extend(View.of(out), weight, View.of(x), 0, 0);
  }

  @Override
  public Sweep addNeighbours(Viewed out, double weight, Viewed x, int axis, int offset) {
    View in = View.of(x);
    long stride = in.stride(axis) / ELEMENT;
    long distance = Math.floorMod(offset, in.size(axis)) * stride;
    return extend(View.of(out), weight, in, distance, stride * in.size(axis));
  }

  @Override
  public void shrink(
      Viewed[] v, Viewed[] pull, float threshold, float removed, float pullBase, float pullGain) {
    for (int i = 0; i < v.length; i++) {
      makeWay(View.of(v[i]), View.of(v[i]), false);
      makeWay(View.of(pull[i]), View.of(v[i]), false);
    }
    shrunk = v;
    pulls = pull;
    this.threshold = threshold;
    this.removed = removed;
    this.pullBase = pullBase;
    this.pullGain = pullGain;
    execute();
  }

  @Override
  public double dot(Viewed x, Viewed y) {
    resize(View.of(x), View.of(y));
    try (dotHolds) {
      dotHolds.add(View.of(x));
      dotHolds.add(View.of(y));
      dotted = View.of(x).address();
      dottedWith = View.of(y).address();
      return Squares.checkedDot(execute(), View.of(x), View.of(y));
    }
  }

  @Override
  public void flush() {
    if (terms > 0) {
      execute();
    }
  }

  @Override
  public void close() {
    stages.close();
  }

  private Sweep extend(View out, double weight, View x, long distance, long period) {
    makeWay(out, x, distance != 0);
    if (terms == 0 || outputs[terms - 1] != out) {
      append(out, true, 1, out, 0, 0);
    }
    return append(out, false, weight, x, distance, period);
  }

  private Sweep append(View out, boolean begins, double weight, View x, long ahead, long period) {
    outputs[terms] = out;
    inputs[terms] = x;
    first[terms] = begins;
    weights[terms] = (float) weight;
    distances[terms] = ahead;
    periods[terms++] = period;
    return this;
  }

  /** Neighbours lie in other blocks, so one pass must not both read them and write them. */
  private void makeWay(View out, View x, boolean readsNeighbours) {
    resize(out, x);
    boolean clash = terms + 2 > MAX_TERMS;
    for (int term = 0; term < terms; term++) {
      clash |= readsNeighbours && outputs[term].overlaps(x);
      clash |= distances[term] != 0 && inputs[term].overlaps(out);
    }
    if (clash) {
      flush();
    }
  }

  private void resize(View x, View y) {
    if (x.elements() != y.elements() || !x.isContiguous() || !y.isContiguous()) {
      throw new IllegalArgumentException("a sweep takes contiguous arrays of one size");
    }
    if (x.elements() != elements) {
      flush();
      elements = x.elements();
    }
  }

  private double execute() {
    stages.acquire();
    try (holds) {
      for (int term = 0; term < terms; term++) {
        holds.add(outputs[term]);
        holds.add(inputs[term]);
      }
      for (int i = 0; i < shrunk.length; i++) {
        holds.add(View.of(shrunk[i]));
        holds.add(View.of(pulls[i]));
      }
      tasks = Math.clamp(elements / (BLOCKS_PER_TASK * BLOCK), 1, MAX_TASKS);
      Pool.run(tasks, workers.length, this);
      double total = 0;
      for (int task = 0; task < tasks; task++) {
        total += sums[task];
      }
      return total;
    } finally {
      stages.release();
      terms = 0;
      shrunk = NONE;
      dotted = 0;
    }
  }

  @Override
  public void run(int task, int worker) {
    long whole = elements - elements % PER_VECTOR;
    long blocks = Math.ceilDiv(whole, BLOCK);
    long end = Math.min(whole, blocks * (task + 1) / tasks * BLOCK);
    double sum = 0;
    for (long start = blocks * task / tasks * BLOCK; start < end; start += BLOCK) {
      sum += workers[worker].process(start, (int) Math.min(BLOCK, end - start));
    }
    if (task == tasks - 1 && whole < elements) {
      sum += workers[worker].process(whole, (int) (elements - whole));
    }
    sums[task] = sum;
  }

  /** Works on one block: whole vectors, or the last few elements, which pass through stages. */
  private final class Worker {
    private final long memory;
    private final long[] runs = new long[TERMS_AT_ONCE];
    private final float[] factors = new float[TERMS_AT_ONCE];
    private long start;
    private int count;
    private int vectors;

    Worker(long memory) {
      this.memory = memory;
    }

    double process(long blockStart, int blockCount) {
      start = blockStart;
      count = blockCount;
      vectors = Math.ceilDiv(count, PER_VECTOR);
      int term = 0;
      while (term < terms) {
        term = sum(term);
      }
      if (shrunk.length > 0) {
        shrinkBlock();
      }
      return dotted == 0 ? 0 : Runs.dot(read(dotted, 0), read(dottedWith, 1), stage(2), vectors);
    }

    /** Adds up as many terms as one kernel takes, and returns the number of the next one. */
    private int sum(int from) {
      long out = outputs[from].address();
      int used = 0;
      if (!first[from]) {
        runs[0] = read(out, 0);
        factors[used++] = 1;
      }
      int term = from;
      do {
        runs[used] =
            distances[term] == 0 ? read(inputs[term].address(), used) : neighbours(term, used);
        factors[used++] = weights[term++];
      } while (used < TERMS_AT_ONCE && term < terms && !first[term]);
      for (int unused = used; unused < TERMS_AT_ONCE; unused++) {
        runs[unused] = runs[0];
        factors[unused] = 0;
      }
      SweepRuns.sum(target(out), factors, runs, vectors);
      deliver(out);
      return term;
    }

    private void shrinkBlock() {
      long kept = stage(1);
      Runs.clear(kept, vectors);
      for (Viewed v : shrunk) {
        SweepRuns.addSquares(kept, read(View.of(v).address(), 0), vectors);
      }
      SweepRuns.keptFractions(kept, threshold, vectors);
      for (int i = 0; i < shrunk.length; i++) {
        long v = View.of(shrunk[i]).address();
        long pull = View.of(pulls[i]).address();
        SweepRuns.weigh(target(pull), read(v, 0), kept, pullBase, pullGain, vectors);
        deliver(pull);
        SweepRuns.weigh(target(v), read(v, 0), kept, 1, -removed, vectors);
        deliver(v);
      }
    }

    private long read(long array, int stage) {
      if (count >= PER_VECTOR) {
        return array + start * ELEMENT;
      }
      Runs.clear(stage(stage), 1);
      Raw.copyElements(stage(stage), ELEMENT, array + start * ELEMENT, ELEMENT, count);
      return stage(stage);
    }

    /** Neighbours that follow each other are read in place; else their pieces are put together. */
    private long neighbours(int term, int stage) {
      long period = periods[term];
      long turn = period - distances[term];
      long phase = start % period;
      Runs.clear(stage(stage), 1);
      for (int done = 0; done < count; ) {
        int piece = (int) Math.min(count - done, (phase < turn ? turn : period) - phase);
        long from = start + done + (phase < turn ? distances[term] : -turn);
        long source = inputs[term].address() + from * ELEMENT;
        long place = stage(stage) + (long) done * ELEMENT;
        if (piece == count && count >= PER_VECTOR) {
          return source;
        } else if (piece == 1) {
          Raw.setLong(place, Raw.getLong(source));
        } else {
          Raw.copy(place, source, (long) piece * ELEMENT);
        }
        done += piece;
        phase = phase + piece == period ? 0 : phase + piece;
      }
      return stage(stage);
    }

    private long target(long array) {
      return count >= PER_VECTOR ? array + start * ELEMENT : stage(OUTPUT_STAGE);
    }

    private void deliver(long array) {
      if (count < PER_VECTOR) {
        Raw.copyElements(array + start * ELEMENT, ELEMENT, stage(OUTPUT_STAGE), ELEMENT, count);
      }
    }

    private long stage(int number) {
      return memory + number * STAGE_BYTES;
    }
  }
}
