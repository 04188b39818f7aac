package io.github.bartj.mri;

import io.github.bartj.internal.memory.Ledger;
import io.github.bartj.internal.memory.Rehearsable;
import io.github.bartj.prior.Prior;
import io.github.bartj.prior.SplitPrior;
import java.util.stream.Stream;

/** Keeps a user's own priors out of the rehearsals that fit a job into the memory limit. */
final class UsersPriors {
  /** What a user's prior allocates is unknown, and the limit holds it only when it runs. */
  private static final Prior IDLE = _ -> (_, _, _) -> {};

  private UsersPriors() {}

  /** The priors to solve with on this thread, now. */
  static Prior[] screened(Prior[] priors) {
    return Ledger.rehearsesUnasked()
        ? Stream.of(priors).map(UsersPriors::standIn).toArray(Prior[]::new)
        : priors;
  }

  private static Prior standIn(Prior prior) {
    return switch (prior) {
      case Rehearsable _ -> prior;
      case SplitPrior _ -> throw new Ledger.CannotRehearse("a prior has a user's transform");
      default -> IDLE;
    };
  }
}
