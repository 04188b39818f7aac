package io.github.bartj.raw.reader;

import io.github.bartj.io.Geometry.Vector;

/** A slice's centre, and the directions in which the indices of its inverse FFT rise. */
record Pose(Vector centre, Vector read, Vector phase, Vector normal) {
  private static final double TOLERANCE = 1e-3;

  /**
   * Siemens' samples carry the opposite sign of phase to the one that the inverse FFT assumes, so
   * the image runs against the gradients' directions.
   */
  Pose ofSiemens() {
    return new Pose(centre, read.times(-1), phase.times(-1), normal.times(-1));
  }

  boolean isValid() {
    return Double.isFinite(centre.length())
        && Math.abs(Math.abs(read.cross(phase).dot(normal)) - 1) < 0.01
        && Math.abs(read.length() - 1) + Math.abs(phase.length() - 1) < 0.01;
  }

  boolean isParallelTo(Pose other) {
    return read.plus(-1, other.read).length() < TOLERANCE
        && phase.plus(-1, other.phase).length() < TOLERANCE;
  }
}
