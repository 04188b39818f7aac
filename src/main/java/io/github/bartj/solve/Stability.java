package io.github.bartj.solve;

import io.github.bartj.array.ArrayMath;
import io.github.bartj.array.ComplexArray;
import io.github.bartj.internal.Divergence;
import io.github.bartj.internal.memory.DataCheck;
import java.util.Locale;
import java.util.function.BiConsumer;

/** A method is stable while its step times the largest eigenvalue of a map is within a limit. */
record Stability(BiConsumer<ComplexArray, ComplexArray> map, double limit) {
  /** A remainder below this fraction of its reference does not show in the result. */
  private static final double HARMLESS = 1e-3;

  /**
   * Throws if a run has diverged. Whatever has grown fills the run's remainder, whose gain under
   * the map is then beyond the limit. No gain exceeds the largest eigenvalue, so a stable step
   * always passes.
   */
  void require(double step, ComplexArray remainder, ComplexArray reference, ComplexArray room) {
    double size = ArrayMath.norm(remainder);
    if (size <= HARMLESS * ArrayMath.norm(reference)) {
      return;
    }
    map.accept(remainder, room);
    double excess = step * ArrayMath.norm(room) / size / limit;
    DataCheck.require(
        excess <= 1,
        () ->
            new Divergence(
                String.format(
                    Locale.ROOT,
                    "the solver diverged: its step is at least %.3g times the largest that is stable",
                    excess)));
  }
}
