package io.github.bartj.linop;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.bartj.array.ArrayMath;
import io.github.bartj.array.Axis;
import io.github.bartj.array.Complex;
import io.github.bartj.array.ComplexArray;
import io.github.bartj.array.Shape;
import io.github.bartj.fft.NufftPolicy;
import io.github.bartj.internal.memory.LiveBytes;
import io.github.bartj.linop.NonCartesianSense.Normal;
import io.github.bartj.testing.DirectNufft;
import io.github.bartj.testing.Shapes;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class NonCartesianSenseTest {
  private static Trajectory trajectory(String kind) {
    return switch (kind) {
      case "radial" -> Trajectories.goldenAngle(36, 11, 1);
      case "frames" -> Trajectories.goldenAngle(36, 5, 3);
      case "stack" -> Trajectories.stack(Trajectories.radial(24, 5), 6);
      default -> Trajectories.radial3d(20, 40);
    };
  }

  @ParameterizedTest
  @CsvSource({
    "radial, 18x18x1x3",
    "radial, 17x21x1x2x2",
    "frames, 16x19x1x4",
    "stack, 12x11x6x2",
    "sphere, 9x10x11x2"
  })
  void toeplitzAndThePairConvergeAsTheToleranceShrinks(String kind, String mapSizes) {
    Trajectory trajectory = trajectory(kind);
    ComplexArray maps = ComplexArray.random(Shapes.parse(mapSizes), 1);
    ComplexArray weights = ComplexArray.random(trajectory.samples(), 2);
    double previous = 1;
    for (double tolerance : new double[] {1e-2, 1e-4, 1e-6}) {
      try (NonCartesianSense sense =
          NonCartesianSense.of(maps, trajectory)
              .weights(weights)
              .policy(NufftPolicy.of(tolerance, 2))
              .normal(Normal.TOEPLITZ)
              .build()) {
        assertThat(sense.explain()).contains("Toeplitz, fused");
        double gap = Adjoints.normalError(sense);
        assertThat(gap).isLessThan(Math.max(3 * tolerance, 5e-6)).isLessThan(previous);
        assertThat(Adjoints.mismatch(sense)).isLessThan(1e-5);
        previous = gap;
      }
    }
  }

  @Test
  void thePairAllocatesNothingOnceItHasRun() {
    ComplexArray maps = ComplexArray.random(Shape.of(18, 18, 1, 3), 1);
    ComplexArray x = ComplexArray.random(Shape.of(18, 18), 2);
    try (NonCartesianSense sense =
        NonCartesianSense.of(maps, trajectory("radial")).normal(Normal.PAIR).build()) {
      ComplexArray expected =
          DirectNufft.forward(trajectory("radial").cycles(x.shape()), ArrayMath.multiply(x, maps));
      assertThat(ArrayMath.nrmse(expected, sense.apply(x))).isLessThan(2e-3);
      ComplexArray out = sense.applyNormal(x);
      long allocations = LiveBytes.allocations();
      sense.applyNormal(x, out);
      assertThat(LiveBytes.allocations()).isEqualTo(allocations);
    }
  }

  @Test
  void expandsCoefficientsInABasis() {
    Shape space = Shape.of(12, 14);
    ComplexArray cycles = trajectory("frames").cycles(space).transpose(Axis.TIME, Axis.ECHO);
    ComplexArray maps = ComplexArray.random(space.with(Axis.COIL, 2), 1);
    ComplexArray basis =
        ComplexArray.random(Shape.of().with(Axis.ECHO, 3).with(Axis.COEFFICIENT, 2), 2);
    ComplexArray x = ComplexArray.random(space.with(Axis.COEFFICIENT, 2), 3);
    ComplexArray echoes =
        ArrayMath.multiply(ComplexArray.allocate(space.with(Axis.ECHO, 3)), x, basis);
    try (NonCartesianSense sense =
        NonCartesianSense.of(maps, Trajectory.of(cycles, Trajectory.Unit.CYCLES_PER_FIELD_OF_VIEW))
            .basis(basis)
            .build()) {
      ComplexArray samples = sense.apply(x);
      for (int echo = 0; echo < 3; echo++) {
        ComplexArray expected =
            DirectNufft.forward(
                cycles.slice(Axis.ECHO, echo),
                ArrayMath.multiply(echoes.slice(Axis.ECHO, echo), maps));
        assertThat(ArrayMath.nrmse(expected, samples.slice(Axis.ECHO, echo))).isLessThan(2e-3);
      }
      assertThat(Adjoints.mismatch(sense)).isLessThan(1e-5);
      assertThat(Adjoints.normalError(sense)).isLessThan(3e-3);
    }
  }

  @Test
  void followsOffResonanceThroughTheReadout() {
    Shape space = Shape.of(14, 14);
    Trajectory spiral = Trajectories.spiral(60, 3, 2.5);
    ComplexArray maps = ComplexArray.random(space.with(Axis.COIL, 2), 1);
    ComplexArray hertz =
        ComplexArray.generate(space, at -> new Complex(40 + 9.0 * at[0] - 6.0 * at[1], 0));
    ComplexArray seconds =
        ComplexArray.generate(Shape.of(1, 60), at -> new Complex(0.002 + 2e-4 * at[1], 0));
    ComplexArray x = ComplexArray.random(space, 2);
    try (NonCartesianSense sense =
        NonCartesianSense.of(maps, spiral).offResonance(hertz, seconds).build()) {
      ComplexArray expected = ComplexArray.allocate(sense.outputShape());
      for (int i = 0; i < 60; i++) {
        double t = seconds.get(0, i).real();
        ComplexArray phase =
            ComplexArray.generate(
                space, at -> Complex.polar(1, -2 * Math.PI * t * hertz.get(at).real()));
        ComplexArray coils = ArrayMath.multiply(ArrayMath.multiply(x, phase), maps);
        expected
            .slice(Axis.PHASE1, i)
            .copyFrom(DirectNufft.forward(spiral.cycles(space).slice(Axis.PHASE1, i), coils));
      }
      assertThat(ArrayMath.nrmse(expected, sense.apply(x))).isLessThan(2e-3);
      assertThat(Adjoints.mismatch(sense)).isLessThan(1e-5);
    }
  }
}
