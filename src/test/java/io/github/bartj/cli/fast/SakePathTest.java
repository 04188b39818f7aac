package io.github.bartj.cli.fast;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import io.github.bartj.array.ArrayMath;
import io.github.bartj.array.Axis;
import io.github.bartj.array.Complex;
import io.github.bartj.array.ComplexArray;
import io.github.bartj.mri.Sake;
import io.github.bartj.testing.BartExecutable;
import io.github.bartj.testing.Routed;
import java.util.List;
import java.util.SplittableRandom;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SakePathTest {
  @ParameterizedTest
  @CsvSource({
    "-x41 -s3, 1, -i4",
    "-x20 -s4, 1e-5, -i6 -s0.3 -o0.001",
    "-x23 -s8, 1, -i2 -o0",
    "-x24, 1e4, -i3",
    "-x12 -3, 1, -i2",
    "-x16 -s2, 1, -i0",
  })
  void agreesWithTheExecutable(String phantom, double scale, String options) {
    ComplexArray kspace = ArrayMath.scale(undersampled(full(phantom)), scale);
    String line = "sake " + options + " {} {out}";
    assertThat(
            ArrayMath.nrmse(BartExecutable.output(line, kspace), Routed.run(line, kspace).output()))
        .isLessThan(1e-4);
  }

  @Test
  void theJavaFormFillsTheGapsInAnyUnits() {
    ComplexArray full = full("-x32 -s4");
    ComplexArray kspace = undersampled(full);
    for (double scale : new double[] {1e-25, 1e17}) {
      ComplexArray completed =
          Sake.of(ArrayMath.scale(kspace, scale)).iterations(25).rank(0.3).run();
      assertThat(ArrayMath.nrmse(full, ArrayMath.scale(completed, 1 / scale)))
          .isLessThan(0.25 * ArrayMath.nrmse(full, kspace));
    }
    assertThatIllegalArgumentException()
        .isThrownBy(() -> Sake.of(ComplexArray.zeros(8, 8)).run())
        .withMessageContaining("zeros");
  }

  /** The executable gives noise here. At full rank, the projection must change nothing. */
  @Test
  void fewerPatchesThanElementsOfAPatchAreRight() {
    for (String phantom : List.of("-x12 -s8", "-x5 -s2")) {
      ComplexArray kspace = undersampled(full(phantom));
      assertThat(ArrayMath.nrmse(kspace, Routed.run("sake -i2 -s1 {} {out}", kspace).output()))
          .isLessThan(1e-4);
    }
  }

  private static ComplexArray full(String options) {
    return Routed.run("phantom -k " + options + " {out}").output();
  }

  private static ComplexArray undersampled(ComplexArray full) {
    SplittableRandom random = new SplittableRandom(2);
    return ArrayMath.multiply(
        full,
        ComplexArray.generate(
            full.shape().only(Axis.spatial()),
            _ -> new Complex(random.nextDouble() < 0.7 ? 1 : 0, 0)));
  }
}
