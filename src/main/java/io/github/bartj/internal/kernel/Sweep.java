package io.github.bartj.internal.kernel;

import io.github.bartj.internal.memory.Viewed;

/**
 * The solvers' vector arithmetic, on contiguous arrays. Steps act in the order given, but may wait
 * until {@link #flush} or {@link #dot}, so that several share one pass over memory. Flush before
 * anything else touches the arrays. The operands of a step have the same shape. One thread uses a
 * sweep at a time.
 */
public interface Sweep extends AutoCloseable {
  /** out = weight x, where x may be out. */
  Sweep set(Viewed out, double weight, Viewed x);

  /** out += weight x, where x is not out. */
  Sweep add(Viewed out, double weight, Viewed x);

  /** Flushes, and returns the real part of the sum of x conj(y). */
  double dot(Viewed x, Viewed y);

  void flush();

  @Override
  void close();

  /** A sweep on vector kernels. */
  interface Fused extends Sweep {
    /** out[i] += weight x[i + offset], circularly along an axis. The offset is 1 or -1. */
    Sweep addNeighbours(Viewed out, double weight, Viewed x, int axis, int offset);

    /**
     * With s = max(0, 1 - threshold / the joint norm of all v) at each position, sets each pull to
     * (pullBase + pullGain s) v, and then each v to (1 - removed s) v. Flushes.
     */
    void shrink(
        Viewed[] v, Viewed[] pull, float threshold, float removed, float pullBase, float pullGain);
  }
}
