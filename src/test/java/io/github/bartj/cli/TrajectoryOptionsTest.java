package io.github.bartj.cli;

import static io.github.bartj.array.Axis.COEFFICIENT;
import static io.github.bartj.array.Axis.COIL;
import static io.github.bartj.array.Axis.ECHO;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.bartj.array.ArrayMath;
import io.github.bartj.array.Axis;
import io.github.bartj.array.Complex;
import io.github.bartj.array.ComplexArray;
import io.github.bartj.array.Shape;
import io.github.bartj.linop.Trajectories;
import io.github.bartj.testing.BartExecutable;
import io.github.bartj.testing.DirectNufft;
import io.github.bartj.testing.Routed;
import io.github.bartj.testing.Scan;
import java.util.Map;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Bases, weights, the inverse transform and samples beyond the matrix, against the executable. */
class TrajectoryOptionsTest {
  private static final Shape SPACE = Shape.of(24, 24);
  private static final Pattern NAME = Pattern.compile("\\{(\\w+)}");

  private final Map<String, ComplexArray> arrays = arrays();

  @ParameterizedTest
  @ValueSource(
      strings = {
        "pics -S -r0.01 -B {basis} {echoes} {maps}",
        "pics -S -R L:3:3:0.01 -B {basis} {echoes} {maps}",
        "pics -S -c -R W:3:64:0.01 -B {basis} {echoes} {maps}",
      })
  void solvesForCoefficientsOnAGrid(String line) {
    assertThat(error(line)).isLessThan(1e-4);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "pics -S -e -R W:3:64:0.001 -B {basis} -t {spokes} {samples} {maps}",
        "pics -S -c -r0.1 -B {basis} -t {spokes} {samples} {maps}",
        "pics -S -r0.1 -p {weights} --nufft-conf decomposed-psf -B {basis} -t {spokes} {samples} {maps}",
        "nufft -a -x24:24:1 -p {weights} {spokes} {samples}",
        "nufft -a -x24:24:1 -B {basis} {spokes} {samples}",
        "nufft -p {weights} -B {basis} {spokes} {coefficients}",
        "nufft -i -l0.1 -x24:24:1 {spokes} {samples}",
        "nufft -i -r -m5 -x24:24:1 -p {weights} -B {basis} {spokes} {samples}",
      })
  void takesBasesWeightsAndTheInverse(String line) {
    assertThat(error(line)).isLessThan(2e-3);
  }

  /** No sample is near the edge, where the executable's kernel is cut. */
  @ParameterizedTest
  @ValueSource(
      strings = {
        "nufft -a -x24:24:1 {beyond} {samples}",
        "nufft -a -P -x24:24:1 {beyond} {samples}",
        "nufft -B {basis} {beyond} {coefficients}",
        "nufft -i -l1 -x24:24:1 {beyond} {samples}",
        "nufft -i -r -l1 -x24:24:1 {beyond} {samples}",
        "pics -S -r1 -t {beyond} {samples} {maps}",
        "pics -S -r1 --no-toeplitz -t {beyond} {samples} {maps}",
        "pics -S -r1 --nufft-conf periodic -t {beyond} {samples} {maps}",
      })
  void leavesOutTheSamplesBeyondTheMatrix(String line) {
    assertThat(error(line)).isLessThan(2e-3);
  }

  @Test
  void leavesOutTheSamplesJustBeyondTheEdge() {
    ComplexArray cycles = ArrayMath.scale(DirectNufft.randomCycles(SPACE, 200, 1), 1.1);
    ComplexArray samples = ComplexArray.random(Shape.of(1, 200), 2);
    ComplexArray kept =
        ComplexArray.generate(
            samples.shape(),
            at ->
                Math.max(
                            Math.abs(cycles.get(0, at[1]).real()),
                            Math.abs(cycles.get(1, at[1]).real()))
                        > 12
                    ? new Complex(0, 0)
                    : samples.get(at));
    ComplexArray image = Routed.run("nufft -a -x24:24:1 {} {} {out}", cycles, samples).output();
    assertThat(ArrayMath.nrmse(DirectNufft.adjoint(cycles, kept, SPACE), image)).isLessThan(2e-3);
  }

  private double error(String named) {
    ComplexArray[] inputs =
        NAME.matcher(named)
            .results()
            .map(name -> arrays.get(name.group(1)))
            .toArray(ComplexArray[]::new);
    String line = NAME.matcher(named).replaceAll("{}") + " {out}";
    return ArrayMath.nrmse(BartExecutable.output(line, inputs), Routed.run(line, inputs).output());
  }

  private static Map<String, ComplexArray> arrays() {
    Scan scan = Scan.of(SPACE.with(ECHO, 6));
    // Clear of the edge, as the executable's gridder needs.
    ComplexArray spokes =
        Trajectories.goldenAngle(32, 5, 6)
            .cycles(Shape.of(20, 20))
            .transpose(Axis.TIME, ECHO)
            .copy();
    ComplexArray beyond = spokes.copy();
    beyond.range(Axis.PHASE1, 0, 3).slice(Axis.READ, 0).fill(-14.5, 0);
    Shape samples = spokes.shape().without(Axis.READ);
    ComplexArray basis =
        ComplexArray.generate(
            Shape.of().with(ECHO, 6).with(COEFFICIENT, 3),
            at -> Complex.polar(1 / Math.sqrt(6), Math.PI / 3 * at[5] * at[6]));
    return Map.of(
        "echoes", scan.kspace(),
        "maps", scan.maps(),
        "basis", basis,
        "spokes", spokes,
        "beyond", beyond,
        "samples", ComplexArray.random(samples.with(COIL, 4), 1),
        "weights", ComplexArray.generate(Shape.of(1, 32), at -> new Complex(0.5 + at[1] % 3, 0)),
        "coefficients", ComplexArray.random(SPACE.with(COIL, 2).with(COEFFICIENT, 3), 2));
  }
}
