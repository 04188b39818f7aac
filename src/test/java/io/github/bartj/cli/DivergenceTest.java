package io.github.bartj.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.github.bartj.array.ArrayMath;
import io.github.bartj.array.Axis;
import io.github.bartj.array.ComplexArray;
import io.github.bartj.array.Shape;
import io.github.bartj.bart.Bart;
import io.github.bartj.bart.BartException;
import io.github.bartj.io.ArrayFiles;
import io.github.bartj.linop.Nufft;
import io.github.bartj.linop.Trajectories;
import io.github.bartj.linop.Trajectory;
import io.github.bartj.mri.Pics;
import io.github.bartj.prior.Priors;
import io.github.bartj.testing.BartExecutable;
import io.github.bartj.testing.Bartj;
import io.github.bartj.testing.Processes.Outcome;
import io.github.bartj.testing.Routed;
import io.github.bartj.testing.Scan;
import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Neither engine's {@code pics} gives a diverged image, or ignores a term's transform. */
class DivergenceTest {
  private static final String OPERANDS = " {} {} {out}";

  private final Scan scan = Scan.of(Shape.of(24, 28));

  @ParameterizedTest
  @CsvSource({
    "1.22, -i60",
    "1.25, -i30",
    "1.5, -i10",
    "40, -i30",
    "1.6, --ist",
    "3, --pridu -w1 -i60",
  })
  void aSafeStepStandsInForBartsWhereThatDiverges(double gain, String options) {
    ComplexArray maps = ArrayMath.scale(scan.maps(), gain);
    String line = "pics -S -n -l1 -r0.005 " + options;
    ComplexArray expected = BartExecutable.output(line + " -e" + OPERANDS, scan.kspace(), maps);
    assertThat(error(expected, BartExecutable.output(line + OPERANDS, scan.kspace(), maps)))
        .isGreaterThan(0.5);
    assertThat(error(expected, Routed.run(line + OPERANDS, scan.kspace(), maps).output()))
        .isLessThan(0.01);
    assertThat(error(expected, Bart.run(line + OPERANDS, scan.kspace(), maps).output()))
        .isLessThan(0.01);
  }

  @ParameterizedTest
  @CsvSource({
    "0.3, -l1 -r0.005",
    "1.17, -l1 -r0.005",
    "1.4, --ist -l1 -r0.005",
    "1, -a -w30 -R T:3:0:0.001",
    "1.3, --fista -l2 -r3"
  })
  void bartsStepStaysWhereItIsStable(double gain, String options) {
    ComplexArray maps = ArrayMath.scale(scan.maps(), gain);
    String line = "pics -S " + options + OPERANDS;
    ComplexArray expected = BartExecutable.output(line, scan.kspace(), maps);
    assertThat(error(expected, Routed.run(line, scan.kspace(), maps).output())).isLessThan(1e-4);
    assertThat(error(expected, Bart.run(line, scan.kspace(), maps).output())).isLessThan(1e-4);
  }

  @Test
  void framesThatSeparateShareASafeStep() {
    Scan frames = Scan.of(Shape.of(24, 28).with(Axis.TIME, 3));
    ComplexArray maps = ArrayMath.scale(frames.maps(), 2);
    String line = "pics -S -l1 -r0.005";
    ComplexArray expected = BartExecutable.output(line + " -e" + OPERANDS, frames.kspace(), maps);
    assertThat(error(expected, Routed.run(line + OPERANDS, frames.kspace(), maps).output()))
        .isLessThan(0.01);
  }

  @Test
  void spokesNeedNoStep() {
    try (Trajectory spokes = Trajectories.goldenAngle(48, 31, 1);
        Nufft nufft = Nufft.of(spokes, scan.maps().shape())) {
      ComplexArray[] inputs = {
        spokes.cycles(scan.maps().shape()), nufft.apply(scan.maps()), scan.maps()
      };
      String line = "pics -S -l1 -r0.001 -t {}";
      ComplexArray expected = BartExecutable.output(line + " -e" + OPERANDS, inputs);
      assertThat(error(expected, Routed.run(line + OPERANDS, inputs).output())).isLessThan(0.01);
      assertThat(error(expected, Bart.run(line + OPERANDS, inputs).output())).isLessThan(0.01);
    }
  }

  /** The option --ist_last leaves a line to embedded BART. */
  @ParameterizedTest
  @ValueSource(
      strings = {
        "-s100",
        "-s1.45",
        "-s1.6 -i6",
        "-e -s2 -i6",
        "--ist -s2.3",
        "-a -w1 -s9",
        "-s100 --ist_last",
        "-s1.45 --ist_last"
      })
  void aGivenStepThatDivergesIsOneLineAndNoFile(String options, @TempDir Path folder)
      throws IOException {
    ArrayFiles.write(folder.resolve("k"), scan.kspace());
    ArrayFiles.write(folder.resolve("s"), scan.maps());
    String line = "pics -d1 -l1 -r0.005 %s %2$s/k %2$s/s %2$s/image".formatted(options, folder);
    Outcome outcome = Bartj.run((Object[]) line.split(" "));
    assertThat(outcome.status()).isEqualTo(1);
    assertThat(outcome.err().lines()).singleElement().asString().contains("diverged", "-s");
    assertThat(folder.resolve("image.cfl")).doesNotExist();
  }

  @Test
  void javaThrowsForAGivenStepThatDiverges() {
    Pics pics = Pics.of(scan.kspace(), scan.maps()).prior(Priors.wavelet(0.005));
    assertThatThrownBy(pics.step(1.45)::run)
        .isInstanceOf(ArithmeticException.class)
        .hasMessageContaining("step");
    assertThatThrownBy(
            () -> Bart.run("pics -l1 -r0.005 -s1.45" + OPERANDS, scan.kspace(), scan.maps()))
        .isInstanceOf(BartException.class)
        .hasMessageContaining("diverged");
  }

  @ParameterizedTest
  @ValueSource(strings = {"F:3:0:0.05", "P:3:0:0.01"})
  void aTermsTransformIsAppliedOrTheSolverRefused(String term) {
    String line = "pics -S -R " + term;
    ComplexArray[] inputs = {scan.kspace(), scan.maps()};
    ComplexArray expected = BartExecutable.output(line + " --admm" + OPERANDS, inputs);
    assertThat(error(expected, Routed.run(line + OPERANDS, inputs).output())).isLessThan(1e-4);
    assertThat(error(expected, Bart.run(line + OPERANDS, inputs).output())).isLessThan(1e-4);
    assertThatThrownBy(() -> Routed.run(line + " --fista" + OPERANDS, inputs))
        .hasMessageContaining("ADMM");
    assertThatThrownBy(() -> Bart.run(line + " --ist" + OPERANDS, inputs))
        .hasMessageContaining("--admm");
  }

  private static double error(ComplexArray expected, ComplexArray found) {
    double error = ArrayMath.nrmse(expected, found);
    return Double.isNaN(error) ? Double.POSITIVE_INFINITY : error;
  }
}
