package io.github.bartj.raw.route;

import io.github.bartj.array.ArrayMath;
import io.github.bartj.array.Axis;
import io.github.bartj.array.ComplexArray;
import io.github.bartj.array.Shape;
import io.github.bartj.internal.Unsettled;
import io.github.bartj.internal.memory.DataCheck;
import io.github.bartj.internal.memory.Limit;
import io.github.bartj.internal.memory.View;
import io.github.bartj.raw.route.Journal.Span;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Solves with one model of the coils after another until the image explains the samples, and
 * refuses if none does. Each frame of a slice begins with the model that served the one before.
 */
final class Ladder {
  /** The share of a solve's time that calibration takes, for reporting progress. */
  private static final double CALIBRATING = 0.3;

  /** A further model has more freedom, and must halve the unexplained energy to earn it. */
  private static final double GAIN = 0.5;

  /** A misfit that no model could mend comes back in each frame, at up to this many times. */
  private static final double RECURRENCE = 1.5;

  /**
   * The maps of all planes are kept for further frames if they need only this part of the limit.
   */
  private static final int STORE_SHARE = 4;

  private final Slice slice;
  private final Cut cut;
  private final @Nullable ComplexArray store;
  private final Map<Integer, Outcome> earlier = new HashMap<>();

  /** From samples and maps to an image, with a set along {@link Axis#MAPS} for each of theirs. */
  interface Solver {
    ComplexArray solve(Samples samples, ComplexArray maps, Span span);

    default Set<String> remarks(Samples samples) {
      return Set.of();
    }
  }

  /** An image with the maps that it belongs to. */
  record Solved(ComplexArray maps, ComplexArray image, Outcome outcome) implements AutoCloseable {
    /** One image for all sets: their root sum of squares, with the phase of their sum. */
    ComplexArray combined() {
      if (image.size(Axis.MAPS) == 1) {
        return image.share();
      }
      try (ComplexArray seen = Coverage.sampled(maps, Axis.COIL);
          ComplexArray masked = ArrayMath.multiply(image, seen);
          ComplexArray phase = ArrayMath.sum(masked, Axis.MAPS);
          ComplexArray magnitude = ArrayMath.rss(masked, Axis.MAPS)) {
        return ArrayMath.multiply(magnitude, Pocs.keepPhase(phase));
      }
    }

    @Override
    public void close() {
      maps.close();
      image.close();
    }
  }

  /** For maps that cost nothing to make. */
  Ladder(Slice slice) {
    this.slice = slice;
    cut = Cut.NONE;
    store = null;
  }

  /** For one set of calibrated maps of this shape. */
  Ladder(Slice slice, Shape maps, Cut cut) {
    this.slice = slice;
    this.cut = cut;
    boolean keeps =
        slice.frameCount() > 1 && maps.elements() * View.ELEMENT < Limit.BYTES.get() / STORE_SHARE;
    store = keeps ? slice.owned.own(ComplexArray.allocate(maps)) : null;
  }

  /**
   * Returns the best image of one piece. Threads may climb for different planes at once.
   *
   * @param typical the energy of a volume's mean plane, or 0
   */
  Solved climb(
      int plane, Samples samples, List<Model> models, Solver solver, double typical, Span span) {
    Outcome before = earlier.get(plane);
    boolean checks = slice.choices.wants(Stage.CHECK);
    Solved best = null;
    try {
      for (int index : order(models.size(), before)) {
        Model model = models.get(index);
        boolean reuses =
            store != null && before != null && before.stored() && index == before.model();
        try (ComplexArray maps =
            reuses
                ? slot(plane).contiguous()
                : model.maps().apply(span.part(0, CALIBRATING)).orElse(null)) {
          if (maps == null) {
            continue;
          }
          try (ComplexArray image = solver.solve(samples, maps, span.part(CALIBRATING, 1))) {
            Residual residual = checks ? Residual.of(samples, maps, image) : Residual.NONE;
            if (best != null && !improves(residual, best.outcome().residual())) {
              continue;
            }
            if (best != null) {
              best.close();
            }
            Set<String> remarks = remarks(solver.remarks(samples), index > 0 ? model : null, maps);
            boolean stored = reuses || (model.shared() && keep(plane, maps));
            best =
                new Solved(
                    maps.share(), image.share(), new Outcome(index, stored, residual, remarks));
            if (residual.isGood(typical) || recurs(residual, before)) {
              break;
            }
          }
        }
      }
      best = best != null ? best : blank(samples);
      requireFit(best.outcome().residual(), models, typical);
      return new Solved(best.maps().share(), best.image().share(), best.outcome());
    } finally {
      if (best != null) {
        best.close();
      }
    }
  }

  /** Takes the outcomes of a frame's pieces once the frame is done. */
  void remember(Map<Integer, Outcome> outcomes) {
    earlier.putAll(outcomes);
    outcomes.values().forEach(slice.journal::note);
  }

  private static int[] order(int count, @Nullable Outcome before) {
    int first = before == null ? 0 : before.model();
    return IntStream.concat(IntStream.of(first), IntStream.range(0, count)).distinct().toArray();
  }

  private static boolean improves(Residual residual, Residual best) {
    return residual.left().peaked() < GAIN * best.left().peaked();
  }

  private static boolean recurs(Residual residual, @Nullable Outcome before) {
    return before != null
        && !before.residual().isGood(0)
        && !residual.isBad(0)
        && residual.misfit() <= RECURRENCE * before.residual().misfit();
  }

  private static Set<String> remarks(Set<String> given, @Nullable Model other, ComplexArray maps) {
    Set<String> remarks = new TreeSet<>(given);
    if (other != null) {
      remarks.add(other.name());
    }
    if (maps.size(Axis.MAPS) > 1) {
      remarks.add(maps.size(Axis.MAPS) + " sets of maps");
    }
    return remarks;
  }

  private ComplexArray slot(int plane) {
    return cut.piece(Objects.requireNonNull(store), plane);
  }

  private boolean keep(int plane, ComplexArray maps) {
    if (store == null || !slot(plane).shape().equals(maps.shape())) {
      return false;
    }
    slot(plane).copyFrom(maps);
    return true;
  }

  /** Samples that give no maps may be a plane's rounding errors, whose image is 0. */
  private static Solved blank(Samples samples) {
    Outcome outcome = new Outcome(0, false, Residual.ofNothing(samples), Set.of());
    Shape grid = samples.grid();
    return new Solved(ComplexArray.zeros(grid), ComplexArray.zeros(grid), outcome);
  }

  private void requireFit(Residual residual, List<Model> models, double typical) {
    DataCheck.require(
        !residual.isBad(typical),
        () ->
            new Unsettled(
                String.format(
                    Locale.ROOT,
                    "no image explains k-space (%s): the best misses %.0f %% of the samples, with"
                        + " %s. The samples disagree with each other, with their positions or with"
                        + " the maps; give maps that fit, or skip the check to see that image",
                    slice.region.size(),
                    100 * residual.size(),
                    models.stream().map(Model::name).collect(Collectors.joining(" or "))),
                "maps",
                "skip"));
  }
}
