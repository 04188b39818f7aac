package io.github.bartj.internal.pulseq;

import static io.github.bartj.internal.pulseq.Lattice.TOLERANCE;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The Cartesian grid of a sequence whose readouts are parallel lines. */
public final class Grid {
  private static final int PROBES = 16;

  /** Rounded delays part the two directions by up to this, which is corrected as a ghost. */
  private static final double BETWEEN_DIRECTIONS = 0.25;

  private final int[] axes;
  private final List<Lattice> lattices;
  private final double step;
  private final double offset;
  private final boolean firstDescends;
  private final @Nullable Trapezoid trapezoid;
  private int before;
  private int after;
  private int longest;

  /**
   * Where a readout lies.
   *
   * @param centre its sample at the centre of k-space, counted once it runs forwards
   */
  public record Line(int line, int partition, int centre, boolean reversed) {}

  /**
   * A readout gradient that is sampled on its ramps.
   *
   * @param delay from its start to the start of sampling
   */
  public record Trapezoid(double ramp, double flatTop, double delay, double duration) {
    private static @Nullable Trapezoid under(Acquisition one) {
      for (Gradient gradient : one.gradients.channels()) {
        Waveform shape = gradient.shape();
        double delay = one.window.delay() - gradient.delay();
        double duration = one.window.end() - one.window.delay();
        if (shape.pieces() == 3 && gradient.value(one.window.time(one.samples() / 2.0)) != 0) {
          return new Trapezoid(shape.corner(1), shape.corner(2) - shape.corner(1), delay, duration);
        }
      }
      return null;
    }

    /** The share of its sampled path that a readout has behind it after a share of its time. */
    private double progress(double share) {
      Waveform shape =
          Waveform.through(
              new double[] {0, ramp, ramp + flatTop, 2 * ramp + flatTop},
              new double[] {0, 1, 1, 0});
      double start = shape.area(delay);
      return (shape.area(delay + share * duration) - start)
          / (shape.area(delay + duration) - start);
    }
  }

  private Grid(int[] axes, List<Lattice> lattices, Acquisition first, @Nullable Trapezoid ramps) {
    this.axes = axes;
    this.lattices = lattices;
    this.trapezoid = ramps;
    step = Math.abs(end(first) - start(first)) / first.samples();
    // Samples half a step to each side of the centre have it at n/2, as the FFT has.
    offset = centre(first) - Math.floor(centre(first) + 0.7);
    firstDescends = end(first) < start(first);
  }

  /** Finds the grid on which all of these readouts lie, if there is one. */
  static Optional<Grid> of(Sequence sequence, Space space, List<Acquisition> imaging) {
    int[] axes = space.axes();
    List<Lattice> lattices = new ArrayList<>();
    for (int axis : new int[] {axes[1], axes[2]}) {
      double[] positions = imaging.stream().mapToDouble(one -> middle(one)[axis]).toArray();
      Optional<Lattice> lattice =
          space.encodes(axis)
              ? Lattice.through(positions, space.field(axis), sequence.field(axis) > 0)
              : Optional.of(Lattice.SINGLE);
      if (lattice.isEmpty()) {
        return Optional.empty();
      }
      lattices.add(lattice.get());
    }
    Acquisition first = imaging.getFirst();
    Grid even = new Grid(axes, lattices, first, null);
    Grid grid =
        even.place(first).isPresent()
            ? even
            : new Grid(axes, lattices, first, Trapezoid.under(first));
    return imaging.stream().allMatch(grid::include) ? Optional.of(grid) : Optional.empty();
  }

  /** The spacing of the samples along axis 0, 1 or 2 of the image, after any regridding. */
  public double step(int axis) {
    return axis == 0 ? step : lattices.get(axis - 1).step();
  }

  public int size(int axis) {
    int samples = Math.abs(before - after) <= 2 ? before + after : 2 * Math.max(before, after);
    return axis == 0 ? samples : lattices.get(axis - 1).size();
  }

  /** How many steps the samples cover along an axis, with the part that they mirror. */
  int extent(int axis) {
    // Readouts that are a sample apart need a longer array, but resolve no more.
    return axis == 0 && size(0) <= longest + 2 ? longest : size(axis);
  }

  /** The index of the centre of k-space along axis 1 or 2. */
  public int centre(int axis) {
    return lattices.get(axis - 1).centre();
  }

  private double centre(Acquisition one) {
    return -Math.min(start(one), end(one)) / step - 0.5;
  }

  public Optional<Trapezoid> trapezoid() {
    return Optional.ofNullable(trapezoid);
  }

  /** A readout's place, if it is a line like the grid's. */
  Optional<Line> place(Acquisition one) {
    int samples = one.samples();
    double start = start(one);
    double length = end(one) - start;
    double centre = centre(one) - offset;
    double allowed = (length < 0) == firstDescends ? TOLERANCE : BETWEEN_DIRECTIONS;
    boolean fits =
        Math.abs(Math.abs(length) / step - samples) < TOLERANCE
            && Math.abs(centre - Math.rint(centre)) < allowed
            && Math.rint(centre) > 0
            && Math.rint(centre) < samples
            // Regridding takes whole lines, which look the same in both directions.
            && (trapezoid == null || Math.abs(centre(one) - (samples - 1) / 2.0) < 0.5);
    double[] middle = middle(one);
    for (int probe = 0; probe <= PROBES && fits; probe++) {
      double sample = (samples - 1.0) * probe / PROBES;
      double share = (sample + 0.5) / samples;
      double[] k = one.position(sample);
      double expected = start + length * (trapezoid == null ? share : trapezoid.progress(share));
      fits = Math.abs(k[axes[0]] - expected) < TOLERANCE * step;
      for (int axis = 1; axis < 3; axis++) {
        fits &= Math.abs(k[axes[axis]] - middle[axes[axis]]) < 2 * TOLERANCE * step(axis);
      }
    }
    int line = lattices.get(0).index(middle[axes[1]]);
    int partition = lattices.get(1).index(middle[axes[2]]);
    fits &= line >= 0 && line < size(1) && partition >= 0 && partition < size(2);
    return fits
        ? Optional.of(new Line(line, partition, (int) Math.rint(centre), length < 0))
        : Optional.empty();
  }

  private boolean include(Acquisition one) {
    Optional<Line> line = place(one);
    if (line.isPresent()) {
      longest = Math.max(longest, one.samples());
      before = Math.max(before, line.get().centre());
      after = Math.max(after, one.samples() - line.get().centre());
    }
    return line.isPresent();
  }

  private double start(Acquisition one) {
    return one.position(-0.5)[axes[0]];
  }

  private double end(Acquisition one) {
    return one.position(one.samples() - 0.5)[axes[0]];
  }

  private static double[] middle(Acquisition one) {
    return one.position((one.samples() - 1) / 2.0);
  }
}
