package io.github.bartj.internal.pulseq;

import java.util.Arrays;
import java.util.Optional;

/**
 * Evenly spaced lines along one axis of phase encoding.
 *
 * @param step their spacing in 1/m
 * @param offset how far the centre line is from the centre of k-space, in steps
 * @param centre the index of that line
 */
public record Lattice(double step, double offset, int size, int centre) {
  /** How far a sample may be from its place, in steps. */
  static final double TOLERANCE = 0.05;

  static final Lattice SINGLE = new Lattice(Double.POSITIVE_INFINITY, 0, 1, 0);

  /** Lines that are closer still are not oversampled, but irregular. */
  private static final double MOST_OVERSAMPLING = 4;

  /**
   * Prefers the spacing of a stated field of view, so that lines which were left out stay gaps.
   *
   * @param field the field of view in metres, which is a guess unless it is stated
   */
  static Optional<Lattice> through(double[] positions, double field, boolean stated) {
    double[] sorted = Arrays.stream(positions).sorted().toArray();
    double span = sorted[sorted.length - 1] - sorted[0];
    double gap = span;
    for (int i = 1; i < sorted.length; i++) {
      double apart = sorted[i] - sorted[i - 1];
      gap = apart * field > 2 * TOLERANCE ? Math.min(gap, apart) : gap;
    }
    Optional<Lattice> planned = stated ? fitted(sorted, 1 / field) : Optional.empty();
    return planned.isPresent() || gap * field * MOST_OVERSAMPLING < 1
        ? planned
        : fitted(sorted, span / Math.rint(span / gap));
  }

  int index(double position) {
    return centre + (int) Math.round(position / step - offset);
  }

  private static Optional<Lattice> fitted(double[] sorted, double step) {
    // Lines half a step to each side of the centre count from -n/2, as the FFT's do.
    double offset = sorted[0] / step - Math.floor(sorted[0] / step + 0.4);
    long below = -Math.round(sorted[0] / step - offset);
    long above = Math.round(sorted[sorted.length - 1] / step - offset);
    long half = Math.max(below, above + above % 2);
    long size = Math.abs(below - above) <= 1 ? below + above + 1 : 2 * half;
    boolean fits =
        Arrays.stream(sorted)
            .map(position -> position / step - offset)
            .allMatch(steps -> Math.abs(steps - Math.rint(steps)) < TOLERANCE);
    if (!fits || below < 0 || above < 0 || size > Character.MAX_VALUE) {
      return Optional.empty();
    }
    return Optional.of(
        new Lattice(step, offset, (int) size, (int) Math.min(size / 2, size - 1 - above)));
  }
}
