package io.github.bartj.cli.fast;

import io.github.bartj.array.ArrayMath;
import io.github.bartj.array.Axis;
import io.github.bartj.array.Complex;
import io.github.bartj.array.ComplexArray;
import io.github.bartj.array.Shape;

/**
 * {@code rtnlinv} and {@code moba} hold their coils without the phases that centre a transform, and
 * then apply those with the wrong sign. So their maps, and the maps' coefficients, differ from the
 * model's by the square of that phase, which is 1 if 4 divides each size.
 */
final class GridPhase {
  private GridPhase() {}

  /** Returns the factor at a position of the grid. */
  static Complex at(long[] position, Shape grid) {
    double turns = 0;
    for (int axis = 0; axis < Axis.spatial().length; axis++) {
      long size = grid.size(axis);
      turns += (double) Math.floorMod((2 * position[axis] - size / 2) * (size / 2), size) / size;
    }
    double angle = 2 * Math.PI * (turns - Math.rint(turns));
    return new Complex(Math.cos(angle), Math.sin(angle));
  }

  /** Turns the model's maps on the whole grid into those that the commands write. */
  static ComplexArray apply(ComplexArray maps) {
    Shape grid = maps.shape().only(Axis.spatial());
    try (ComplexArray onHost = ComplexArray.generate(grid, position -> at(position, grid));
        ComplexArray phase = onHost.to(maps.device())) {
      return ArrayMath.multiply(maps, maps, phase);
    }
  }
}
