package io.github.bartj.raw.route;

import io.github.bartj.array.Axis;
import io.github.bartj.array.Shape;
import io.github.bartj.raw.source.Encoding;
import io.github.bartj.raw.source.Source;

/**
 * What all pieces of one run share.
 *
 * @param grid k-space after padding with zeros
 * @param solved the grid without readout oversampling
 * @param matrix the image, which is the middle of what is solved
 */
record Plan(
    Source source,
    Choices choices,
    Journal journal,
    Lines lines,
    boolean cartesian,
    Shape grid,
    Shape solved,
    Shape matrix) {

  /** The axes along which the coils see other anatomy, so that each position has its own maps. */
  static Axis[] sliceAxes() {
    return new Axis[] {Axis.SLICE, Axis.BATCH};
  }

  /** The axes whose positions share their slice's maps. */
  static Axis[] frameAxes(Shape kspace) {
    return kspace
        .without(Axis.spatial())
        .without(Axis.COIL, Axis.AVERAGE)
        .without(sliceAxes())
        .axes();
  }

  static Plan of(Source source, Choices choices, Journal journal) {
    Encoding encoding = source.encoding();
    Lines lines = source.inspect(() -> new Lines(source, choices, journal));
    if (choices.trajectory != null || !encoding.cartesian()) {
      Shape matrix = TrajectoryReader.matrix(source, choices);
      return new Plan(source, choices, journal, lines, false, matrix, matrix, matrix);
    }
    Shape matrix = choices.matrix != null ? choices.matrix : encoding.matrix();
    Shape grid = encoding.grid();
    for (Axis axis : matrix.axes()) {
      if (grid.size(axis) == 1) {
        throw new IllegalArgumentException(
            "the matrix " + matrix + " extends along " + axis.describe() + ", unlike " + grid);
      }
      grid = grid.with(axis, Math.max(grid.size(axis), matrix.size(axis)));
    }
    Shape solved = grid;
    long samples = Math.max(matrix.size(Axis.READ), encoding.matrix().size(Axis.READ));
    if (choices.wants(Stage.OVERSAMPLING) && samples < grid.size(Axis.READ)) {
      solved = grid.with(Axis.READ, samples);
      journal.note(Stage.OVERSAMPLING, grid.size(Axis.READ) + " to " + samples + " samples");
    }
    matrix = choices.wants(Stage.CROP) ? matrix : solved;
    if (!matrix.equals(solved)) {
      journal.note(Stage.CROP, solved + " to " + matrix);
    }
    return new Plan(source, choices, journal, lines, true, grid, solved, matrix);
  }

  int coils() {
    return (int) source.shape().size(Axis.COIL);
  }
}
