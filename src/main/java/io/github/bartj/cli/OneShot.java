package io.github.bartj.cli;

import io.github.bartj.array.ComplexArray;
import io.github.bartj.internal.Settings;
import io.github.bartj.internal.VectorModule;
import io.github.bartj.internal.backend.Finufft;
import io.github.bartj.internal.memory.Ledger;
import io.github.bartj.internal.memory.Limit;

/**
 * Keeps a small job, in a process of its own, from waiting for the vector kernels. They take most
 * of a second to compile, and BART's primitives finish such a job sooner. The choice depends on
 * sizes and options alone, so a command line always gives the same bits.
 */
final class OneShot {
  /** About what the primitives do in that time: passes of a SENSE operator times elements. */
  private static final double SMALL = 6e7;

  /** How much longer a pass takes on the oversampled grid of non-Cartesian data. */
  private static final double GRIDDING = 3;

  private static volatile boolean endsWithTheCommand;

  private OneShot() {}

  /** Says that this process runs one command line. */
  static void begin() {
    endsWithTheCommand = true;
  }

  /** Says that the command line is many jobs, which together repay the compilation. */
  static void expectMany() {
    endsWithTheCommand = false;
  }

  /** Call it before computing anything. Returns whether the job does without vector kernels. */
  static boolean expect(double elements, double passes, boolean nonCartesian) {
    if (!endsWithTheCommand || elements * passes * (nonCartesian ? GRIDDING : 1) > SMALL) {
      return false;
    }
    // Estimates describe the vector kernels, and whoever sets a limit relies on them.
    if (Ledger.skipsWork() || Limit.BYTES.isChosen()) {
      return false;
    }
    // BART's own gridder is less accurate than the batched one, so only FINUFFT may stand in.
    if (nonCartesian && (Settings.NUFFT.get().equals("batched") || !Finufft.isAvailable())) {
      return false;
    }
    return VectorModule.forgo();
  }

  /** As {@link #expect(double, double, boolean)}, over the elements of an array. */
  static boolean expect(ComplexArray data, double passes, boolean nonCartesian) {
    return expect((double) data.shape().elements(), passes, nonCartesian);
  }
}
