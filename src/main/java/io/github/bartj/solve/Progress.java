package io.github.bartj.solve;

import io.github.bartj.array.ComplexArray;

/** What a listener sees of a running solver after each iteration. */
public interface Progress {
  /** Returns how many iterations are done. */
  int iteration();

  /** Returns how many iterations will be done at most. */
  int iterations();

  /** Returns the relative size of the last residual, as the solver defines it. */
  double residual();

  /** Returns what {@link #residual} is relative to. */
  default double reference() {
    return 1;
  }

  /** Returns about how much of the run is done, from 0 to 1. */
  default double fraction() {
    return (double) iteration() / iterations();
  }

  /** Returns the current estimate. It is the solver's own array: copy it to keep it. */
  ComplexArray estimate();

  /** Ends the solver after this iteration, with the current estimate as its result. */
  void stop();
}
