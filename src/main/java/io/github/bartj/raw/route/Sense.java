package io.github.bartj.raw.route;

import io.github.bartj.array.ComplexArray;
import io.github.bartj.prior.Prior;
import io.github.bartj.prior.Priors;
import io.github.bartj.raw.route.Journal.Span;
import java.util.Set;

/**
 * The solver, with the user's settings or else with a route's.
 *
 * @param brightness the scale that the prior's weight refers to, or 0 to leave it to the solver
 */
record Sense(Slice slice, int usualIterations, double brightness) implements Ladder.Solver {
  private static final double WEIGHT = 0.005;

  /** Unfolding amplifies noise, so the default threshold is at least this part of it. */
  private static final double NOISE_THRESHOLD = 0.15;

  @Override
  public ComplexArray solve(Samples samples, ComplexArray maps, Span span) {
    Prior given = slice.choices.prior;
    return samples.solve(
        maps,
        pics ->
            (brightness > 0 ? pics.scale(brightness) : pics)
                .device(slice.device())
                .prior(given != null ? given : Priors.wavelet(weight(samples)))
                .iterations(iterations())
                .onIteration(state -> span.reach((double) state.iteration() / state.iterations())));
  }

  @Override
  public Set<String> remarks(Samples samples) {
    return weight(samples) > usualWeight() ? Set.of("a weight raised for noise") : Set.of();
  }

  String describe() {
    String prior = slice.choices.prior != null ? "the given prior" : "l1-wavelet " + usualWeight();
    return "SENSE with " + prior + ", " + iterations() + " iterations";
  }

  private int iterations() {
    return slice.choices.iterations > 0 ? slice.choices.iterations : usualIterations;
  }

  private double usualWeight() {
    return slice.choices.weight != null ? slice.choices.weight : WEIGHT;
  }

  private double weight(Samples samples) {
    if (slice.choices.weight != null
        || slice.choices.prior != null
        || brightness == 0
        || slice.compressedCoils() == 1) {
      return usualWeight();
    }
    // The noise's estimate is an upper bound, which does not justify a small change.
    double forNoise = NOISE_THRESHOLD * Math.sqrt(samples.noise()) / brightness;
    return forNoise > 2 * WEIGHT ? forNoise : WEIGHT;
  }
}
