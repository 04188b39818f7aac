package io.github.bartj.linop;

import static io.github.bartj.array.Axis.COEFFICIENT;
import static io.github.bartj.array.Axis.COIL;
import static io.github.bartj.array.Axis.ECHO;
import static io.github.bartj.array.Axis.MAPS;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.bartj.array.ArrayMath;
import io.github.bartj.array.Axis;
import io.github.bartj.array.ComplexArray;
import io.github.bartj.array.Device;
import io.github.bartj.array.Shape;
import io.github.bartj.fft.NufftPolicy;
import io.github.bartj.internal.SimdLevel;
import io.github.bartj.internal.memory.LiveBytes;
import io.github.bartj.linop.NonCartesianSense.Normal;
import io.github.bartj.testing.Devices;
import io.github.bartj.testing.DirectNufft;
import io.github.bartj.testing.Levels;
import io.github.bartj.testing.Shapes;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The encodings of a temporal basis, whose normal maps do not go through the echoes. */
class SubspaceTest {
  private static final int ECHOES = 5;

  @ParameterizedTest
  @CsvSource({
    // The maps, the pattern, and the images' further axes.
    "18x21x1x3, 18x21x1x1x1x5, 1x1x1x1x1x1x3, true",
    "18x21x1x2x2, 1x21x1x1x1x5, 1x1x1x1x1x1x2x1x1x1x2, false",
    "47x6x1x2, 47x6x1x1x1x5x1x1x1x1x2, 1x1x1x1x1x1x4x1x1x1x2, false",
    "17x6x5x2, 1x6x5x1x1x5, 1x1x1x1x1x1x3, false",
    "2x9x7x2, 1x9x7x1x1x5, 1x1x1x1x1x1x2, true",
    "5x9x3x2, 1x9x1x1x1x5, 1x1x1x1x1x1x2, true",
    "7x6x5x1, 7x6x5x1x1x5, 1x1x1x1x1x1x3, false",
    "9x8x1x2, 9x8, 1, false",
  })
  void theCartesianNormalMapIsTheAdjointAfterTheForward(
      String mapSizes, String patternSizes, String further, boolean real) {
    ComplexArray maps = ComplexArray.random(Shapes.parse(mapSizes), 1);
    ComplexArray pattern = ComplexArray.random(Shapes.parse(patternSizes), 2);
    Shape image = maps.shape().without(COIL).broadcast(Shapes.parse(further));
    ComplexArray basis = basis(image.size(COEFFICIENT), real);
    ComplexArray x = ComplexArray.random(image, 3);
    Shape echoes = image.without(COEFFICIENT).with(ECHO, ECHOES);
    try (CartesianSense plain = CartesianSense.of(maps, pattern, echoes);
        CartesianSense sense = CartesianSense.ofSubspace(maps, pattern, basis, image)) {
      ComplexArray expected = plain.apply(ArrayMath.multiply(x.like(echoes), x, basis));
      assertThat(ArrayMath.nrmse(expected, sense.apply(x))).isLessThan(1e-5);
      assertThat(Adjoints.mismatch(sense)).isLessThan(1e-5);
      assertThat(sense.explain()).contains("fused convolution");
      assertThat(Adjoints.normalError(sense)).isLessThan(1e-5);
    }
  }

  @ParameterizedTest
  @CsvSource({
    "12x17x1x3, 3, true, true",
    "12x17x1x2x2, 4, false, true",
    "12x10x1x2, 2, false, false",
    "12x10x1x2, 1, false, false",
    "6x5x7x2, 3, false, true",
    "21x1x1x2, 2, true, true",
  })
  void theToeplitzProductIsTheDirectSum(
      String mapSizes, int coefficients, boolean real, boolean moving) {
    ComplexArray maps = ComplexArray.random(Shapes.parse(mapSizes), 1);
    Shape space = maps.shape().only(Axis.spatial());
    ComplexArray cycles = cycles(space, moving ? ECHOES : 1);
    ComplexArray basis = basis(coefficients, real);
    ComplexArray weights = ComplexArray.random(Shape.of(1, 40).with(ECHO, ECHOES), 2);
    ComplexArray x =
        ComplexArray.random(maps.shape().without(COIL).with(COEFFICIENT, coefficients), 3);
    ComplexArray expected = ComplexArray.zeros(x.shape());
    for (int echo = 0; echo < ECHOES; echo++) {
      ComplexArray at = cycles.slice(ECHO, moving ? echo : 0);
      ComplexArray mixed = ArrayMath.multiply(maps, basis.slice(ECHO, echo));
      ComplexArray coils = ArrayMath.multiply(x.like(maps.shape().without(MAPS)), x, mixed);
      ComplexArray samples =
          ArrayMath.multiply(DirectNufft.forward(at, coils), weights.slice(ECHO, echo));
      ArrayMath.multiplyConjugate(samples, samples, weights.slice(ECHO, echo));
      ArrayMath.multiplyAdd(expected, DirectNufft.adjoint(at, samples, space), mixed, true);
    }
    try (NonCartesianSense sense = toeplitz(maps, cycles, basis).weights(weights).build()) {
      assertThat(sense.explain()).contains("Toeplitz, fused");
      assertThat(ArrayMath.nrmse(expected, sense.applyNormal(x))).isLessThan(2e-5);
    }
  }

  @Test
  void manyEchoesGetTheToeplitzProductWhichAllocatesNothing() {
    ComplexArray maps = ComplexArray.random(Shape.of(16, 16, 1, 8), 1);
    ComplexArray cycles = Trajectories.goldenAngle(32, 1, 100).cycles(maps.shape());
    ComplexArray basis = ComplexArray.random(Shape.of().with(ECHO, 100).with(COEFFICIENT, 3), 2);
    try (NonCartesianSense sense =
        NonCartesianSense.of(maps, trajectory(cycles.transpose(Axis.TIME, ECHO)))
            .basis(basis)
            .build()) {
      assertThat(sense.explain()).contains("Toeplitz, fused");
      ComplexArray x = ComplexArray.random(sense.inputShape(), 3);
      ComplexArray out = sense.applyNormal(x);
      long allocations = LiveBytes.allocations();
      sense.applyNormal(x, out);
      assertThat(LiveBytes.allocations()).isEqualTo(allocations);
    }
  }

  @Devices.BesidesHost
  void theComposedFormAgreesWithTheKernelsOfEachLevel(Device device) {
    for (boolean cartesian : new boolean[] {true, false}) {
      ComplexArray composed = normalOn(device, cartesian);
      for (SimdLevel level : Levels.all()) {
        Levels.at(
            level,
            () -> Devices.assertAgrees(normalOn(Device.cpu(), cartesian), composed, device, 1e-4));
      }
    }
  }

  private static ComplexArray normalOn(Device device, boolean cartesian) {
    Shape space = Shape.of(10, 13);
    ComplexArray maps = ComplexArray.random(space.with(COIL, 2), 1).to(device);
    ComplexArray basis = basis(3, false).to(device);
    ComplexArray pattern = ComplexArray.random(Shape.of(1, 13).with(ECHO, ECHOES), 2).to(device);
    try (LinearOperator sense =
        cartesian
            ? CartesianSense.ofSubspace(maps, pattern, basis, space)
            : toeplitz(maps, cycles(space, ECHOES), basis).build()) {
      assertThat(sense.explain()).contains(device.isHost() ? "fused" : "composed");
      return sense.applyNormal(ComplexArray.random(sense.inputShape(), 3).to(device));
    }
  }

  private static NonCartesianSense.Builder toeplitz(
      ComplexArray maps, ComplexArray cycles, ComplexArray basis) {
    return NonCartesianSense.of(maps, trajectory(cycles))
        .basis(basis)
        .policy(NufftPolicy.of(1e-5, 2))
        .normal(Normal.TOEPLITZ);
  }

  private static Trajectory trajectory(ComplexArray cycles) {
    return Trajectory.of(cycles, Trajectory.Unit.CYCLES_PER_FIELD_OF_VIEW);
  }

  private static ComplexArray cycles(Shape space, int echoes) {
    return DirectNufft.randomCycles(space, 40 * echoes, 4)
        .reshape(Shape.of(3, 40).with(ECHO, echoes));
  }

  private static ComplexArray basis(long coefficients, boolean real) {
    ComplexArray basis =
        ComplexArray.random(Shape.of().with(ECHO, ECHOES).with(COEFFICIENT, coefficients), 5);
    return real ? ArrayMath.real(basis, basis) : basis;
  }
}
