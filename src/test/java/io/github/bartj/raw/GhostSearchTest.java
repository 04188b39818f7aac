package io.github.bartj.raw;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.bartj.array.ArrayMath;
import io.github.bartj.array.Complex;
import io.github.bartj.array.ComplexArray;
import io.github.bartj.array.Shape;
import io.github.bartj.raw.source.GhostPhase;
import io.github.bartj.raw.source.GhostSearch;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class GhostSearchTest {
  @ParameterizedTest
  @CsvSource({"0, 0, 44, 1e-5", "0.7, -9, 44, 0.02", "-1.1, 3, 37, 0.02"})
  void theGhostIsFoundInTheImageLines(double offset, double slope, int lines, double limit) {
    ComplexArray kspace = Simulated.kspace(Shape.of(50, lines), 3);
    ComplexArray directions =
        ComplexArray.generate(Shape.of(1, lines), at -> new Complex(at[1] % 2 == 0 ? 1 : -1, 0));
    ComplexArray measured = new GhostPhase(-offset, -slope).apply(kspace, directions);
    GhostPhase found = GhostSearch.find(measured, directions);
    assertThat(ArrayMath.nrmse(kspace, found.apply(measured, directions))).isLessThan(limit);
  }
}
