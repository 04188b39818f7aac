package io.github.bartj.raw.route;

import io.github.bartj.array.ArrayMath;
import io.github.bartj.array.Axis;
import io.github.bartj.array.ComplexArray;
import io.github.bartj.array.Shape;
import java.util.Arrays;
import java.util.Comparator;
import java.util.Optional;
import java.util.stream.Stream;

/** How a Cartesian frame is divided: into the planes across an axis, or not at all. */
record Cut(Optional<Axis> axis) {
  static final Cut NONE = new Cut(Optional.empty());

  /** Across the first of these axes that separates. */
  static Cut across(Coverage coverage, Axis... candidates) {
    return new Cut(Stream.of(candidates).filter(coverage::separatesAlong).findFirst());
  }

  /**
   * For a route that calibrates. An axis that is too short for a calibration region goes first:
   * maps need not be smooth across planes, and the planes keep the axes that are long enough.
   */
  static Cut forCalibration(Coverage coverage, Shape grid) {
    Axis[] axes = Axis.spatial();
    Arrays.sort(axes, Comparator.comparingLong(axis -> Math.min(grid.size(axis), Slice.CENTRE)));
    // Planes with a short axis would get poor maps, so such a slab is solved whole if it must be.
    return grid.size(axes[0]) < Samples.SHORT ? across(coverage, axes[0]) : across(coverage, axes);
  }

  /** The shape of one piece. */
  Shape piece(Shape whole) {
    return axis.map(whole::without).orElse(whole);
  }

  /** A view of one piece of an array in image space. */
  ComplexArray piece(ComplexArray whole, int plane) {
    return axis.map(along -> whole.slice(along, plane)).orElse(whole);
  }

  /** Returns one piece's share of lines of k-space that are whole along the axis. */
  ComplexArray transformed(ComplexArray lines, int plane) {
    if (axis.isEmpty()) {
      return lines.share();
    }
    // One row of the inverse transform, which spares a second copy of the lines.
    try (ComplexArray wave = Transforms.wave(lines.shape(), axis.get(), plane);
        ComplexArray own = ComplexArray.allocate(piece(lines.shape()))) {
      return ArrayMath.multiply(own, lines, wave).share();
    }
  }

  /** The lines that calibration looks at: central ones, whole along the readout and the axis. */
  Shape centre(Shape kspace) {
    Shape box = kspace;
    for (Axis along : piece(kspace).only(Axis.PHASE1, Axis.PHASE2).axes()) {
      box = box.with(along, Math.min(Slice.CENTRE, kspace.size(along)));
    }
    return box;
  }
}
