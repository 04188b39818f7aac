package io.github.bartj.fft;

import static io.github.bartj.array.ArrayMath.nrmse;
import static io.github.bartj.array.Axis.COIL;
import static io.github.bartj.array.Axis.PHASE1;
import static io.github.bartj.array.Axis.PHASE2;
import static io.github.bartj.array.Axis.READ;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;

import io.github.bartj.array.ArrayMath;
import io.github.bartj.array.Axis;
import io.github.bartj.array.ComplexArray;
import io.github.bartj.array.Shape;
import io.github.bartj.bart.Bart;
import io.github.bartj.internal.Settings;
import io.github.bartj.internal.SimdLevel;
import io.github.bartj.internal.backend.Sources;
import io.github.bartj.testing.Levels;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class FftTest {
  private static final double ROUNDING = 1e-6;

  @ParameterizedTest
  @ValueSource(ints = {1, 2, 97, 230, 368, 512})
  void everySourceAtEveryLevelAgreesWithTheSum(int n) {
    ComplexArray rows = ComplexArray.random(Shape.of(n, 19), n);
    ComplexArray columns = ComplexArray.random(Shape.of(19, n), n);
    ComplexArray rowSums = DirectDft.of(rows, -1, false, READ);
    ComplexArray columnSums = DirectDft.of(columns, 1, true, PHASE1);
    Runnable check =
        () -> {
          assertClose(rowSums, once(Fft.of(rows.shape(), READ), rows));
          assertClose(
              columnSums, once(Fft.of(columns.shape(), PHASE1).inverse().centred(), columns));
          assertClose(
              rowSums.slice(PHASE1, 3), once(Fft.of(Shape.of(n), READ), rows.slice(PHASE1, 3)));
          try (Bart.Result embedded = Bart.run("fft -i 2 {} {out}", columns)) {
            assertClose(columnSums, embedded.output());
          }
        };
    for (SimdLevel level : Levels.all()) {
      Levels.at(level, () -> Sources.withEachFft(check));
    }
  }

  @Test
  void anyAxesOfAnyViewsGiveTheSum() {
    Random random = new Random(1);
    for (int trial = 0; trial < 150; trial++) {
      Shape shape = Shape.of(random.longs(4, 1, 10).map(n -> n == 9 ? 18 : n).toArray());
      List<Axis> all = new ArrayList<>(List.of(READ, PHASE1, PHASE2, COIL));
      Collections.shuffle(all, random);
      Axis[] axes = all.subList(0, 1 + random.nextInt(4)).toArray(Axis[]::new);
      boolean centred = random.nextBoolean();
      Fft plan = centred ? Fft.of(shape, axes).centred() : Fft.of(shape, axes);
      ComplexArray x = oddView(shape, random);
      ComplexArray expected = DirectDft.of(x, -1, centred, axes);

      assertClose(expected, plan.execute(x, oddView(shape, random)));
      assertClose(expected, plan.execute(x, x));

      Fft real = plan.real().unitary();
      ComplexArray realPart = ArrayMath.real(x.like(shape), x);
      ComplexArray half = real.execute(x, oddView(real.outputShape(), random));
      ComplexArray whole = plan.unitary().execute(realPart);
      long n = shape.size(axes[0]);
      for (long k = 0; k <= n / 2; k++) {
        ComplexArray same = whole.slice(axes[0], centred ? (k + n / 2) % n : k);
        assertThat(ArrayMath.norm(ArrayMath.subtract(same, half.slice(axes[0], k))))
            .isLessThanOrEqualTo(ROUNDING * ArrayMath.norm(whole));
      }
      assertClose(realPart, real.inverse().execute(half, oddView(shape, random)));
    }
  }

  @Test
  void anOutputMayOverlapItsInput() {
    ComplexArray x = ComplexArray.random(Shape.of(40, 40), 2);
    ComplexArray expected = DirectDft.of(x, -1, false, READ);
    assertClose(expected, Fft.of(x.shape(), READ).execute(x, x.transpose(READ, PHASE1)));
  }

  @Test
  void theBitsDoNotDependOnTheThreadCount() {
    for (Shape shape :
        List.of(Shape.of(256, 270, 1, 5), Shape.of(48, 50, 45), Shape.of(9, 8, 1, 4000))) {
      ComplexArray x = ComplexArray.random(shape, 3);
      Fft plan = Fft.of(shape, Axis.spatial()).centred().unitary();
      List<float[]> results = new ArrayList<>();
      for (int threads : new int[] {1, 2, 3, 128}) {
        Levels.with(Settings.THREADS, threads, () -> results.add(plan.execute(x).toFloatArray()));
      }
      assertThat(results).allMatch(result -> Arrays.equals(result, results.getFirst()));
      assertClose(x, plan.inverse().execute(plan.execute(x)));
    }
  }

  @Test
  void aLongPrimeLineIsQuickWithEverySource() {
    int n = 262_147;
    ComplexArray x = ComplexArray.random(Shape.of(n), 4);
    Fft plan = Fft.of(x.shape(), READ).unitary();
    Sources.withEachFft(
        () -> assertThat(nrmse(x, once(plan.inverse(), once(plan.unitary(), x)))).isLessThan(2e-6));
  }

  @Test
  void misuseIsNamed() {
    Fft plan = Fft.of(Shape.of(8, 4), READ);
    ComplexArray x = ComplexArray.zeros(8, 4);
    assertThatIllegalArgumentException()
        .isThrownBy(() -> plan.execute(ComplexArray.zeros(8, 5)))
        .withMessageContainingAll("8x5", "8x4");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> plan.execute(x, ComplexArray.zeros(8).broadcast(x.shape())))
        .withMessageContaining("broadcast");
    assertThatIllegalArgumentException().isThrownBy(() -> Fft.of(x.shape(), READ, READ));
    plan.execute(x, x);
    plan.close();
    assertThatIllegalStateException().isThrownBy(() -> plan.execute(x, x));
  }

  /** Random values of a shape, in memory that may be transposed, flipped and stepped over. */
  private static ComplexArray oddView(Shape shape, Random random) {
    Axis first = Axis.of(random.nextInt(4));
    Axis second = Axis.of(random.nextInt(4));
    Axis stepped = Axis.of(random.nextInt(6));
    Shape wide = shape.with(stepped, 2 * shape.size(stepped));
    Shape stored = wide.with(first, wide.size(second)).with(second, wide.size(first));
    return ComplexArray.random(stored, random.nextLong())
        .transpose(first, second)
        .range(stepped, 0, wide.size(stepped), 2)
        .flip(Axis.of(random.nextInt(8)));
  }

  private static ComplexArray once(Fft plan, ComplexArray x) {
    try (plan) {
      return plan.execute(x);
    }
  }

  private static void assertClose(ComplexArray expected, ComplexArray actual) {
    assertThat(nrmse(expected, actual)).isLessThan(ROUNDING);
  }
}
