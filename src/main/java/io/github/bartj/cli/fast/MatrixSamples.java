package io.github.bartj.cli.fast;

import io.github.bartj.array.ArrayMath;
import io.github.bartj.array.Axis;
import io.github.bartj.array.ComplexArray;
import io.github.bartj.array.Shape;
import io.github.bartj.internal.memory.Workspace;
import io.github.bartj.linop.Trajectory;
import org.jspecify.annotations.Nullable;

/**
 * A trajectory as BART's commands see it on one matrix. Unless k-space is periodic, BART's
 * transform leaves out the samples beyond the matrix, which scripts use to get a small image. Its
 * Toeplitz product always wraps them around.
 */
final class MatrixSamples implements AutoCloseable {
  private final Workspace workspace = new Workspace();
  private final Trajectory trajectory;
  private final @Nullable ComplexArray inside;

  /** The caller keeps {@code given}. */
  MatrixSamples(Trajectory given, Shape matrix, boolean periodic) throws NotCovered {
    try (Trajectory wrapped = given.wrapped(matrix)) {
      if (!wrapped.fits(matrix)) {
        throw new NotCovered(
            "the trajectory does not fit the matrix " + matrix.only(Axis.spatial()));
      }
      inside = periodic || !given.leaves(matrix) ? null : workspace.own(given.inside(matrix));
      trajectory = workspace.own(wrapped.to(given.device()));
    }
  }

  /** The positions, all within the matrix. */
  Trajectory trajectory() {
    return trajectory;
  }

  /** Whether any sample is left out. */
  boolean dropsAny() {
    return inside != null;
  }

  /** Lends samples or their weights, with zeros where BART leaves them out. */
  ComplexArray kept(ComplexArray samples) {
    return inside == null ? samples : workspace.own(ArrayMath.multiply(samples, inside));
  }

  @Override
  public void close() {
    workspace.close();
  }
}
