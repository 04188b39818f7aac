package io.github.bartj.raw.route;

import io.github.bartj.array.ArrayMath;
import io.github.bartj.array.Axis;
import io.github.bartj.array.Complex;
import io.github.bartj.array.ComplexArray;
import io.github.bartj.array.Shape;
import io.github.bartj.internal.memory.Ledger;
import io.github.bartj.internal.memory.Raw;
import io.github.bartj.internal.memory.View;
import io.github.bartj.internal.parallel.Pool;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.stream.Stream;

/** Which part of Cartesian k-space was sampled, gathered a few partitions at a time. */
final class Coverage {
  /** Simulated and quantised data hold a few true zeros. */
  private static final double ALL = 0.998;

  /** Scanners leave out at least an eighth; a smaller gap comes from skipping lines. */
  private static final double SYMMETRIC = 0.85;

  private static final int LEAST_OVERLAP = 4;

  private final Shape grid;
  private final long[] from = {Long.MAX_VALUE, Long.MAX_VALUE, Long.MAX_VALUE};
  private final long[] to = new long[3];
  private final BitSet[] present = {new BitSet(), new BitSet(), new BitSet()};
  private double samples;

  /** For the first two axes, how many of the rows along it hold a sample. */
  private final double[] rows = new double[2];

  /** Of a volume, the rows across the partitions that hold a sample. */
  private final BitSet columns = new BitSet();

  Coverage(Shape shape) {
    grid = shape.only(Axis.spatial());
  }

  static Coverage of(ComplexArray kspace) {
    Coverage coverage = new Coverage(kspace.shape());
    coverage.add(kspace, 0);
    return coverage;
  }

  void add(ComplexArray slab, long firstPartition) {
    try (ComplexArray pattern = sampled(slab, slab.shape().without(Axis.spatial()).axes());
        ComplexArray linePattern = sampled(pattern, Axis.READ)) {
      double count = ArrayMath.realDot(pattern, pattern);
      samples += count;
      if (grid.axes().length == 3) {
        rows[0] += ArrayMath.realDot(linePattern, linePattern);
        addRows(pattern, count);
      }
      extend(Axis.READ, pattern, 0);
      extend(Axis.PHASE1, linePattern, 0);
      extend(Axis.PHASE2, linePattern, firstPartition);
    }
    if (Ledger.skipsWork()) {
      // An estimate without samples takes every other line to be measured.
      Arrays.fill(from, 0);
      Arrays.setAll(to, grid::size);
      samples = (double) grid.elements() / 2;
      rows[0] = samples / span(Axis.READ);
      rows[1] = samples;
      columns.set(0, Math.toIntExact(grid.without(Axis.PHASE2).elements()));
    }
  }

  boolean isEmpty() {
    return samples == 0;
  }

  long from(Axis axis) {
    return from[axis.index()];
  }

  long to(Axis axis) {
    return to[axis.index()];
  }

  /** The share that was sampled of the box around the samples. */
  double density() {
    return samples / span(Axis.READ) / span(Axis.PHASE1) / span(Axis.PHASE2);
  }

  boolean isFull() {
    return !isEmpty() && density() >= ALL;
  }

  /** Whether this is a volume whose positions along an axis are problems of their own. */
  boolean separatesAlong(Axis axis) {
    double count = axis == Axis.PHASE2 ? columns.cardinality() : rows[axis.index()];
    return grid.axes().length == 3 && samples >= ALL * count * span(axis) && !isPartial(axis);
  }

  /** Returns 1 in the outer part of the sampled k-space, for an array with some of its axes. */
  ComplexArray outer(Shape shape) {
    ComplexArray squares = ComplexArray.zeros(shape);
    long longest = Arrays.stream(shape.sizes()).max().orElseThrow();
    for (Axis axis : shape.axes()) {
      if (shape.size(axis) < Math.min(Samples.SHORT, longest)) {
        continue;
      }
      long centre = grid.size(axis) / 2;
      double edge = Samples.OUTER * Math.max(1, span(axis) - 1 - (double) overlap(axis));
      try (ComplexArray own =
          ComplexArray.generate(
              shape.only(axis),
              at -> new Complex(Math.pow((double) (at[axis.index()] - centre) / edge, 2), 0))) {
        ArrayMath.combine(squares, 1, squares, 1, own);
      }
    }
    return ArrayMath.nonZero(squares, ArrayMath.softThreshold(squares, squares, 1));
  }

  /** Whether the central box of at most this size has no gap. An estimate takes it to have none. */
  static boolean hasFullCentre(ComplexArray kspace, int size) {
    Shape box = kspace.shape();
    for (Axis axis : Axis.spatial()) {
      box = box.with(axis, Math.min(size, box.size(axis)));
    }
    try (ComplexArray sampled = sampled(kspace.centre(box), Axis.COIL)) {
      return Ledger.skipsWork()
          || ArrayMath.realDot(sampled, sampled) == (double) sampled.shape().elements();
    }
  }

  /**
   * Whether some axis has no two neighbouring positions with samples, so that aliases are whole.
   */
  boolean skipsRegularly() {
    return Stream.of(grid.axes())
        .map(axis -> present[axis.index()])
        .anyMatch(own -> own.cardinality() > 1 && !own.intersects(own.get(1, own.length())));
  }

  boolean hasGapsAlong(Axis axis) {
    return present[axis.index()].cardinality() < span(axis);
  }

  /** The axes along which one side of k-space was cut short. */
  List<Axis> partialAxes() {
    return Arrays.stream(Axis.spatial()).filter(this::isPartial).toList();
  }

  /** How far the samples reach on both sides of the centre. */
  long overlap(Axis axis) {
    long centre = grid.size(axis) / 2;
    return Math.min(centre - from(axis), to(axis) - 1 - centre);
  }

  /** A view of the box around the samples. An axis of size 1 is left alone. */
  ComplexArray box(ComplexArray kspace) {
    return box(kspace, Axis.spatial());
  }

  ComplexArray box(ComplexArray kspace, Axis... axes) {
    ComplexArray view = kspace;
    for (Axis axis : kspace.shape().only(axes).axes()) {
      view = view.range(axis, from(axis), to(axis));
    }
    return view;
  }

  private boolean isPartial(Axis axis) {
    double longer = span(axis) - 1 - (double) overlap(axis);
    return !isEmpty()
        && overlap(axis) >= LEAST_OVERLAP
        && overlap(axis) + 1 / density() < SYMMETRIC * longer;
  }

  private double span(Axis axis) {
    return (double) (to(axis) - from(axis));
  }

  private void addRows(ComplexArray pattern, double sampleCount) {
    if (sampleCount == (double) pattern.shape().elements()) {
      rows[1] += sampleCount / (double) pattern.size(Axis.PHASE1);
      columns.set(0, Math.toIntExact(grid.without(Axis.PHASE2).elements()));
      return;
    }
    try (ComplexArray acrossLines = sampled(pattern, Axis.PHASE1);
        ComplexArray acrossPartitions = sampled(pattern, Axis.PHASE2)) {
      rows[1] += ArrayMath.realDot(acrossLines, acrossLines);
      // Without a copy on the heap, which a volume's many slabs would churn.
      long first = View.of(acrossPartitions).address();
      int count = Math.toIntExact(acrossPartitions.shape().elements());
      Pool.alone(
          () -> {
            for (int i = 0; i < count; i++) {
              if (Raw.getFloat(first + (long) i * View.ELEMENT) != 0) {
                columns.set(i);
              }
            }
          });
    }
  }

  private void extend(Axis axis, ComplexArray pattern, long offset) {
    try (ComplexArray profile = sampled(pattern, pattern.shape().without(axis).axes())) {
      float[] norms = profile.magnitudes();
      for (int i = 0; i < norms.length; i++) {
        if (norms[i] > 0) {
          present[axis.index()].set(Math.toIntExact(offset + i));
          from[axis.index()] = Math.min(from(axis), offset + i);
          to[axis.index()] = Math.max(to(axis), offset + i + 1);
        }
      }
    }
  }

  /** 1 where there is a sample anywhere along the given axes. */
  static ComplexArray sampled(ComplexArray kspace, Axis... across) {
    ComplexArray energy = ArrayMath.rss(kspace, across);
    return ArrayMath.nonZero(energy, energy);
  }
}
