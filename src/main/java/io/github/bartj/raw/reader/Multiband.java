package io.github.bartj.raw.reader;

import io.github.bartj.raw.source.Obstacle;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeSet;

/** Knows scans that excite several slices at once, also where the header does not say so. */
final class Multiband {
  static final int MOST_SLICES = 16;

  private static final String REFUSAL =
      " several slices at once (multi-band), which recon cannot separate; convert it instead";

  static final Obstacle DECLARED = Obstacle.of("the scan excites" + REFUSAL);

  private static final int LEAST_LINES = 8;

  private Multiband() {}

  /**
   * Such a scan counts each group of slices as one. So it has lines for only a whole fraction of
   * the slices that its header names, or that its single-band reference covers.
   */
  static Optional<Obstacle> infer(Census census, Protocol protocol) {
    Map<Integer, Integer> lines = new HashMap<>();
    for (List<Readout> part : List.of(census.main(), census.calibration())) {
      part.forEach(one -> lines.merge((int) one.counters()[Readout.SLICE], 1, Integer::sum));
    }
    TreeSet<Integer> counts = new TreeSet<>(lines.values());
    int groups = Collections.frequency(lines.values(), counts.last());
    boolean echoPlanar = census.main().stream().anyMatch(Readout::reversed);
    long slices;
    if (counts.size() == 2 && counts.last() - counts.first() >= LEAST_LINES) {
      slices = lines.size();
    } else if (counts.size() == 1 && echoPlanar && groups > 1) {
      slices = protocol.slices;
    } else {
      return Optional.empty();
    }
    return slices > groups && slices % groups == 0 && slices / groups <= MOST_SLICES
        ? Optional.of(
            Obstacle.of(
                "the scan repeats only %d of its %d slices, as one does that excites%s,"
                        .formatted(groups, slices, REFUSAL)
                    + " or give a method if it does not",
                Obstacle.METHOD))
        : Optional.empty();
  }
}
