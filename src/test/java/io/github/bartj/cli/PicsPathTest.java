package io.github.bartj.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.bartj.array.ArrayMath;
import io.github.bartj.array.Complex;
import io.github.bartj.array.ComplexArray;
import io.github.bartj.array.Shape;
import io.github.bartj.bart.Bart;
import io.github.bartj.testing.BartExecutable;
import io.github.bartj.testing.Scan;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class PicsPathTest {
  @ParameterizedTest
  @CsvSource({
    "48x40, -i8 -d0 -U --no-toeplitz",
    "48x40, -S -l2 -r0.01",
    "33x45, -S -r0.01 -l2",
    "33x45x1x1x2, -S -R Q:0.01",
    "48x40, -S -l1 -r0.01",
    "48x40, -l1 -r0.01 -n -w2 -s0.5",
    "37x51, -S -l1 -r0.01",
    "1x46x36x1x2, -S -l1 -r0.01",
    "20x23x18, -S -l1 -r0.01 -i15",
    "32x24x8, -S -l1 -r0.01 -n -i15",
    "32x35x1x1x1x2x1x1x1x1x3, -S -l1 -r0.01 -i15",
    "32x35x1x1x1x1x1x1x1x1x1x1x1x2, -S -l2 -r0.01 -i15",
    "37x40, -S -l1 -r0.01 --wavelet haar",
    "37x40, -S -l1 -r0.01 --wavelet cdf44",
    "32x35x1x1x2x3, -S -R W:3:48:0.01 -i15",
    "24x18x1x1x1x1x1x1x1x1x20, -S -R W:1026:0:0.01 -i15",
  })
  void givesTheExecutablesImage(String sizes, String options) {
    Scan scan = Scan.of(shape(sizes));
    assertMatches(1e-4, options, scan.kspace(), scan.maps());
  }

  @ParameterizedTest
  @CsvSource({
    "37x40, -S --ist -l1 -r0.01",
    "37x40, -S -e -l1 -r0.01",
    "37x40, -S -c -l2 -r0.01",
    "37x40, -S -R I:0:0.01",
    "23x20x1x1x1x3, -S -R I:32:0.02",
    "37x40, -S -R S",
    "37x41, -S -R T:3:0:0.01 -i100",
    "1x46x36x1x2, -S -R T:7:0:0.01 -u0.1 -C4",
    "13x18x11, -S -R T:7:0:0.02",
    "23x20x1x1x1x3, -S -R T:3:32:0.02",
    "23x20x1x1x1x1x1x1x1x1x5, -S -R T:1024:0:0.02 -R T:3:0:0.005 -u1 -i50",
    "37x40, -S -m -l1 -r0.01",
    "37x40, -S -R Q:0.01 -r0.005 -l1 -R T:3:0:0.01 -R S",
    "37x40, -S --pridu -l1 -r0.01",
    "37x40, -S -a -s0.1 -R T:3:0:0.01 -R W:3:0:0.01",
    "24x21, -S -a -e -R I:0:0.01 -R T:3:0:0.01",
    "32x32x1x1x1x1x1x1x1x1x8, -S -R L:3:3:0.01 -i20",
    "32x32x1x1x1x1x1x1x1x1x8, -S -R L:3:3:0.0001 -i20",
    "32x32x1x1x1x1x1x1x1x1x8, -S -R L:3:3:0.05 -i20",
    "30x27x1x1x2x5, -S -R L:7:7:0.01 -b6 -i20",
    "14x15x1x1x1x3x1x1x1x1x4, -S -R L:3:3:0.01 -b3 -n -m",
    "12x13x9x1x1x3, -S -R L:7:7:0.01 -b4 -i10",
    "24x20x1x1x1x1x1x1x1x1x6, -S -R L:3:0:0.01 -i10",
    "31x24, -S -R G:3:0:0.01 -R S",
    "31x24, -S -R G:7:0:0.01 --tvscales 1:2:3 -u0.1 -i50",
    "9x10x7, -S -R G:7:0:0.01 --tvscales 1:0.5:2",
    "15x14x1x1x1x3, -S -R G:3:32:0.01",
    "15x14x1x1x1x1x1x1x1x1x4, -S -R G:3:0:0.01 -R C:1027:0:0.005 -R G:1024:0:0.02",
    "15x14x1x1x1x3x1x1x1x1x1x1x2, -S -R T:3:32:0.02",
    "15x14x1x1x1x1x1x1x1x1x1x1x4, -S -R T:4096:0:0.02 -R T:4099:1:0.01",
    "31x24, -S -a -s0.05 -R G:3:0:0.01 --alpha 1:2",
    "16x15x1x1x1x1x1x1x1x1x4, -S -R C:1027:0:0.01 --tvscales 1:1:3 --tvscales2 2:2:1 --gamma 1:2",
    "16x15x1x1x1x1x1x1x1x1x4, -S -R V:1027:0:0.01 -i10",
    "31x24, -S -m -R P:3:0:0.001",
    "31x24, -S -m -R F:1:0:0.001 -R R1:0:0.01",
  })
  void givesTheExecutablesImageWithOtherSolversAndTerms(String sizes, String options) {
    Scan scan = Scan.of(shape(sizes));
    assertMatches(1e-4, options, scan.kspace(), scan.maps());
  }

  @ParameterizedTest
  @ValueSource(strings = {"-S -l2 -r0.1 -i3", "-l1 -r0.01 -i3", "-S -a -l1 -r0.01 -i3"})
  void takesAStartingImageAndWeights(String options) {
    Scan scan = Scan.of(Shape.of(33, 40));
    ComplexArray start = ComplexArray.random(Shape.of(33, 40), 3);
    ComplexArray weights =
        ComplexArray.generate(Shape.of(1, 40), at -> new Complex(1 - 0.1 * (at[1] % 5), 0));
    assertMatches(1e-4, options + " -W {} -p {}", start, weights, scan.kspace(), scan.maps());
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "-N -R L:3:3:0.01",
        "-R L:2:2:0.01",
        "-R N:3:0:10",
        "-D -R T:3:0:0.01",
        "-R W:3:0:0.01 -R Q:0.01",
        "-R T:3:0",
        "-l1 -r-0.5",
        "-l3",
        "-m -a",
      })
  void leavesTheRestToBart(String options) throws IOException {
    Scan scan = Scan.of(Shape.of(8, 8));
    List<String> words = List.of(("pics " + options + " {} {} {out}").split(" "));
    assertThat(Router.create().tryFastPath(words, scan.kspace(), scan.maps())).isEmpty();
  }

  private static Shape shape(String sizes) {
    return Shape.of(Arrays.stream(sizes.split("x")).mapToLong(Long::parseLong).toArray());
  }

  private static void assertMatches(double tolerance, String options, ComplexArray... inputs) {
    String line = "pics " + options + " {} {} {out}";
    List<Route> routes = new ArrayList<>();
    try (ComplexArray expected = BartExecutable.output(line, inputs);
        Bart.Result result = Router.reportingTo(routes::add).run(line, inputs)) {
      assertThat(routes).containsExactly(new Route("pics", Route.Engine.JAVA, ""));
      assertThat(ArrayMath.nrmse(expected, result.output())).isLessThan(tolerance);
    }
  }
}
