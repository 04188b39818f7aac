package io.github.bartj.linop;

import io.github.bartj.internal.NufftChoice;
import io.github.bartj.internal.Settings;
import io.github.bartj.internal.VectorModule;
import io.github.bartj.internal.backend.Finufft;
import io.github.bartj.internal.kernel.Gridding;
import io.github.bartj.internal.kernel.NufftEngine;
import io.github.bartj.internal.kernel.NufftEngine.Problem;
import io.github.bartj.internal.memory.View;
import io.github.bartj.internal.provider.Kernels;

/**
 * Chooses what computes a non-uniform transform. The rule counts work instead of timing it, so the
 * same problem always gets the same engine and the same bits.
 */
final class NufftEngines {

  /** FINUFFT's rounding grows with the image; it is passed over if that spoils the tolerance. */
  private static final double ALLOWED_EXCESS = 2;

  private NufftEngines() {}

  static NufftEngine plan(Problem problem, View coordinates) {
    return switch (Settings.NUFFT.get()) {
      case BART -> new BartGridder(problem);
      case FINUFFT -> Finufft.plan(problem);
      case BATCHED -> batched(problem, coordinates);
      case AUTO -> automatic(problem, coordinates);
    };
  }

  /** Whether so many channels will get the batched engine, whatever their trajectory. */
  static boolean prefersBatched(long channels) {
    NufftChoice choice = Settings.NUFFT.get();
    return VectorModule.isAvailable()
        && (choice == NufftChoice.BATCHED
            || (choice == NufftChoice.AUTO && channels >= Gridding.LEAST_CHANNELS));
  }

  private static NufftEngine automatic(Problem problem, View coordinates) {
    if (!VectorModule.isAvailable()) {
      return Finufft.isAvailable() ? Finufft.plan(problem) : new BartGridder(problem);
    }
    if (favoursFinufft(problem) && Finufft.isAvailable()) {
      Finufft plan = Finufft.plan(problem);
      if (problem.width() > 0 || plan.tolerance() <= ALLOWED_EXCESS * problem.tolerance()) {
        return plan;
      }
      plan.close();
    }
    return batched(problem, coordinates);
  }

  private static boolean favoursFinufft(Problem problem) {
    if (problem.channels() >= Gridding.LEAST_CHANNELS) {
      return false;
    }
    // Only the batched engine spares itself the kernel along an axis that is sampled on the grid.
    for (int axis = 0; axis < problem.sizes().length; axis++) {
      if (problem.sizes()[axis] > 1 && problem.isCartesian(axis)) {
        return false;
      }
    }
    return true;
  }

  private static NufftEngine batched(Problem problem, View coordinates) {
    return Kernels.vector(Gridding.class, coordinates)
        .orElseThrow(
            () ->
                new IllegalStateException(
                    "the batched NUFFT needs the JVM option --add-modules jdk.incubator.vector;"
                        + " the other choices are auto, finufft and bart"))
        .plan(problem);
  }
}
