package io.github.bartj.internal.parallel;

import io.github.bartj.internal.memory.Ledger;
import java.util.concurrent.CancellationException;
import java.util.function.DoubleConsumer;

/** Interrupting a thread cancels its long-running work, which looks here between its steps. */
public final class Cancellation {
  private Cancellation() {}

  /** Throws if this thread is interrupted, and leaves it so. The work is such as "the solver". */
  public static void check(String work) {
    if (Thread.currentThread().isInterrupted()) {
      throw new CancellationException(work + " was interrupted");
    }
  }

  /**
   * Checks, and then tells a user's listener the fraction done. It hears nothing of a rehearsal.
   */
  public static void report(String work, DoubleConsumer listener, double fraction) {
    check(work);
    if (!Ledger.skipsWork()) {
      listener.accept(fraction);
    }
  }
}
