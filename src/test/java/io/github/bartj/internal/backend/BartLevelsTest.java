package io.github.bartj.internal.backend;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.bartj.array.ArrayMath;
import io.github.bartj.array.Complex;
import io.github.bartj.array.ComplexArray;
import io.github.bartj.array.Shape;
import io.github.bartj.bart.Bart;
import io.github.bartj.internal.SimdLevel;
import io.github.bartj.testing.BartExecutable;
import io.github.bartj.testing.Levels;
import java.util.Arrays;
import java.util.EnumMap;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** BART's hot loops, in the copy for each level. */
class BartLevelsTest {
  @ParameterizedTest
  @ValueSource(ints = {1, 2, 97, 230, 368, 512})
  void productsAgreeWithDoublePrecision(int n) {
    ComplexArray x = ComplexArray.random(Shape.of(n, 3), 1);
    ComplexArray y = ComplexArray.random(x.shape(), 2);
    ComplexArray expected = ComplexArray.generate(x.shape(), i -> product(x.get(i), y.get(i)));
    assertAtEachLevel(expected, 2e-7, "fmac {} {} {out}", x, y);
  }

  @Test
  void theWaveletAndEspiritAgreeWithTheExecutable() {
    String shrink = "threshold -W 0.5 {} {out}";
    ComplexArray noise = ComplexArray.random(Shape.of(47, 40), 3);
    assertOwnCopiesRun(
        assertAtEachLevel(BartExecutable.output(shrink, noise), 1e-6, shrink, noise));
    String espirit = "ecalib -m1 -r12 -k4 -c0 {} {out}";
    ComplexArray kspace = Bart.run("phantom -x16 -s4 -k {out}").output();
    assertAtEachLevel(BartExecutable.output(espirit, kspace), 1e-3, espirit, kspace);
  }

  private static Complex product(Complex a, Complex b) {
    return new Complex(
        (double) a.real() * b.real() - (double) a.imaginary() * b.imaginary(),
        (double) a.real() * b.imaginary() + (double) a.imaginary() * b.real());
  }

  /** Fused multiply-adds round differently, which tells the copies apart. */
  private static void assertOwnCopiesRun(Map<SimdLevel, float[]> results) {
    results.forEach(
        (level, result) ->
            assertThat(Arrays.equals(result, results.get(SimdLevel.V1)))
                .isEqualTo(!level.hasFma()));
  }

  private static Map<SimdLevel, float[]> assertAtEachLevel(
      ComplexArray expected, double tolerance, String line, ComplexArray... inputs) {
    Map<SimdLevel, float[]> results = new EnumMap<>(SimdLevel.class);
    for (SimdLevel level : Arrays.copyOf(SimdLevel.values(), SimdLevel.newest().ordinal() + 1)) {
      Levels.at(
          level,
          () -> {
            ComplexArray result = Bart.run(line, inputs).output();
            assertThat(ArrayMath.nrmse(expected, result)).as(level.label()).isLessThan(tolerance);
            results.put(level, result.toFloatArray());
          });
    }
    return results;
  }
}
