package io.github.bartj.linop;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.bartj.array.ArrayMath;
import io.github.bartj.array.Axis;
import io.github.bartj.array.Complex;
import io.github.bartj.array.ComplexArray;
import io.github.bartj.array.Shape;
import io.github.bartj.fft.DirectDft;
import io.github.bartj.fft.NufftPolicy;
import io.github.bartj.internal.NufftChoice;
import io.github.bartj.internal.Settings;
import io.github.bartj.internal.SimdLevel;
import io.github.bartj.linop.Trajectory.Unit;
import io.github.bartj.testing.DirectNufft;
import io.github.bartj.testing.Levels;
import io.github.bartj.testing.Shapes;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class NufftTest {
  private static Nufft batched(Trajectory trajectory, Shape image, NufftPolicy policy) {
    Nufft[] planned = new Nufft[1];
    Levels.with(
        Settings.NUFFT,
        NufftChoice.BATCHED,
        () -> planned[0] = Nufft.of(trajectory, image, policy));
    assertThat(planned[0].engine()).isEqualTo("batched");
    return planned[0];
  }

  private static Trajectory inCycles(ComplexArray cycles) {
    return Trajectory.of(cycles, Unit.CYCLES_PER_FIELD_OF_VIEW);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "101x1x1x3",
        "1x64",
        "32x32x1x8",
        "31x17x1x12",
        "1x20x25x2",
        "12x9x14x3",
        "2x3x1x2"
      })
  void theBatchedEngineMeetsItsToleranceAtEveryLevel(String sizes) {
    ComplexArray image = ComplexArray.random(Shapes.parse(sizes), 1);
    ComplexArray cycles = DirectNufft.randomCycles(image.shape(), 400, 2);
    ComplexArray samples = DirectNufft.forward(cycles, image);
    ComplexArray noise = ComplexArray.random(samples.shape(), 3);
    ComplexArray spread = DirectNufft.adjoint(cycles, noise, image.shape());
    for (SimdLevel level : Levels.all()) {
      for (double oversampling : new double[] {1.25, 2}) {
        for (double tolerance : new double[] {1e-2, 1e-3, 1e-4, 1e-5}) {
          NufftPolicy policy = NufftPolicy.of(tolerance, oversampling);
          Levels.at(
              level,
              () -> {
                try (Nufft nufft = batched(inCycles(cycles), image.shape(), policy)) {
                  String name = level + " " + policy;
                  // The documented floor: only the finest tolerance on the small grid is out of
                  // reach.
                  assertThat(nufft.tolerance())
                      .as(name)
                      .isBetween(
                          tolerance, oversampling == 2 ? tolerance : Math.max(tolerance, 1e-4));
                  assertThat(ArrayMath.nrmse(samples, nufft.apply(image)))
                      .as(name)
                      .isLessThan(2 * nufft.tolerance());
                  assertThat(ArrayMath.nrmse(spread, nufft.applyAdjoint(noise)))
                      .as(name)
                      .isLessThan(2 * nufft.tolerance());
                  assertThat(Adjoints.mismatch(nufft)).as(name).isLessThan(1e-5);
                }
              });
        }
      }
    }
  }

  @Test
  void tellsWhatItGotOfAToleranceOutOfReach() {
    ComplexArray image = ComplexArray.random(Shape.of(24, 24), 1);
    ComplexArray cycles = DirectNufft.randomCycles(image.shape(), 300, 2);
    try (Nufft nufft = batched(inCycles(cycles), image.shape(), NufftPolicy.of(1e-12, 2))) {
      assertThat(nufft.tolerance()).isBetween(1e-7, 1e-6);
      assertThat(ArrayMath.nrmse(DirectNufft.forward(cycles, image), nufft.apply(image)))
          .isLessThan(2 * nufft.tolerance());
    }
  }

  @Test
  void spreadsToTheSameBitsOnEveryRun() {
    Shape image = Shape.of(96, 96, 1, 8);
    Trajectory spokes = Trajectories.goldenAngle(192, 150, 1);
    ComplexArray samples = ComplexArray.random(spokes.samples().with(Axis.COIL, 8), 1);
    ComplexArray first = batched(spokes, image, NufftPolicy.RECONSTRUCTION).applyAdjoint(samples);
    for (int i = 0; i < 8; i++) {
      try (Nufft nufft = batched(spokes, image, NufftPolicy.RECONSTRUCTION)) {
        assertThat(nufft.applyAdjoint(samples).segment().mismatch(first.segment())).isEqualTo(-1);
      }
    }
  }

  @Test
  void givesEachFrameItsOwnTrajectory() {
    Trajectory frames = Trajectories.goldenAngle(20, 5, 3);
    Shape shape = Shape.of(14, 11, 1, 2).with(Axis.TIME, 3).with(Axis.SLICE, 2);
    ComplexArray image = ComplexArray.random(shape, 1);
    try (Nufft nufft = Nufft.of(frames, shape)) {
      ComplexArray samples = nufft.apply(image);
      for (int frame = 0; frame < 3; frame++) {
        ComplexArray expected =
            DirectNufft.forward(
                frames.cycles(shape).slice(Axis.TIME, frame),
                image.slice(Axis.TIME, frame).slice(Axis.SLICE, 1));
        assertThat(ArrayMath.nrmse(expected, samples.slice(Axis.TIME, frame).slice(Axis.SLICE, 1)))
            .isLessThan(2e-3);
      }
      assertThat(Adjoints.mismatch(nufft)).isLessThan(1e-5);
    }
  }

  @ParameterizedTest
  @ValueSource(ints = {5, 8})
  void transformsAStackOfStars(int partitions) {
    Trajectory stack = Trajectories.stack(Trajectories.radial(24, 7), partitions);
    ComplexArray image = ComplexArray.random(Shape.of(12, 13, partitions, 3), 1);
    try (Nufft nufft = batched(stack, image.shape(), NufftPolicy.RECONSTRUCTION)) {
      assertThat(
              ArrayMath.nrmse(
                  DirectNufft.forward(stack.cycles(image.shape()), image), nufft.apply(image)))
          .isLessThan(2e-3);
      assertThat(Adjoints.mismatch(nufft)).isLessThan(1e-5);
    }
  }

  @Test
  void bartsGridderServesOddSizesToo() {
    ComplexArray image = ComplexArray.random(Shape.of(15, 18, 1, 2), 1);
    ComplexArray cycles = DirectNufft.randomCycles(image.shape(), 200, 2);
    Levels.with(
        Settings.NUFFT,
        NufftChoice.BART,
        () -> {
          try (Nufft nufft = Nufft.of(inCycles(cycles), image.shape())) {
            assertThat(nufft.engine()).isEqualTo("bart");
            assertThat(ArrayMath.nrmse(DirectNufft.forward(cycles, image), nufft.apply(image)))
                .isLessThan(2 * nufft.tolerance());
            assertThat(Adjoints.mismatch(nufft)).isLessThan(1e-5);
          }
        });
  }

  @Test
  void aCentralImpulseGivesConstantSamples() {
    ComplexArray impulse = ComplexArray.zeros(16, 16).set(new Complex(1, 0), 8, 8);
    try (Nufft nufft = Nufft.of(Trajectories.radial(32, 9), impulse.shape())) {
      ComplexArray sixteenths = ComplexArray.allocate(nufft.outputShape()).fill(1 / 16.0, 0);
      assertThat(ArrayMath.nrmse(sixteenths, nufft.apply(impulse))).isLessThan(1e-3);
    }
  }

  @ParameterizedTest
  @ValueSource(ints = {15, 16})
  void aFullGridGivesTheCentredUnitaryFft(int n) {
    ComplexArray grid =
        ComplexArray.generate(Shape.of(2, n, n), at -> new Complex(at[1 + (int) at[0]] - n / 2, 0));
    ComplexArray image = ComplexArray.random(Shape.of(n, n), 1);
    ComplexArray expected = ArrayMath.scale(DirectDft.of(image, -1, true, Axis.spatial()), 1.0 / n);
    try (Nufft nufft = Nufft.of(inCycles(grid), image.shape())) {
      assertThat(ArrayMath.nrmse(expected, nufft.apply(image).reshape(image.shape())))
          .isLessThan(1e-3);
    }
  }
}
