package io.github.bartj.cli.fast;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.bartj.array.ArrayMath;
import io.github.bartj.array.Axis;
import io.github.bartj.array.Complex;
import io.github.bartj.array.ComplexArray;
import io.github.bartj.array.Shape;
import io.github.bartj.cli.Route;
import io.github.bartj.cli.Router;
import io.github.bartj.testing.BartExecutable;
import io.github.bartj.testing.Routed;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class PhantomPathTest {
  @ParameterizedTest
  @ValueSource(
      strings = {
        "",
        "-x23 -s3",
        "-x1",
        "-x16 -c -s8",
        "-x21 -T -b",
        "-x12 --NIST -s1 --rotation-angle 33",
        "-x10 --SONAR -b -s2 --rotation-steps 3 --rotation-angle -20",
        "-x11 -3",
        "-x6 -3 -s2",
        "-x9 -3 -c",
        "-x6 --coil HEAD_3D_64CH -s12",
        "-x8 --coil HEAD_2D_8CH",
      })
  void onAGrid(String options) {
    compare("phantom -k " + options + " {out}");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "-x200",
        "-x200 -T -b",
        "-x100 -c",
        "-x40 -3",
        "-x100 --NIST --rotation-steps 4 --rotation-angle 45"
      })
  void voxelsOnARimFallOnBartsSide(String options) {
    String line = "phantom " + options + " {out}";
    assertThat(ArrayMath.nrmse(BartExecutable.output(line), Routed.run(line).output())).isZero();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "-x7 -3 -S3",
        "-x8 -S0",
        "-x4 -3 -S64",
        "-x10 -3 -s2",
        "-x9 -3 -c -s1",
        "-x1",
        "-x21 --SONAR -b"
      })
  void images(String options) {
    compare("phantom " + options + " {out}");
  }

  @ParameterizedTest
  @ValueSource(strings = {"-k", "-T -s4", "-T -b --rotation-angle 7", "-3 -s2"})
  void alongATrajectory(String options) {
    ComplexArray positions =
        ComplexArray.random(Shape.of(3, 9, 4).with(Axis.ECHO, 2).with(Axis.TIME, 3), 1);
    compare("phantom " + options + " -t {} {out}", ArrayMath.scale(positions, 5));
  }

  @Test
  void eachSampleIsRightHoweverFarOut() {
    ComplexArray path =
        ComplexArray.generate(
            Shape.of(3, 400), i -> new Complex(i[0] == 0 ? Math.pow(1.025, i[1]) - 1 : 0, 0));
    float[] expected = BartExecutable.output("phantom -c -t {} {out}", path).toFloatArray();
    float[] actual = Routed.run("phantom -c -t {} {out}", path).output().toFloatArray();
    for (int i = 0; i < expected.length; i++) {
      double envelope = Math.pow(1 + Math.PI * path.get(0, i / 2).real(), -1.5);
      assertThat(Math.abs(actual[i] - expected[i]) / envelope)
          .as("sample %d", i / 2)
          .isLessThan(1e-6);
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"-x8 -m", "-x8 -s2", "-x8 -k -N3", "-x8 -k -G", "-x4 -k -3 -T"})
  void otherPhantomsStayInBart(String options) {
    List<Route> routes = new ArrayList<>();
    Router.reportingTo(routes::add).run("phantom " + options + " {out}").close();
    assertThat(routes).extracting(Route::engine).containsExactly(Route.Engine.BART);
  }

  private static void compare(String line, ComplexArray... inputs) {
    ComplexArray expected = BartExecutable.output(line, inputs);
    ComplexArray actual = Routed.run(line, inputs).output();
    assertThat(actual.shape()).isEqualTo(expected.shape());
    assertThat(ArrayMath.nrmse(expected, actual)).isLessThan(1e-6);
  }
}
