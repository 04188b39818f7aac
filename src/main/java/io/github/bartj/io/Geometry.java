package io.github.bartj.io;

import io.github.bartj.array.Shape;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Locale;

/**
 * Where an image's voxels lie, in millimetres and DICOM's patient coordinates: x to the patient's
 * left, y to the back and z to the head.
 *
 * @param origin the centre of the first voxel
 * @param read the step from one voxel to the next along axis 0
 * @param phase the step along axis 1
 * @param slice the step along axis 2, or from slice to slice if that axis has size 1
 * @param oriented false if only the steps' lengths are known
 * @param timeStep the seconds from one frame of a series to the next, or 0 if they are not known
 */
public record Geometry(
    Vector origin, Vector read, Vector phase, Vector slice, boolean oriented, double timeStep) {
  /** A point or a step in space. */
  public record Vector(double x, double y, double z) {
    /** Returns the three floats at an offset in a file's header. */
    public static Vector read(ByteBuffer header, int offset) {
      return new Vector(
          header.getFloat(offset), header.getFloat(offset + 4), header.getFloat(offset + 8));
    }

    /** Returns this plus a multiple of another. */
    public Vector plus(double factor, Vector other) {
      return new Vector(x + factor * other.x, y + factor * other.y, z + factor * other.z);
    }

    /** Returns a multiple of this. */
    public Vector times(double factor) {
      return new Vector(factor * x, factor * y, factor * z);
    }

    /** Returns the scalar product. */
    public double dot(Vector other) {
      return x * other.x + y * other.y + z * other.z;
    }

    /** Returns the vector product. */
    public Vector cross(Vector other) {
      return new Vector(
          y * other.z - z * other.y, z * other.x - x * other.z, x * other.y - y * other.x);
    }

    /** Returns the length. */
    public double length() {
      return Math.sqrt(dot(this));
    }

    /** Returns this scaled to length 1. */
    public Vector direction() {
      return times(1 / length());
    }

    /** Returns this turned by the unit quaternion with these scalar and vector parts. */
    public Vector rotated(double scalar, Vector axis) {
      Vector across = axis.cross(this);
      return plus(2 * scalar, across).plus(2, axis.cross(across));
    }

    @Override
    public String toString() {
      return String.format(Locale.ROOT, "(%.2f, %.2f, %.2f)", x, y, z);
    }
  }

  /** Refuses an origin that is not finite, and steps that span no volume. */
  public Geometry {
    if (!(timeStep >= 0 && Double.isFinite(timeStep))) {
      throw new IllegalArgumentException("the time step must be 0 or more, not " + timeStep);
    }
    double volume = Math.abs(read.cross(phase).dot(slice));
    if (!(volume > 0 && Double.isFinite(volume + origin.length()))) {
      throw new IllegalArgumentException(
          "the steps "
              + read
              + ", "
              + phase
              + " and "
              + slice
              + " from "
              + origin
              + " are no grid");
    }
  }

  /** Makes the geometry of an image that has no time step. */
  public Geometry(Vector origin, Vector read, Vector phase, Vector slice, boolean oriented) {
    this(origin, read, phase, slice, oriented, 0);
  }

  /** Returns the same grid with this many seconds from frame to frame. */
  public Geometry withTimeStep(double seconds) {
    return new Geometry(origin, read, phase, slice, oriented, seconds);
  }

  /** Returns the geometry of voxels whose size alone is known. */
  public static Geometry ofVoxelSize(double read, double phase, double slice) {
    return new Geometry(
        new Vector(0, 0, 0),
        new Vector(read, 0, 0),
        new Vector(0, phase, 0),
        new Vector(0, 0, slice),
        false);
  }

  /** Returns the geometry in which the voxel at half of each of the matrix's sizes is here. */
  public static Geometry about(
      Vector centre, Shape matrix, Vector read, Vector phase, Vector slice) {
    long[] sizes = matrix.sizes();
    Arrays.setAll(sizes, axis -> -(matrix.size(axis) / 2));
    return new Geometry(centre, read, phase, slice, true)
        .from((double) sizes[0], (double) sizes[1], (double) sizes[2]);
  }

  /** Returns the centre of the voxel with these indices. */
  public Vector position(double i, double j, double k) {
    return origin.plus(i, read).plus(j, phase).plus(k, slice);
  }

  /** Returns the geometry of the part of the image that starts at these indices. */
  public Geometry from(double i, double j, double k) {
    return new Geometry(position(i, j, k), read, phase, slice, oriented, timeStep);
  }

  @Override
  public String toString() {
    return String.format(
        Locale.ROOT,
        "%.4g x %.4g x %.4g mm, %s%s",
        read.length(),
        phase.length(),
        slice.length(),
        oriented ? "the first at " + origin : "orientation unknown",
        timeStep > 0 ? String.format(Locale.ROOT, ", %.4g s a frame", timeStep) : "");
  }
}
