package io.github.bartj.raw.route;

import io.github.bartj.array.ArrayMath;
import io.github.bartj.array.Axis;
import io.github.bartj.array.ComplexArray;
import io.github.bartj.array.Shape;
import io.github.bartj.internal.memory.Ledger;
import java.util.Arrays;
import java.util.List;

/** Which part of Cartesian k-space was sampled, gathered a few partitions at a time. */
public final class Coverage {
  /** Simulated and quantised data hold a few true zeros. */
  private static final double ALL = 0.998;

  /** Scanners leave out at least an eighth; a smaller gap comes from skipping lines. */
  private static final double SYMMETRIC = 0.85;

  private static final int LEAST_OVERLAP = 4;

  private final Shape grid;
  private final long[] from = {Long.MAX_VALUE, Long.MAX_VALUE, Long.MAX_VALUE};
  private final long[] to = new long[3];
  private double samples;
  private double lines;

  Coverage(Shape shape) {
    grid = shape.only(Axis.spatial());
  }

  public static Coverage of(ComplexArray kspace) {
    Coverage coverage = new Coverage(kspace.shape());
    coverage.add(kspace, 0);
    return coverage;
  }

  void add(ComplexArray slab, long firstPartition) {
    try (ComplexArray pattern = sampled(slab, slab.shape().without(Axis.spatial()).axes());
        ComplexArray linePattern = sampled(pattern, Axis.READ)) {
      samples += ArrayMath.realDot(pattern, pattern);
      lines += ArrayMath.realDot(linePattern, linePattern);
      extend(Axis.READ, pattern, 0);
      extend(Axis.PHASE1, linePattern, 0);
      extend(Axis.PHASE2, linePattern, firstPartition);
    }
    if (Ledger.skipsWork()) {
      // An estimate without samples takes every other line to be measured.
      Arrays.fill(from, 0);
      Arrays.setAll(to, grid::size);
      samples = (double) grid.elements() / 2;
      lines = samples / span(Axis.READ);
    }
  }

  public boolean isEmpty() {
    return samples == 0;
  }

  public long from(Axis axis) {
    return from[axis.index()];
  }

  public long to(Axis axis) {
    return to[axis.index()];
  }

  /** The share that was sampled of the box around the samples. */
  double density() {
    return samples / span(Axis.READ) / span(Axis.PHASE1) / span(Axis.PHASE2);
  }

  boolean isFull() {
    return !isEmpty() && density() >= ALL;
  }

  /** Whether this is a volume whose positions along the readout are problems of their own. */
  boolean separates() {
    return grid.axes().length == 3
        && samples >= ALL * lines * span(Axis.READ)
        && !isPartial(Axis.READ);
  }

  /** The axes along which one side of k-space was cut short. */
  public List<Axis> partialAxes() {
    return Arrays.stream(Axis.spatial()).filter(this::isPartial).toList();
  }

  /** How far the samples reach on both sides of the centre. */
  public long overlap(Axis axis) {
    long centre = grid.size(axis) / 2;
    return Math.min(centre - from(axis), to(axis) - 1 - centre);
  }

  /** A view of the box around the samples. An axis of size 1 is left alone. */
  public ComplexArray box(ComplexArray kspace) {
    ComplexArray view = kspace;
    for (Axis axis : kspace.shape().only(Axis.spatial()).axes()) {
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

  private void extend(Axis axis, ComplexArray pattern, long offset) {
    try (ComplexArray profile = sampled(pattern, pattern.shape().without(axis).axes())) {
      float[] present = profile.magnitudes();
      for (int i = 0; i < present.length; i++) {
        if (present[i] > 0) {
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
