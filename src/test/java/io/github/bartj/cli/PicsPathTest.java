package io.github.bartj.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.bartj.array.ArrayMath;
import io.github.bartj.array.ComplexArray;
import io.github.bartj.array.Shape;
import io.github.bartj.bart.Bart;
import io.github.bartj.testing.BartExecutable;
import io.github.bartj.testing.Scan;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PicsPathTest {
  @ParameterizedTest
  @CsvSource({
    "48x40, -i8",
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
