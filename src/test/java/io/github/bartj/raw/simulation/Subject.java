package io.github.bartj.raw.simulation;

import io.github.bartj.array.Axis;
import io.github.bartj.array.Complex;
import io.github.bartj.array.ComplexArray;
import io.github.bartj.array.Shape;
import java.util.Arrays;
import java.util.SplittableRandom;

/** A head inside a ring of coils. Positions are in fields of view, from the image's centre. */
final class Subject {
  private final Protocol protocol;
  private final double[] halfAxes;
  private final double[] centre;
  private final double[] phaseSlopes;
  private final double turn;

  Subject(Protocol protocol) {
    this.protocol = protocol;
    SplittableRandom random = new SplittableRandom(protocol.seed() + 1).split();
    double across =
        protocol.has(Protocol.Trait.WIDE)
            ? random.nextDouble(0.52, 0.62)
            : random.nextDouble(0.3, 0.44);
    halfAxes = new double[] {random.nextDouble(0.3, 0.44), across};
    centre = random.doubles(2, -0.03, 0.03).toArray();
    phaseSlopes = random.doubles(3, -2, 2).toArray();
    turn = random.nextDouble(2 * Math.PI);
  }

  /** The object of one frame, on a grid of the image's voxels. Frame -1 is a reference scan's. */
  ComplexArray object(Shape grid, int slice, int frame) {
    if (protocol.has(Protocol.Trait.EMPTY_SLICE) && slice == protocol.seed() % protocol.slices()) {
      return ComplexArray.zeros(grid);
    }
    boolean changes = protocol.has(Protocol.Trait.CHANGING) && frame >= 0;
    double scalp = changes ? recovery(frame, 0.6) : frame < 0 ? 0.7 : 1;
    double brain = changes ? 0.5 * recovery(frame, 1.5) : frame < 0 ? 0.6 : 0.5;
    double fluid = changes ? 0.9 * recovery(frame, 4) : frame < 0 ? 0.5 : 0.9;
    double drift = changes ? frame : 0;
    return ComplexArray.generate(
        grid,
        at -> {
          double x = place(grid, at, 0) - centre[0];
          double y = place(grid, at, 1) - centre[1];
          double z = place(grid, at, 2);
          double size = 1 - 0.5 * z * z - 0.08 * slice;
          double a = size * halfAxes[0];
          double b = size * halfAxes[1];
          double value =
              scalp * inside(x, y, a, b)
                  + (brain - scalp) * inside(x, y, 0.85 * a, 0.85 * b)
                  + (fluid - brain) * inside(x - 0.3 * a, y + 0.3 * b + 0.1 * z, 0.25 * a, 0.2 * b)
                  - 0.8 * brain * inside(x + 0.4 * a, y - 0.1 * b, 0.12 * a, 0.4 * b);
          double phase = phaseSlopes[0] * x + phaseSlopes[1] * y + phaseSlopes[2] * z + 3 * x * y;
          return Complex.polar(value, phase + drift * (0.8 + y));
        });
  }

  /** Loops whose fields fall off with distance, and do not repeat with the field of view. */
  ComplexArray coils(Shape grid, int slice) {
    int count = protocol.coils();
    double[] cosines = new double[count];
    double[] sines = new double[count];
    Arrays.setAll(cosines, coil -> Math.cos(turn + 2 * Math.PI * coil / count));
    Arrays.setAll(sines, coil -> Math.sin(turn + 2 * Math.PI * coil / count));
    return ComplexArray.generate(
        grid.with(Axis.COIL, count),
        at -> {
          int coil = (int) at[3];
          double x = place(grid, at, 0) - (halfAxes[0] + 0.2) * cosines[coil];
          double y = place(grid, at, 1) - (halfAxes[1] + 0.2) * sines[coil];
          double z = 0.5 * place(grid, at, 2) + 0.1 * slice + (coil % 2 == 0 ? 0.15 : -0.15);
          double reach = count == 1 ? 1 : 0.2;
          double phase = coil + 2.5 * (x * sines[coil] - y * cosines[coil]) + z;
          return Complex.polar(Math.pow(1 + (x * x + y * y + z * z) / reach, -1.5), phase);
        });
  }

  private static double recovery(int frame, double time) {
    return 1 - 2 * Math.exp(-(frame + 0.5) / time);
  }

  /** An ellipse whose edge is about a voxel wide. */
  private double inside(double x, double y, double a, double b) {
    double voxels =
        (1 - Math.sqrt(x * x / a / a + y * y / b / b))
            * Math.sqrt(a * b)
            * (double) protocol.matrix().size(0);
    return Math.clamp(0.5 + 0.7 * voxels, 0, 1);
  }

  private double place(Shape grid, long[] at, int axis) {
    long middle = grid.size(axis) / 2;
    return (double) (at[axis] - middle) / (double) protocol.matrix().size(axis);
  }
}
