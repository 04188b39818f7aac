package io.github.bartj.raw;

import io.github.bartj.array.ArrayMath;
import io.github.bartj.array.Axis;
import io.github.bartj.array.ComplexArray;
import io.github.bartj.array.Shape;
import io.github.bartj.mri.CoilCompression;
import io.github.bartj.raw.Journal.Span;
import java.util.HashMap;
import java.util.Map;

/** A volume's coil maps, calibrated for one position along the readout at a time. */
final class PlaneMaps implements AutoCloseable {
  private final ComplexArray profiles;
  private final Shape plane;
  private final CoilCompression reference;
  private final boolean keep;
  private final Map<Long, ComplexArray> kept = new HashMap<>();

  /** Takes the whole readouts of the central lines. Maps are kept if they will be asked again. */
  PlaneMaps(ComplexArray centre, Shape grid, boolean keep) {
    this.reference = CoilCompression.of(centre).keep(1);
    this.profiles = Transforms.toImage(centre.copy(), Axis.READ);
    this.plane = grid.without(Axis.READ);
    this.keep = keep;
  }

  ComplexArray at(long x, Span span) {
    ComplexArray known = kept.get(x);
    if (known != null) {
      return known.share();
    }
    try (ComplexArray maps = Slice.espirit(profiles.slice(Axis.READ, x), plane, span);
        ComplexArray phase = reference.apply(maps)) {
      // One virtual coil sets the phase in every plane, which keeps it smooth along the readout.
      ArrayMath.multiplyConjugate(maps, maps, PartialFourier.keepPhase(phase));
      if (keep) {
        kept.put(x, maps.share());
      }
      return maps.share();
    }
  }

  @Override
  public void close() {
    profiles.close();
    kept.values().forEach(ComplexArray::close);
  }
}
