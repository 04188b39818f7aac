package io.github.bartj.mri;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import io.github.bartj.array.ArrayMath;
import io.github.bartj.array.Axis;
import io.github.bartj.array.Complex;
import io.github.bartj.array.ComplexArray;
import io.github.bartj.array.Shape;
import io.github.bartj.testing.BartExecutable;
import org.junit.jupiter.api.Test;

class CoilMixingTest {
  private static ComplexArray correlated(Shape shape, long seed) {
    ComplexArray mixing = ComplexArray.random(Shape.of(1, 1, 1, 5, 5), 7);
    ComplexArray sources = ComplexArray.random(shape.with(Axis.MAPS, 5), seed);
    return ArrayMath.multiply(ComplexArray.allocate(shape.with(Axis.COIL, 5)), sources, mixing);
  }

  @Test
  void whiteningIsBarts() {
    ComplexArray noise = correlated(Shape.of(64, 3), 1);
    ComplexArray data = correlated(Shape.of(9, 7).with(Axis.TIME, 2), 2);
    ComplexArray expected = BartExecutable.output("whiten {} {} {out}", data, noise);
    assertThat(ArrayMath.nrmse(expected, Whitening.of(noise).apply(data))).isLessThan(1e-4);
    assertThat(ArrayMath.norm(Whitening.of(noise).keepingUnits().apply(noise)))
        .isCloseTo(ArrayMath.norm(noise), within(1e-2));
  }

  @Test
  void compressionIsBartsUpToEachCoilsPhase() {
    ComplexArray data = correlated(Shape.of(12, 11, 2), 3);
    ComplexArray expected = BartExecutable.output("cc -S -A -p3 {} {out}", data);
    CoilCompression compression = CoilCompression.of(data).keep(3);
    ComplexArray found = compression.apply(data);
    for (int coil = 0; coil < 3; coil++) {
      ComplexArray own = found.slice(Axis.COIL, coil);
      double phase = ArrayMath.dot(expected.slice(Axis.COIL, coil), own).phase();
      ArrayMath.scale(own, own, Complex.polar(1, phase));
    }
    assertThat(ArrayMath.nrmse(expected, found)).isLessThan(1e-4);
    double kept = Math.pow(ArrayMath.norm(found) / ArrayMath.norm(data), 2);
    assertThat(compression.energy()).isCloseTo(kept, within(1e-5));
    assertThat(CoilCompression.of(data).keepEnergy(kept - 1e-3).coils()).isEqualTo(3);
  }

  @Test
  void otherCoilsAreRefused() {
    CoilCompression compression = CoilCompression.of(correlated(Shape.of(8), 4));
    assertThatThrownBy(() -> compression.apply(ComplexArray.zeros(8, 1, 1, 4)))
        .hasMessageContaining("COIL");
    assertThatThrownBy(() -> compression.keep(6)).hasMessageContaining("6 of 5");
  }
}
