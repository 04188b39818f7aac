package io.github.bartj.cli.fast.phantom;

import io.github.bartj.array.Axis;
import io.github.bartj.array.ComplexArray;
import io.github.bartj.internal.memory.Raw;
import io.github.bartj.internal.memory.View;
import io.github.bartj.internal.parallel.Cancellation;
import io.github.bartj.internal.parallel.Pool;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Samples shapes in k-space, on a grid or along a trajectory. */
public final class KspaceSampler {
  private static final int PIECE = 256;

  private final Coils coils;
  private final boolean solid;
  private final Curve profile;

  /** Samples up to this many cycles per field of view from the centre are quick. */
  public KspaceSampler(Coils coils, boolean solid, double reach) {
    this.coils = coils;
    this.solid = solid;
    // No half axis is above 1, and no shift of a coil above 2.
    profile = Curve.transform(solid, Math.PI * (reach + 2));
  }

  /**
   * Fills one frame: the axes of space, the coils and the echoes.
   *
   * @param trajectory the frame's positions; without them, the grid's
   */
  public void sample(
      List<Ellipsoid> shapes, ComplexArray frame, @Nullable ComplexArray trajectory) {
    View out = View.of(frame);
    int echoAxis = Axis.ECHO.index();
    long points = frame.shape().only(Axis.spatial()).elements();
    long pieces = Math.ceilDiv(points, PIECE);
    int workers = Pool.workersFor(frame.shape().elements() * shapes.size());
    Spectrum[] spectra = new Spectrum[workers];
    Pool.run(
        Math.toIntExact(pieces * out.size(echoAxis)),
        workers,
        (task, worker) -> {
          Cancellation.check("the phantom");
          if (spectra[worker] == null) {
            spectra[worker] = new Spectrum(shapes, coils, profile, solid);
          }
          long echo = task / pieces;
          long first = task % pieces * PIECE;
          double[] k = new double[3];
          for (long point = first; point < Math.min(first + PIECE, points); point++) {
            if (trajectory == null) {
              onGrid(k, out, point);
            } else {
              onPath(k, View.of(trajectory), echo * points + point);
            }
            long at = out.address() + echo * out.stride(echoAxis) + point * View.ELEMENT;
            spectra[worker].sample(k[0], k[1], k[2], at, out.stride(Axis.COIL.index()));
          }
        });
  }

  private static void onGrid(double[] k, View grid, long point) {
    long rest = point;
    for (int axis = 0; axis < k.length; rest /= grid.size(axis++)) {
      long centre = grid.size(axis) / 2;
      k[axis] = (double) (rest % grid.size(axis) - centre);
    }
  }

  private static void onPath(double[] k, View path, long point) {
    for (int axis = 0; axis < k.length; axis++) {
      k[axis] = Raw.getFloat(path.address() + (point * k.length + axis) * View.ELEMENT);
    }
  }
}
