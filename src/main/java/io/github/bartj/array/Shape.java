package io.github.bartj.array;

import io.github.bartj.internal.memory.View;
import java.util.Arrays;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/** The sizes of an array along its sixteen axes. Immutable. */
public final class Shape {
  /** The most elements that an array can have: 2^56. */
  public static final long MAX_ELEMENTS = 1L << 56;

  private final long[] sizes;
  private final long elements;

  private Shape(long[] sizes, long elements) {
    this.sizes = sizes;
    this.elements = elements;
  }

  /** Returns the shape with these leading sizes; every further axis has size 1. */
  public static Shape of(long... sizes) {
    long[] all = new long[View.AXES];
    Arrays.fill(all, 1);
    long elements = 1;
    for (int axis = 0; axis < sizes.length; axis++) {
      long size = sizes[axis];
      if (size < 1) {
        throw new IllegalArgumentException(
            "axis " + axis + " has size " + size + "; the least is 1");
      }
      if (size > MAX_ELEMENTS / elements) {
        throw new IllegalArgumentException(
            "the sizes " + Arrays.toString(sizes) + " give more than 2^56 elements");
      }
      if (axis < View.AXES) {
        all[axis] = size;
      } else if (size > 1) {
        throw new IllegalArgumentException(
            "axis " + axis + " has size " + size + ", but an array has only axes 0 to 15");
      }
      elements *= size;
    }
    return new Shape(all, elements);
  }

  /** Returns the size along an axis. */
  public long size(Axis axis) {
    return sizes[axis.index()];
  }

  /** Returns the size along the axis at a position from 0 to 15. */
  public long size(int axis) {
    return size(Axis.of(axis));
  }

  /** Returns all sixteen sizes. */
  public long[] sizes() {
    return sizes.clone();
  }

  /** Returns the product of the sizes. */
  public long elements() {
    return elements;
  }

  /** Returns the number of axes up to the last one whose size is above 1, and at least 1. */
  public int rank() {
    int rank = sizes.length;
    while (rank > 1 && sizes[rank - 1] == 1) {
      rank--;
    }
    return rank;
  }

  /** Returns the axes whose size is above 1. */
  public Axis[] axes() {
    return Arrays.stream(Axis.values()).filter(axis -> size(axis) > 1).toArray(Axis[]::new);
  }

  /** Returns this shape with another size along one axis. */
  public Shape with(Axis axis, long size) {
    long[] changed = sizes();
    changed[axis.index()] = size;
    return of(changed);
  }

  /** Returns this shape with size 1 along the given axes. */
  public Shape without(Axis... axes) {
    long[] changed = sizes();
    for (Axis axis : axes) {
      changed[axis.index()] = 1;
    }
    return of(changed);
  }

  /** Returns this shape with size 1 along all but the given axes. */
  public Shape only(Axis... axes) {
    return without(Axis.fromMask(~Axis.mask(axes) & 0xffff));
  }

  /** Returns the shape that both broadcast to: along each axis they agree, or one has size 1. */
  public Shape broadcast(Shape other) {
    long[] joint = sizes();
    for (int axis = 0; axis < joint.length; axis++) {
      if (joint[axis] == 1) {
        joint[axis] = other.sizes[axis];
      }
    }
    Shape shape = of(joint);
    other.requireBroadcastsTo(shape, "the second shape", "the first");
    return shape;
  }

  /** Throws, naming the axis, unless this shape equals the expected one. */
  public void require(Shape expected, String name) {
    for (int axis = 0; axis < sizes.length; axis++) {
      if (sizes[axis] != expected.sizes[axis]) {
        throw new IllegalArgumentException(
            name
                + " has shape "
                + this
                + " but must have "
                + expected
                + ": "
                + Axis.of(axis).describe()
                + " has size "
                + sizes[axis]
                + ", not "
                + expected.sizes[axis]);
      }
    }
  }

  /** Throws, naming the axis, unless each size is 1 or the target's. */
  public void requireBroadcastsTo(Shape target, String name, String targetName) {
    for (int axis = 0; axis < sizes.length; axis++) {
      if (sizes[axis] != 1 && sizes[axis] != target.sizes[axis]) {
        throw new IllegalArgumentException(
            Axis.of(axis).describe()
                + " has size "
                + sizes[axis]
                + " in "
                + name
                + " ("
                + this
                + ") but "
                + target.sizes[axis]
                + " in "
                + targetName
                + " ("
                + target
                + ")");
      }
    }
  }

  /** Returns the indices, one per axis up to the rank, of a position in column-major order. */
  public long[] indices(long position) {
    long[] indices = new long[rank()];
    long rest = position;
    for (int axis = 0; axis < indices.length; axis++) {
      indices[axis] = rest % sizes[axis];
      rest /= sizes[axis];
    }
    return indices;
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Shape shape && Arrays.equals(sizes, shape.sizes);
  }

  @Override
  public int hashCode() {
    return Arrays.hashCode(sizes);
  }

  /** Returns the sizes up to the rank, such as {@code 320x320x1x8}. */
  @Override
  public String toString() {
    StringJoiner text = new StringJoiner("x");
    for (int axis = 0, rank = rank(); axis < rank; axis++) {
      text.add(Long.toString(sizes[axis]));
    }
    return text.toString();
  }
}
