package io.github.bartj.internal.kernel;

import io.github.bartj.internal.memory.Ledger;
import io.github.bartj.internal.memory.Raw;
import io.github.bartj.internal.memory.View;
import java.lang.foreign.MemorySegment;

/**
 * Squares in single precision vanish below about 1e-19 and overflow above 1e19. The kernels ignore
 * that for speed, and their callers turn here for the rare data in such units.
 */
public final class Squares {
  private static final double LEAST = 1e-12;
  private static final double MOST = 1e9;
  private static final double LEAST_SUM = 1e-28;

  private Squares() {}

  /** Whether numbers of about this size, with the range of a scan around it, can be squared. */
  public static boolean areSafe(double magnitude) {
    return magnitude >= LEAST && magnitude <= MOST;
  }

  /** The power of two that makes the squares of an array safe: 1 if they are, or none would. */
  public static double rescaling(double norm, long elements) {
    double typical = norm / Math.sqrt((double) elements);
    if (areSafe(typical) || typical == 0 || !Double.isFinite(typical)) {
      return 1;
    }
    return Math.scalb(1.0, Math.clamp(-Math.getExponent(typical), -126, 126));
  }

  /** Whether a sum of products can have lost nothing to the range of single precision. */
  public static boolean isSound(double sum) {
    return Double.isFinite(sum) && Math.abs(sum) >= LEAST_SUM;
  }

  /**
   * Returns a kernel's real inner product of two held views, or if that is not sound, the one in
   * double precision. A device's primitives see to this themselves.
   */
  public static double checkedDot(double sum, View x, View y) {
    if (Ledger.skipsWork()) {
      return 1; // A rehearsal sees norms that are finite, and not 0.
    }
    if (isSound(sum) || !x.buffer().isOnHost() || (sum == 0 && isBlank(x))) {
      return sum;
    }
    return dot(x, x.address(), y, y.address(), View.AXES - 1);
  }

  /** Zeros are the usual cause of a sum of 0, and the JDK compares memory quickly. */
  private static boolean isBlank(View x) {
    long start = x.address();
    long end = start + x.elements() * View.ELEMENT;
    return x.isContiguous()
        && Raw.getLong(start) == 0
        && MemorySegment.mismatch(
                Raw.ALL, start, end - View.ELEMENT, Raw.ALL, start + View.ELEMENT, end)
            < 0;
  }

  private static double dot(View x, long first, View y, long second, int axis) {
    if (axis > 0 && x.size(axis) == 1) {
      return dot(x, first, y, second, axis - 1);
    }
    double sum = 0;
    for (long i = 0; i < x.size(axis) && Double.isFinite(sum); i++) {
      long u = first + i * x.stride(axis);
      long v = second + i * y.stride(axis);
      sum +=
          axis > 0
              ? dot(x, u, y, v, axis - 1)
              : product(u, v) + product(u + Float.BYTES, v + Float.BYTES);
    }
    return sum;
  }

  private static double product(long first, long second) {
    return (double) Raw.getFloat(first) * Raw.getFloat(second);
  }
}
