package io.github.bartj.internal.parallel;

import java.util.concurrent.CancellationException;

/** Interrupting a thread cancels its long-running work, which looks here between its steps. */
public final class Cancellation {
  private Cancellation() {}

  /** Throws if this thread is interrupted, and leaves it so. The work is such as "the solver". */
  public static void check(String work) {
    if (Thread.currentThread().isInterrupted()) {
      throw new CancellationException(work + " was interrupted");
    }
  }
}
