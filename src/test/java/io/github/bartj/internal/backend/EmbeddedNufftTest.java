package io.github.bartj.internal.backend;

import static io.github.bartj.array.ArrayMath.nrmse;
import static io.github.bartj.fft.NufftPolicy.CALIBRATION;
import static io.github.bartj.fft.NufftPolicy.RECONSTRUCTION;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.github.bartj.BackendReport.Command;
import io.github.bartj.Backends;
import io.github.bartj.array.Axis;
import io.github.bartj.array.Complex;
import io.github.bartj.array.ComplexArray;
import io.github.bartj.array.Shape;
import io.github.bartj.bart.Bart;
import io.github.bartj.cli.Route;
import io.github.bartj.cli.Router;
import io.github.bartj.fft.NufftPolicy;
import io.github.bartj.internal.NufftChoice;
import io.github.bartj.internal.Settings;
import io.github.bartj.testing.BartExecutable;
import io.github.bartj.testing.DirectNufft;
import io.github.bartj.testing.Levels;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** FINUFFT in place of BART's gridder. */
class EmbeddedNufftTest {
  private static final String FORWARD = "nufft {} {} {out}";

  // The spokes stay clear of the edge of k-space, where the executable's gridder is inexact.
  private final ComplexArray spokes = run("scale 0.8 {} {out}", run("traj -r -G -x16 -y24 {out}"));
  private final ComplexArray images = run("phantom -x16 -s2 {out}");
  private final ComplexArray kspace = run(FORWARD, spokes, images);
  private final ComplexArray maps = run("normalize 8 {} {out}", run("phantom -x16 -S2 {out}"));

  @ParameterizedTest
  @CsvSource({"16,16,1", "15,22,1", "9,8,7", "21,1,1"})
  void agreesWithTheSumAtAnySizeAndOnTheEdge(int x, int y, int z) {
    Shape matrix = Shape.of(x, y, z);
    ComplexArray cycles = DirectNufft.randomCycles(matrix, 200, 1);
    ComplexArray image = ComplexArray.random(matrix.with(Axis.COIL, 3), 2);
    ComplexArray samples = DirectNufft.forward(cycles, image);
    ComplexArray spread = DirectNufft.adjoint(cycles, samples, matrix);
    String adjoint = "nufft -a -x" + x + ":" + y + ":" + z + " {} {} {out}";
    for (NufftPolicy policy : List.of(RECONSTRUCTION, NufftPolicy.of(1e-5, 2))) {
      double bound = 5 * policy.tolerance();
      assertThat(nrmse(samples, policy.call(() -> run(FORWARD, cycles, image)))).isLessThan(bound);
      assertThat(nrmse(spread, policy.call(() -> run(adjoint, cycles, samples)))).isLessThan(bound);
      assertGot("nufft", policy);
    }
  }

  @Test
  void framesWeightsAndABasisAgreeWithTheExecutable() {
    ComplexArray echoes = run("reshape 36 6 4 {} {out}", spokes);
    ComplexArray data = ComplexArray.random(Shape.of(1, 16, 6, 2, 1, 4), 1);
    ComplexArray basis = ComplexArray.random(Shape.of(1, 1, 1, 1, 1, 4, 2), 2);
    ComplexArray weights = ComplexArray.random(Shape.of(1, 16, 6, 1, 1, 4), 3);
    ComplexArray coefficients = ComplexArray.random(Shape.of(16, 16, 1, 2, 1, 1, 2), 4);
    String adjoint = "nufft -a -x16:16:1 ";
    assertAgrees(adjoint + "-p {} {} {} {out}", weights, echoes, data);
    assertAgrees(adjoint + "-B {} {} {} {out}", basis, echoes, data);
    assertAgrees("nufft -p {} -B {} {} {} {out}", weights, basis, echoes, coefficients);
    ComplexArray channelsLast = ComplexArray.random(Shape.of(16, 16, 1, 2, 1, 4, 1, 3), 5);
    assertAgrees(FORWARD, echoes, channelsLast);
    assertAgrees(adjoint + "{} {} {out}", echoes, run(FORWARD, echoes, channelsLast));
  }

  @Test
  void reconstructionsAgreeWithTheExecutable() {
    assertAgrees("pics -S -l2 -r0.1 -i5 -t {} {} {} {out}", spokes, kspace, maps);
    assertAgrees("pics -S -l2 -r0.1 -i5 --no-toeplitz -t {} {} {} {out}", spokes, kspace, maps);
    assertAgrees("nufft -i -l0.1 -m5 -x16:16:1 {} {} {out}", spokes, kspace);
    assertAgrees("nlinv -i3 -x16:16:1 -t {} {} {out}", spokes, kspace);
    // Each frame brings its own trajectory to an operator that exists already.
    assertAgrees(
        "nlinv -i3 -x16:16:1 --real-time -t {} {} {out}",
        run("reshape 1028 12 2 {} {out}", spokes),
        run("reshape 1028 12 2 {} {out}", kspace));
  }

  @Test
  void samplesBeyondTheMatrixAreLeftOutUnlessKspaceIsPeriodic() {
    ComplexArray cycles = ComplexArray.ofReal(Shape.of(3, 2), 1.5, -2, 0, 7.25, 1, 0);
    ComplexArray both = ComplexArray.random(Shape.of(1, 2), 1);
    ComplexArray first = both.copy().set(new Complex(0, 0), 0, 1);
    Shape matrix = Shape.of(8, 8);
    ComplexArray small = run("nufft -o2 -w6 -a -x8:8:1 {} {} {out}", cycles, both);
    ComplexArray wrapped = run("nufft -o2 -w6 -P -a -x8:8:1 {} {} {out}", cycles, both);
    assertThat(nrmse(DirectNufft.adjoint(cycles, first, matrix), small)).isLessThan(1e-4);
    assertThat(nrmse(DirectNufft.adjoint(cycles, both, matrix), wrapped)).isLessThan(1e-4);
    assertThat(run(FORWARD, cycles, small).get(0, 1).abs()).isZero();
  }

  @Test
  void eachToolGetsItsPolicy() {
    run("pics -i1 -t {} {} {} {out}", spokes, kspace, maps);
    assertGot("pics", RECONSTRUCTION);
    run("nlinv -i1 -t {} {} {out}", spokes, kspace);
    assertGot("nlinv", CALIBRATION);
    run("ncalib -i1 -t {} {} {out}", spokes, kspace);
    assertGot("ncalib", CALIBRATION);
    run(
        "moba -L -i1 -C1 -t {} {} {} {out}",
        run("reshape 36 12 2 {} {out}", spokes),
        run("reshape 36 12 2 {} {out}", kspace),
        run("index 5 2 {out}"));
    assertGot("moba", RECONSTRUCTION);

    NufftPolicy own = NufftPolicy.of(1e-2, 1.5);
    NufftPolicy.setDefault(own);
    try {
      run(FORWARD, spokes, images);
      assertGot("nufft", own);
      run("nlinv -i1 -t {} {} {out}", spokes, kspace);
      assertGot("nlinv", CALIBRATION);
    } finally {
      NufftPolicy.setDefault(RECONSTRUCTION);
    }
    own.call(() -> run("nlinv -i1 -t {} {} {out}", spokes, kspace));
    assertGot("nlinv", own);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "-o2 | 2 | 0",
        "-w3 | 2 | 3",
        "-o1.5 --width 3.5 | 1.5 | 4",
        "--nufft-conf oversampling=1.75,w=6,lowmem | 1.75 | 6"
      })
  void optionsHoldForOneCallOnEitherRoute(String options, double oversampling, int width) {
    NufftPolicy asked = new NufftPolicy(1e-3, oversampling, width);
    String line = "nufft " + options + " {} {} {out}";
    ComplexArray embedded = run(line, spokes, images);
    assertGot("nufft", asked);
    assertThat(run(FORWARD, spokes, images).toFloatArray()).isEqualTo(kspace.toFloatArray());
    assertGot("nufft", RECONSTRUCTION);

    List<Route.Engine> engines = new ArrayList<>();
    Router router = Router.reportingTo(route -> engines.add(route.engine()));
    Levels.with(
        Settings.NUFFT,
        NufftChoice.FINUFFT,
        () -> {
          assertThat(nrmse(embedded, router.run(line, spokes, images).output())).isLessThan(1e-6);
          assertThat(nrmse(kspace, router.run(FORWARD, spokes, images).output())).isLessThan(1e-6);
        });
    assertThat(engines).containsExactly(Route.Engine.JAVA, Route.Engine.JAVA);
  }

  @Test
  void bartsGridderRunsWhereFinufftCannotAndTheReportSaysWhy() {
    assertFallsBack("nufft -a -1 {} {} {out}", kspace, "oversampled grid");
    assertFallsBack("nufft -o1 {} {} {out}", images, "from 1.1 to 4");
    Levels.with(
        Settings.NUFFT, NufftChoice.BART, () -> assertFallsBack(FORWARD, images, "asked for"));
  }

  @Test
  void aCoordinateThatIsNotFiniteIsRefused() {
    ComplexArray broken = spokes.copy().set(new Complex(Float.NaN, 0), 1, 5);
    assertThatThrownBy(() -> run("nufft -a -x16:16:1 {} {} {out}", broken, kspace))
        .hasMessageContaining("5")
        .hasMessageMatching("(?s).*(finite|NaN).*");
  }

  private void assertFallsBack(String line, ComplexArray input, String reason) {
    ComplexArray result = Router.create().run(line, spokes, input).output();
    assertThat(last().fallback()).contains(reason);
    assertThat(last().policy()).isEmpty();
    assertThat(nrmse(BartExecutable.output(line, spokes, input), result)).isLessThan(1e-5);
  }

  private static void assertAgrees(String line, ComplexArray... inputs) {
    ComplexArray result = CALIBRATION.call(() -> run(line, inputs));
    assertGot(line.substring(0, line.indexOf(' ')), CALIBRATION);
    assertThat(nrmse(BartExecutable.output(line, inputs), result)).as(line).isLessThan(2e-4);
  }

  private static void assertGot(String tool, NufftPolicy policy) {
    assertThat(last().tool()).isEqualTo(tool);
    assertThat(last().policy()).contains(policy);
    assertThat(last().fallback()).isEmpty();
  }

  private static Command last() {
    return Backends.report().nufft().lastCommand().orElseThrow();
  }

  private static ComplexArray run(String line, ComplexArray... inputs) {
    return Bart.run(line, inputs).output();
  }
}
