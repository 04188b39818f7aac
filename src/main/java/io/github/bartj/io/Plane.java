package io.github.bartj.io;

import io.github.bartj.array.Axis;
import io.github.bartj.array.ComplexArray;
import io.github.bartj.array.Shape;
import io.github.bartj.io.Geometry.Vector;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Two axes of an image as they are shown. If their place in the patient is known, they are shown as
 * radiologists view them: axial planes from the feet, coronal ones from the front and sagittal ones
 * from the left. Otherwise the first runs downwards.
 */
record Plane(Side right, Side down) {
  private static final Vector LEFT = new Vector(1, 0, 0);
  private static final Vector BACK = new Vector(0, 1, 0);
  private static final Vector FEET = new Vector(0, 0, -1);

  /**
   * An axis as it is shown.
   *
   * @param step from one shown voxel to the next
   */
  record Side(Axis axis, int size, boolean reversed, Vector step) {
    /** The index in the array of a position as shown. */
    int index(int shown) {
      return reversed ? size - 1 - shown : shown;
    }

    /** The initial of the side of the patient from which it starts. */
    String start() {
      int along = dominant(step);
      double component = along == 0 ? step.x() : along == 1 ? step.y() : step.z();
      return (component > 0 ? "RAF" : "LPH").substring(along, along + 1);
    }

    private Side towards(Vector wanted) {
      return step.dot(wanted) < 0 ? new Side(axis, size, true, step.times(-1)) : this;
    }

    private double alignment(Vector wanted) {
      return Math.abs(step.direction().dot(wanted));
    }
  }

  static Plane of(Shape shape, Axis first, Axis second, @Nullable Geometry geometry) {
    boolean placed = geometry != null && isSpatial(shape, first) && isSpatial(shape, second);
    Side one = side(shape, first, placed ? geometry : null);
    Side other = side(shape, second, placed ? geometry : null);
    if (!placed || geometry == null || !geometry.oriented()) {
      return new Plane(other, one);
    }
    int normal = dominant(one.step.cross(other.step));
    Vector right = normal == 0 ? BACK : LEFT;
    Vector down = normal == 2 ? BACK : FEET;
    return one.alignment(right) + other.alignment(down)
            >= other.alignment(right) + one.alignment(down)
        ? new Plane(one.towards(right), other.towards(down))
        : new Plane(other.towards(right), one.towards(down));
  }

  /** The axis along which a geometry's third step goes. */
  static Axis depth(Shape shape) {
    return shape.size(Axis.PHASE2) > 1 ? Axis.PHASE2 : Axis.SLICE;
  }

  /** The indices of a position along all axes, and not only up to the shape's rank. */
  static long[] indices(Shape shape, long position) {
    return Arrays.copyOf(shape.indices(position), Axis.values().length);
  }

  static boolean isSpatial(Shape shape, Axis axis) {
    return axis == Axis.READ || axis == Axis.PHASE1 || axis == depth(shape);
  }

  static Vector step(Geometry geometry, Axis axis) {
    return switch (axis) {
      case READ -> geometry.read();
      case PHASE1 -> geometry.phase();
      default -> geometry.slice();
    };
  }

  /** 0 for a sagittal plane, 1 for a coronal and 2 for an axial one. */
  int normal() {
    return dominant(right.step.cross(down.step));
  }

  /** The interleaved parts of the plane through these indices, row by row as shown. */
  float[] rows(ComplexArray image, long[] index) {
    ComplexArray view = image;
    for (Axis axis : image.shape().without(right.axis, down.axis).axes()) {
      view = view.slice(axis, index[axis.index()]);
    }
    view = right.reversed ? view.flip(right.axis) : view;
    view = down.reversed ? view.flip(down.axis) : view;
    boolean inOrder = right.axis.index() < down.axis.index();
    return (inOrder ? view : view.transpose(right.axis, down.axis)).toFloatArray();
  }

  private static Side side(Shape shape, Axis axis, @Nullable Geometry geometry) {
    Vector step = geometry == null ? LEFT : step(geometry, axis);
    return new Side(axis, Math.toIntExact(shape.size(axis)), false, step);
  }

  private static int dominant(Vector vector) {
    double x = Math.abs(vector.x());
    double y = Math.abs(vector.y());
    double z = Math.abs(vector.z());
    return z >= x && z >= y ? 2 : y >= x ? 1 : 0;
  }
}
