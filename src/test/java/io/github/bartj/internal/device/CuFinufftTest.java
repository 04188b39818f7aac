package io.github.bartj.internal.device;

import static io.github.bartj.testing.Devices.assertAgrees;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;

import io.github.bartj.array.Axis;
import io.github.bartj.array.ComplexArray;
import io.github.bartj.array.Device;
import io.github.bartj.array.Shape;
import io.github.bartj.internal.NufftChoice;
import io.github.bartj.internal.Settings;
import io.github.bartj.internal.kernel.NufftEngine;
import io.github.bartj.internal.kernel.NufftEngine.Problem;
import io.github.bartj.internal.memory.View;
import io.github.bartj.memory.Memory;
import io.github.bartj.testing.DirectNufft;
import io.github.bartj.testing.Levels;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Our side of cuFINUFFT, against a library that does what its manual says. */
class CuFinufftTest {
  private static final int SAMPLES = 21;
  private static final int FRAMES = 2;
  private static final int CHANNELS = 2;

  private final Device device = Device.reference();
  private final DocumentedCuFinufft library = new DocumentedCuFinufft();

  private static Problem problem(
      Shape matrix, ComplexArray cycles, double tolerance, double oversampling) {
    int[] sizes = Arrays.stream(matrix.sizes(), 0, 3).mapToInt(Math::toIntExact).toArray();
    return new Problem(
        sizes, View.of(cycles).address(), SAMPLES, FRAMES, CHANNELS, tolerance, oversampling, 0);
  }

  private NufftEngine plan(Problem problem) {
    return new CuFinufft(Accelerator.reference(), 3, new CuFinufftLibrary(library), problem);
  }

  @Test
  void bothDirectionsOfEachFrameFollowBartsConvention() {
    for (Shape matrix :
        List.of(Shape.of(6, 5), Shape.of(1, 7), Shape.of(4, 1, 5), Shape.of(3, 4, 5))) {
      Shape frames = Shape.of(3, SAMPLES, FRAMES);
      ComplexArray cycles = DirectNufft.randomCycles(matrix, SAMPLES * FRAMES, 1).reshape(frames);
      ComplexArray x = ComplexArray.random(matrix.with(Axis.COIL, CHANNELS), 2);
      ComplexArray y = ComplexArray.random(Shape.of(1, SAMPLES, 1, CHANNELS), 3);
      ComplexArray image = x.to(device);
      ComplexArray samples = y.to(device);
      try (NufftEngine engine = plan(problem(matrix, cycles, 1e-9, 1.25))) {
        for (int frame : new int[] {0, 1, 1}) {
          ComplexArray positions = cycles.slice(Axis.PHASE2, frame);
          engine.forward(frame, View.of(samples).address(), View.of(image.copyFrom(x)).address());
          assertAgrees(DirectNufft.forward(positions, x), samples, device, 2e-6);
          engine.adjoint(frame, View.of(image).address(), View.of(samples.copyFrom(y)).address());
          assertAgrees(DirectNufft.adjoint(positions, y, matrix), image, device, 2e-6);
        }
        assertThat(engine.tolerance()).as("the nearest in single precision").isBetween(1e-7, 1e-3);
      }
    }
    assertThat(library.plans)
        .hasSize(8)
        .allMatch(
            plan ->
                plan.destroyed
                    && plan.sorts == FRAMES
                    && plan.oversampling == 1.25
                    && plan.gpu == 3);
  }

  @ParameterizedTest
  @CsvSource({"64, 48, 2", "37, 61, 2", "53, 29, 1.25"})
  void anEstimateCoversWhatTheLibraryAllocatesAndNeverCallsIt(int x, int y, double oversampling) {
    Shape matrix = Shape.of(x, y);
    Problem problem =
        problem(matrix, DirectNufft.randomCycles(matrix, SAMPLES * FRAMES, 1), 1e-3, oversampling);
    Runnable job =
        () -> {
          try (NufftEngine engine = plan(problem);
              ComplexArray image = device.allocate(matrix.with(Axis.COIL, CHANNELS));
              ComplexArray samples = device.allocate(Shape.of(SAMPLES, CHANNELS))) {
            engine.forward(0, View.of(samples).address(), View.of(image).address());
          }
        };
    long estimate = Memory.estimate(job).peakBytes(device);
    assertThat(library.plans).isEmpty();
    job.run();
    long arrays = (matrix.elements() + SAMPLES) * CHANNELS * View.ELEMENT;
    long allocated = library.plans.getFirst().bytes();
    // cuFFT's work area is about as large as the grids.
    assertThat(estimate - arrays).isBetween(2 * allocated, 5 * allocated / 2);
  }

  @Test
  void aPlanWhosePointsFailedIsMadeAnew() {
    Shape matrix = Shape.of(6, 5);
    ComplexArray cycles = DirectNufft.randomCycles(matrix, SAMPLES * FRAMES, 1);
    ComplexArray x = ComplexArray.random(matrix.with(Axis.COIL, CHANNELS), 2);
    ComplexArray image = x.to(device);
    ComplexArray samples = device.allocate(Shape.of(1, SAMPLES, 1, CHANNELS));
    try (NufftEngine engine = plan(problem(matrix, cycles, 1e-3, 2))) {
      Runnable forward =
          () -> engine.forward(0, View.of(samples).address(), View.of(image).address());
      library.failsToSort = true;
      assertThatIllegalStateException().isThrownBy(forward::run).withMessageContaining("setpts");
      assertThat(library.plans.getFirst().destroyed).isTrue();
      library.failsToSort = false;
      forward.run();
      assertAgrees(
          DirectNufft.forward(cycles.range(Axis.PHASE1, 0, SAMPLES), x), samples, device, 2e-6);
    }
  }

  @Test
  void anOldReleaseIsRefusedOrPassedOver() {
    library.defaultOversampling = 2;
    assertThatIllegalStateException()
        .isThrownBy(() -> new CuFinufftLibrary(library))
        .withMessageContaining("before 2.4");
    assertThat(CuFinufftLibrary.firstUsable(Stream.of(library))).isEmpty();
    assertThat(CuFinufftLibrary.firstUsable(Stream.of(library, new DocumentedCuFinufft())))
        .isPresent();
  }

  @Test
  void whatItCannotDoIsRefused() {
    Shape matrix = Shape.of(6, 5);
    Problem problem =
        problem(matrix, DirectNufft.randomCycles(matrix, SAMPLES * FRAMES, 1), 1e-3, 1.5);
    assertThatIllegalArgumentException()
        .isThrownBy(() -> plan(problem))
        .withMessageContaining("2 or 1.25, not 1.5");
    Levels.with(
        Settings.NUFFT,
        NufftChoice.BATCHED,
        () ->
            assertThatIllegalStateException()
                .isThrownBy(() -> CuFinufft.choose(Accelerator.reference(), 0, problem))
                .withMessageContaining("only on the host"));
  }
}
