package io.github.bartj.internal.memory;

import java.util.stream.LongStream;

/**
 * Counts the rounds of a loop that allocates alike in each. A rehearsal gets only the first two.
 */
public final class Rounds {
  private Rounds() {}

  /** The numbers from 0 up to, but without, the count. */
  public static Iterable<Long> of(long count) {
    return () -> LongStream.range(0, Ledger.rounds(count)).iterator();
  }
}
