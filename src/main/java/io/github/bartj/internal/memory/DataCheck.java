package io.github.bartj.internal.memory;

import java.util.function.Supplier;

/** Refuses values that were computed. A rehearsal computes none, and so refuses none. */
public final class DataCheck {
  private DataCheck() {}

  public static void require(boolean sound, Supplier<? extends RuntimeException> refusal) {
    if (!sound && !Ledger.skipsWork()) {
      throw refusal.get();
    }
  }
}
