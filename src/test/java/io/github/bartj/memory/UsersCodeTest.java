package io.github.bartj.memory;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.bartj.array.ArrayMath;
import io.github.bartj.array.ComplexArray;
import io.github.bartj.array.Shape;
import io.github.bartj.linop.LinearOperator;
import io.github.bartj.linop.Operators;
import io.github.bartj.mri.Pics;
import io.github.bartj.prior.Prior;
import io.github.bartj.prior.Priors;
import io.github.bartj.raw.Recon;
import io.github.bartj.testing.Limits;
import io.github.bartj.testing.Scan;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

/** The rehearsals that fit a job into the limit must not show in what users wrote. */
class UsersCodeTest {
  private static final int ITERATIONS = 6;

  /** FISTA applies the proximal map once more at its end. */
  private static final int CALLS = ITERATIONS + 1;

  private final Scan scan = Scan.of(Shape.of(64, 64));
  private final List<Double> seen = new ArrayList<>();

  /** Returns what the users' code saw, which is the same with and without a limit. */
  private List<Double> seenBy(Runnable job) {
    job.run();
    List<Double> free = List.copyOf(seen);
    seen.clear();
    Limits.withRoom(
        100 * scan.kspace().nbytes(),
        () -> {
          job.run();
          return 0;
        });
    assertThat(seen).isEqualTo(free);
    return free;
  }

  private void copy(ComplexArray in, ComplexArray out) {
    seen.add(ArrayMath.norm(in));
    out.copyFrom(in);
  }

  private Pics pics() {
    return Pics.of(scan.kspace(), scan.maps()).iterations(ITERATIONS);
  }

  @Test
  void aPriorIsPlannedOnceAndCalledOnceInEachIteration() {
    Prior own =
        _ -> {
          seen.add(0.0);
          return (in, out, _) -> copy(in, out);
        };
    assertThat(seenBy(() -> pics().prior(own).run().close())).hasSize(1 + CALLS);
  }

  @Test
  void aDenoiserAndAListenerAreCalledOnceInEachIteration() {
    Prior denoiser = Priors.denoiser((in, out, _) -> copy(in, out));
    assertThat(
            seenBy(
                () ->
                    pics()
                        .prior(denoiser)
                        .onIteration(state -> seen.add(state.residual()))
                        .run()
                        .close()))
        .hasSize(CALLS + ITERATIONS);
  }

  @Test
  void anOperatorBeforeAPriorSeesOnlyRealArrays() {
    Shape image = Shape.of(64, 64);
    try (LinearOperator own = Operators.of(image, image, this::copy, this::copy)) {
      assertThat(seenBy(() -> pics().prior(Priors.l1(0.01).after(own)).run().close())).isNotEmpty();
    }
  }

  @Test
  void aPriorAndAListenerOfReconSeeOneRun() {
    Prior own = _ -> (in, out, _) -> copy(in, out);
    assertThat(
            seenBy(
                () ->
                    Recon.of(scan.kspace())
                        .maps(scan.maps())
                        .prior(own)
                        .iterations(ITERATIONS)
                        .onProgress(seen::add)
                        .run()
                        .close()))
        .isNotEmpty();
  }

  @Test
  void anEstimateThatWasAskedForCountsWhatAPriorAllocates() {
    Prior hungry = _ -> (_, _, _) -> ComplexArray.allocate(Shape.of(1 << 24)).close();
    assertThat(Memory.estimate(() -> pics().prior(hungry).run().close()).peakBytes())
        .isGreaterThan(8 << 24);
  }
}
