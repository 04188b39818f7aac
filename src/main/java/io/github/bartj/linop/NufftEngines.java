package io.github.bartj.linop;

import io.github.bartj.internal.Settings;
import io.github.bartj.internal.backend.Finufft;
import io.github.bartj.internal.kernel.Gridding;
import io.github.bartj.internal.kernel.Kernels;
import io.github.bartj.internal.kernel.NufftEngine;
import io.github.bartj.internal.kernel.NufftEngine.Problem;
import io.github.bartj.internal.memory.View;
import java.util.Optional;

/** Chooses what computes a non-uniform transform. */
final class NufftEngines {
  private NufftEngines() {}

  static NufftEngine plan(Problem problem, View coordinates) {
    String choice = Settings.NUFFT.get();
    Optional<Gridding> batched = Kernels.vector(Gridding.class, coordinates);
    if (choice.equals("batched") && batched.isEmpty()) {
      throw new IllegalStateException(
          "the batched NUFFT needs the JVM option --add-modules jdk.incubator.vector; the other choices are auto, finufft and bart");
    }
    return switch (choice) {
      case "bart" -> new BartGridder(problem);
      case "finufft" -> Finufft.plan(problem);
      default ->
          batched.isPresent()
              ? batched.get().plan(problem)
              : Finufft.isAvailable() ? Finufft.plan(problem) : new BartGridder(problem);
    };
  }
}
