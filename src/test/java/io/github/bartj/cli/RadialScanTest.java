package io.github.bartj.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.github.bartj.array.ArrayMath;
import io.github.bartj.array.Axis;
import io.github.bartj.array.Complex;
import io.github.bartj.array.ComplexArray;
import io.github.bartj.array.Shape;
import io.github.bartj.fft.Fft;
import io.github.bartj.linop.Nufft;
import io.github.bartj.linop.Trajectory;
import io.github.bartj.mri.Espirit;
import io.github.bartj.testing.BartExecutable;
import io.github.bartj.testing.DirectNufft;
import io.github.bartj.testing.Routed;
import io.github.bartj.testing.SharedData;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RadialScanTest {
  /** Without wrapping, BART's gridder is wrong at the edge of k-space. */
  private static final String ACCURATE = " --nufft-conf periodic";

  @ParameterizedTest
  @CsvSource({"1, -l2 -r0.01 -i15", "4, -l2 -r0.01 -i15", "4, -e -l1 -r0.001 -i30"})
  void aMeasuredScanAgreesWithTheExecutable(int step, String options) {
    ComplexArray spokes = SharedData.read("radial/traj").range(Axis.PHASE2, 0, 256, step);
    ComplexArray kspace = SharedData.read("radial/kspace").range(Axis.PHASE2, 0, 256, step);
    Trajectory trajectory = Trajectory.of(spokes, Trajectory.Unit.CYCLES_PER_FIELD_OF_VIEW);
    Shape matrix = Shape.of(256, 256);
    ComplexArray coils =
        Nufft.of(trajectory, matrix.with(Axis.COIL, 4))
            .applyAdjoint(ArrayMath.multiply(kspace, trajectory.densityWeights(matrix)));
    ComplexArray maps =
        Espirit.calibrate(Fft.of(coils.shape(), Axis.spatial()).centred().execute(coils));
    String line = "pics -S " + options + " -t {} {} {} {out}";
    ComplexArray expected = BartExecutable.output(line + ACCURATE, spokes, kspace, maps);
    assertThat(ArrayMath.nrmse(expected, Routed.run(line, spokes, kspace, maps).output()))
        .isLessThan(2e-3);
  }

  @Test
  void theNufftCommandAgreesWithTheDirectSumAndRefusesBadSamples() {
    ComplexArray image = ComplexArray.random(Shape.of(15, 18, 1, 3), 1);
    ComplexArray cycles = DirectNufft.randomCycles(image.shape(), 300, 2);
    ComplexArray samples = DirectNufft.forward(cycles, image);
    assertThat(ArrayMath.nrmse(samples, Routed.run("nufft {} {} {out}", cycles, image).output()))
        .isLessThan(2e-3);
    String adjoint = "nufft -a -x 15:18:1 {} {} {out}";
    assertThat(
            ArrayMath.nrmse(
                DirectNufft.adjoint(cycles, samples, image.shape()),
                Routed.run(adjoint, cycles, samples).output()))
        .isLessThan(2e-3);
    samples.set(new Complex(Double.NaN, 0), 0, 17, 0, 2);
    assertThatThrownBy(() -> Routed.run(adjoint, cycles, samples))
        .hasMessageContaining("[0, 17, 0, 2]");
    cycles.set(new Complex(Double.POSITIVE_INFINITY, 0), 1, 5);
    assertThatThrownBy(() -> Routed.run(adjoint, cycles, samples)).hasMessageContaining("[1, 5]");
  }
}
