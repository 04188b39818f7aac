package io.github.bartj.linop;

import io.github.bartj.array.ArrayMath;
import io.github.bartj.array.Axis;
import io.github.bartj.array.Complex;
import io.github.bartj.array.ComplexArray;
import io.github.bartj.array.Shape;
import java.util.Arrays;

/**
 * An object's turn about the image's centre, at half of each size, followed by its shift. It turns
 * about x, then y, then z. Angles are in radians.
 *
 * @param x the shift along the first axis
 * @param y the shift along the second
 * @param z the shift along the third
 * @param aboutX the angle from y towards z
 * @param aboutY the angle from z towards x
 * @param aboutZ the angle from x towards y
 */
public record RigidMotion(
    double x, double y, double z, double aboutX, double aboutY, double aboutZ) {
  /** Returns a motion in the plane of x and y. */
  public static RigidMotion inPlane(double x, double y, double angle) {
    return new RigidMotion(x, y, 0, 0, 0, angle);
  }

  /**
   * Returns the field with which {@link Operators#warp(Shape, ComplexArray)} moves an image by each
   * motion in turn along an axis.
   *
   * @param voxel the three sizes of a voxel, in the unit of the shifts
   */
  public static ComplexArray displacement(
      Shape image, double[] voxel, Axis axis, RigidMotion... motions) {
    if (voxel.length != 3
        || !Arrays.stream(voxel).allMatch(size -> size > 0 && Double.isFinite(size))) {
      throw new IllegalArgumentException(
          "a voxel has three sizes above 0, not " + Arrays.toString(voxel));
    }
    if (motions.length == 0
        || axis.index() <= Axis.PHASE2.index()
        || axis == Operators.DIRECTIONS) {
      throw new IllegalArgumentException(
          "give at least one motion, along an axis that holds neither space nor directions");
    }
    Shape space = image.only(Axis.spatial());
    Shape fields = Shape.of().with(axis, motions.length).with(Operators.DIRECTIONS, 3);
    try (ComplexArray field = ComplexArray.zeros(fields.broadcast(space))) {
      // The field is affine, and so a sum of one term for each axis.
      for (Axis along : Axis.spatial()) {
        int a = along.index();
        long centre = space.size(along) / 2;
        try (ComplexArray term =
            ComplexArray.generate(
                fields.with(along, space.size(along)),
                i -> {
                  int component = (int) i[Operators.DIRECTIONS.index()];
                  double moved =
                      motions[(int) i[axis.index()]].back(a, (i[a] - centre) * voxel[a])[component];
                  return new Complex(moved / voxel[component], 0);
                })) {
          ArrayMath.add(field, field, term);
        }
      }
      return field.share();
    }
  }

  /** What one coordinate of a point adds to the way back to where the point was. */
  private double[] back(int axis, double coordinate) {
    double[] angles = {aboutX, aboutY, aboutZ};
    double[] point = new double[3];
    point[axis] = coordinate - new double[] {x, y, z}[axis];
    for (int about = 2; about >= 0; about--) {
      int from = (about + 1) % 3;
      int to = (about + 2) % 3;
      Complex turned = new Complex(point[from], point[to]).times(Complex.polar(1, -angles[about]));
      point[from] = turned.real();
      point[to] = turned.imaginary();
    }
    point[axis] -= coordinate;
    return point;
  }
}
