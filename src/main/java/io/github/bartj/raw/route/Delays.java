package io.github.bartj.raw.route;

import io.github.bartj.array.ComplexArray;
import io.github.bartj.array.Shape;
import io.github.bartj.internal.parallel.Pool;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicReference;

/** By how much the gradients missed a trajectory. Its text is for the summary. */
interface Delays {
  /** Returns the positions at which the samples were really measured. */
  ComplexArray applyTo(ComplexArray cycles);

  /** Returns the delays that one frame's samples show, if they fit clearly better with them. */
  static Optional<Delays> estimate(ComplexArray kspace, ComplexArray cycles, Shape matrix) {
    AtomicReference<Delays> found = new AtomicReference<>();
    Pool.alone(
        () ->
            SpokeDelays.estimate(kspace, cycles)
                .or(() -> ZigzagDelay.estimate(kspace, cycles, matrix))
                .ifPresent(found::set));
    return Optional.ofNullable(found.get());
  }
}
