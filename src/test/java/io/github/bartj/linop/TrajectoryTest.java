package io.github.bartj.linop;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import io.github.bartj.array.ArrayMath;
import io.github.bartj.array.Axis;
import io.github.bartj.array.Complex;
import io.github.bartj.array.ComplexArray;
import io.github.bartj.array.Shape;
import io.github.bartj.linop.Trajectory.Unit;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class TrajectoryTest {
  private static final Shape MATRIX = Shape.of(32, 32);

  private final ComplexArray cycles =
      Trajectories.radial(64, 20).cycles(MATRIX).range(Axis.READ, 0, 2);

  @Test
  void everyDeclaredUnitGivesTheSameImage() {
    ComplexArray samples = ComplexArray.random(Shape.of(1, 64, 20), 1);
    ComplexArray expected =
        Nufft.of(Trajectory.of(cycles, Unit.CYCLES_PER_FIELD_OF_VIEW), MATRIX)
            .applyAdjoint(samples);
    for (Trajectory same :
        List.of(
            Trajectory.of(ArrayMath.scale(cycles, 1 / 32.0), Unit.CYCLES_PER_VOXEL),
            Trajectory.of(ArrayMath.scale(cycles, 2 * Math.PI / 32), Unit.RADIANS_PER_VOXEL),
            Trajectory.perMetre(ArrayMath.scale(cycles, 1 / 0.22), 0.22, 0.22))) {
      assertThat(ArrayMath.nrmse(expected, Nufft.of(same, MATRIX).applyAdjoint(samples)))
          .isLessThan(2e-5);
    }
  }

  @ParameterizedTest
  @CsvSource({
    "1, CYCLES_PER_VOXEL, ±15.75, likely CYCLES_PER_FIELD_OF_VIEW",
    "0.03125, CYCLES_PER_FIELD_OF_VIEW, ±0.4922, likely CYCLES_PER_VOXEL",
    "0.03125, RADIANS_PER_VOXEL, ±0.4922, likely CYCLES_PER_VOXEL",
    "0.19635, CYCLES_PER_FIELD_OF_VIEW, ±3.093, likely RADIANS_PER_VOXEL",
    "4, CYCLES_PER_FIELD_OF_VIEW, ±63.00, 1/m"
  })
  void aWrongUnitIsNamed(double factor, Unit declared, String range, String guess) {
    Trajectory wrong = Trajectory.of(ArrayMath.scale(cycles, factor), declared);
    assertThatThrownBy(() -> Nufft.of(wrong, MATRIX))
        .hasMessageContaining(range)
        .hasMessageContaining(guess);
  }

  @ParameterizedTest
  @ValueSource(doubles = {Double.NaN, Double.POSITIVE_INFINITY})
  void aCoordinateThatIsNotFiniteIsRefusedWithItsIndex(double value) {
    cycles.set(new Complex(value, 0), 1, 40, 7);
    assertThatThrownBy(() -> Trajectory.of(cycles, Unit.CYCLES_PER_FIELD_OF_VIEW))
        .hasMessageContaining("[1, 40, 7]");
  }

  @ParameterizedTest
  @CsvSource({"radial, 128", "radial, 64", "golden, 128", "spiral, 800", "sphere, 48"})
  void densityWeightsKeepTheAmplitude(String kind, int samples) {
    Shape matrix = kind.equals("sphere") ? Shape.of(24, 24, 24) : Shape.of(64, 64);
    Trajectory trajectory =
        switch (kind) {
          case "radial" -> Trajectories.radial(samples, 101);
          case "golden" -> Trajectories.goldenAngle(samples, 144, 1);
          case "spiral" -> Trajectories.spiral(samples, 16, 3);
          default -> Trajectories.radial3d(samples, 905);
        };
    ComplexArray blob =
        ComplexArray.generate(
            matrix,
            at -> {
              double square = 0;
              for (Axis axis : matrix.axes()) {
                square += Math.pow((double) at[axis.index()] / matrix.size(axis) - 0.5, 2);
              }
              return new Complex(Math.exp(-square / (2 * 0.1 * 0.1)), 0);
            });
    try (Nufft nufft = Nufft.of(trajectory, matrix)) {
      ComplexArray back =
          nufft.applyAdjoint(
              ArrayMath.multiply(nufft.apply(blob), trajectory.densityWeights(matrix)));
      assertThat(back.centre(Shape.of()).get().real()).isCloseTo(1, within(0.03));
    }
  }

  @Test
  void aFieldOfViewMustBeAboveZero() {
    ComplexArray coordinates = ComplexArray.ones(Shape.of(2, 5));
    assertThatThrownBy(() -> Trajectory.perMetre(coordinates, 0.2, 0))
        .hasMessageContaining("[0.2, 0.0]");
  }
}
