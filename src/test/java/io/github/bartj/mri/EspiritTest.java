package io.github.bartj.mri;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import io.github.bartj.array.ArrayMath;
import io.github.bartj.array.Axis;
import io.github.bartj.array.Complex;
import io.github.bartj.array.ComplexArray;
import io.github.bartj.array.Shape;
import io.github.bartj.bart.Bart;
import io.github.bartj.internal.SimdLevel;
import io.github.bartj.internal.memory.LiveBytes;
import io.github.bartj.testing.BartExecutable;
import io.github.bartj.testing.Levels;
import io.github.bartj.testing.Routed;
import io.github.bartj.testing.Shapes;
import io.github.bartj.testing.SharedData;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CancellationException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class EspiritTest {
  private static ComplexArray phantom(String options, String sizes) {
    try (Bart.Result clean = Bart.run("phantom -k " + options + " {out}")) {
      ComplexArray kspace = ArrayMath.resize(clean.output(), Shapes.parse(sizes));
      double level = 0.01 * ArrayMath.norm(kspace) / Math.sqrt(kspace.shape().elements());
      return ArrayMath.combine(kspace, 1, kspace, level, ComplexArray.random(kspace.shape(), 1));
    }
  }

  @ParameterizedTest
  @CsvSource({
    "-x48 -s8, 48x48x1x8, -m1",
    "-x48 -s8, 45x37x1x8, -m2",
    "-x48 -s8, 40x48x1x8, -m2 -S -c0.9",
    "-x40 -s3, 33x40x1x3, -m1 -k5:4:1 -r17:20:1 -t0.0005",
    "-x32 -s2, 32x32x1x1, -m1 -c0",
    "-x40 -s8, 40x40x1x8, -m1 -r12",
    "-3 -x16 -s4, 14x16x13x4, -m1 -k4 -r12"
  })
  void agreesWithTheExecutableAtEveryLevel(String object, String sizes, String options) {
    ComplexArray kspace = phantom(object, sizes);
    String line = "ecalib " + options + " {} {out} {out}";
    List<ComplexArray> expected = BartExecutable.run(line, kspace).outputs();
    for (SimdLevel level : Levels.all()) {
      Levels.at(
          level,
          () -> {
            try (Bart.Result both = Routed.run(line, kspace);
                Bart.Result alone = Routed.run("ecalib " + options + " {} {out}", kspace)) {
              assertThat(ArrayMath.nrmse(expected.get(0), both.output(0))).isLessThan(1e-3);
              assertThat(ArrayMath.nrmse(expected.get(1), both.output(1))).isLessThan(1e-4);
              assertThat(ArrayMath.nrmse(both.output(), alone.output())).isLessThan(1e-6);
            }
          });
    }
  }

  @Test
  void agreesWithTheExecutableOnAMeasuredBrain() {
    ComplexArray kspace = SharedData.read("brain/und2x2");
    String line = "ecalib -m1 -r20 {} {out}";
    assertThat(
            ArrayMath.nrmse(BartExecutable.output(line, kspace), Routed.run(line, kspace).output()))
        .isLessThan(1e-3);
  }

  @Test
  void doesNotDependOnTheScaleAndGivesEachSliceItsOwnMaps() {
    ComplexArray first = phantom("-x32 -s4", "32x32x1x4");
    ComplexArray second = first.transpose(Axis.READ, Axis.PHASE1);
    ComplexArray both = ComplexArray.allocate(first.shape().with(Axis.SLICE, 2));
    ArrayMath.scale(both.slice(Axis.SLICE, 0), first, 1e-12);
    ArrayMath.scale(both.slice(Axis.SLICE, 1), second, 1e9);
    ComplexArray maps = Espirit.calibrate(both);
    assertThat(ArrayMath.nrmse(Espirit.calibrate(first), maps.slice(Axis.SLICE, 0)))
        .isLessThan(1e-4);
    assertThat(ArrayMath.nrmse(Espirit.calibrate(second), maps.slice(Axis.SLICE, 1)))
        .isLessThan(1e-4);
  }

  @Test
  void aDeadFirstCoilLeavesTheOthersMaps() {
    ComplexArray kspace = phantom("-x32 -s4", "32x32x1x4");
    kspace.slice(Axis.COIL, 0).fill(0, 0);
    ComplexArray expected = ArrayMath.abs(Espirit.calibrate(kspace.range(Axis.COIL, 1, 4)));
    ComplexArray found = ArrayMath.abs(Espirit.calibrate(kspace).range(Axis.COIL, 1, 4));
    // Outside the object eigenvalues nearly tie, and the starting vector decides.
    Shape inside = Shape.of(14, 18, 1, 3);
    assertThat(ArrayMath.nrmse(expected.centre(inside), found.centre(inside))).isLessThan(1e-3);
  }

  /**
   * White noise keeps every singular vector, and an impulse repeats one singular value 36 times.
   */
  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void flatSpectraGiveEigenvaluesOfOne(boolean impulse) {
    Shape shape = Shape.of(24, 24, 1, 3);
    ComplexArray kspace = ArrayMath.scale(ComplexArray.random(shape, 1), impulse ? 1e-9 : 1);
    if (impulse) {
      kspace.centre(shape.only(Axis.COIL)).fill(1, 2);
    }
    try (Espirit.Result result = Espirit.of(kspace).runWithEigenvalues()) {
      assertThat(ArrayMath.nrmse(ComplexArray.ones(Shape.of(24, 24)), result.eigenvalues()))
          .isLessThan(1e-5);
    }
  }

  @Test
  void namesARegionThatIsSmallerThanTheKernel() {
    ComplexArray kspace = phantom("-x32 -s4", "32x32x1x4");
    assertThatThrownBy(() -> Espirit.of(kspace).region(4).run())
        .hasMessageContainingAll("size 4", "size 6", "READ");
    assertThatThrownBy(() -> Routed.run("ecalib -r4 {} {out}", kspace))
        .hasMessageContainingAll("size 4", "size 6");
    kspace.set(new Complex(Double.NaN, 0), 3, 5, 0, 1);
    assertThatThrownBy(() -> Espirit.calibrate(kspace)).hasMessageContaining("[3, 5, 0, 1]");
    assertThatThrownBy(() -> Espirit.calibrate(kspace.fill(0, 0))).hasMessageContaining("all zero");
  }

  @Test
  void reportsProgressOnManyCoilsAndCanBeCancelled() {
    ComplexArray few = phantom("-x64 -s8", "64x48x1x8").reshape(Shape.of(1, 64, 48, 1, 8));
    ComplexArray mixing = ComplexArray.random(Shape.of(1, 1, 1, 128, 8), 2);
    ComplexArray kspace =
        ArrayMath.multiply(ComplexArray.allocate(Shape.of(1, 64, 48, 128)), few, mixing);
    List<Double> fractions = new ArrayList<>();
    try (ComplexArray maps = Espirit.of(kspace).onProgress(fractions::add).run()) {
      assertThat(ArrayMath.norm(maps.centre(Shape.of(1, 1, 1, 128)))).isCloseTo(1, within(1e-5));
    }
    assertThat(fractions)
        .isSorted()
        .endsWith(1.0)
        .anyMatch(fraction -> fraction > 0 && fraction < 1);
    long live = LiveBytes.now();
    int[] calls = {0};
    Espirit cancelled =
        Espirit.of(kspace)
            .onProgress(
                _ -> {
                  if (++calls[0] == 2) {
                    Thread.currentThread().interrupt();
                  }
                });
    assertThatThrownBy(cancelled::run).isInstanceOf(CancellationException.class);
    assertThat(Thread.interrupted()).isTrue();
    assertThat(calls[0]).isEqualTo(2);
    assertThat(LiveBytes.now()).isLessThanOrEqualTo(live);
  }
}
