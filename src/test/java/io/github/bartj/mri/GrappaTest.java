package io.github.bartj.mri;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.within;

import io.github.bartj.array.ArrayMath;
import io.github.bartj.array.Axis;
import io.github.bartj.array.Complex;
import io.github.bartj.array.ComplexArray;
import io.github.bartj.array.Shape;
import io.github.bartj.fft.Fft;
import io.github.bartj.linop.LinearOperator;
import io.github.bartj.linop.Operators;
import io.github.bartj.memory.Memory;
import io.github.bartj.solve.ConjugateGradient;
import io.github.bartj.testing.SharedData;
import java.util.Random;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class GrappaTest {
  private static final int COILS = 8;

  /** Smooth coils around an object that fills most of the field. */
  private static ComplexArray maps(Shape image) {
    return ComplexArray.generate(
        image.with(Axis.COIL, COILS),
        at -> {
          double square = 0;
          double phase = 0;
          for (int axis = 0; axis < 3; axis++) {
            double x = position(image, at, axis);
            double side = (at[3] >> axis & 1) - 0.5 + 0.1 * Math.sin(5.0 * (at[3] + axis));
            square += image.size(axis) > 1 ? (x - side) * (x - side) : 0;
            phase += 2 * x * Math.cos(1.7 * at[3] + axis);
          }
          return Complex.polar(Math.exp(-3 * square), phase);
        });
  }

  private static double position(Shape image, long[] at, int axis) {
    return (at[axis] - (image.size(axis) - 1) / 2.0) / (double) image.size(axis);
  }

  private static ComplexArray kspace(Shape image) {
    Random random = new Random(1);
    ComplexArray object =
        ComplexArray.generate(
            image,
            at -> {
              double x = Math.hypot(position(image, at, 0), position(image, at, 1));
              boolean inside = Math.hypot(x, position(image, at, 2)) < 0.4;
              return new Complex(inside ? 1 + random.nextDouble() : 0, 0);
            });
    ComplexArray coils = ArrayMath.multiply(maps(image), object);
    return Fft.of(coils.shape(), Axis.spatial()).centred().unitary().execute(coils);
  }

  private static ComplexArray pattern(Shape image, Predicate<long[]> sampled) {
    return ComplexArray.generate(image, at -> new Complex(sampled.test(at) ? 1 : 0, 0));
  }

  private static boolean central(Shape image, long[] at, int axis, int size) {
    return Math.abs(at[axis] - (image.size(axis) - 1) / 2.0) < size / 2.0;
  }

  private static ComplexArray rss(ComplexArray kspace) {
    return ArrayMath.rss(images(kspace), Axis.COIL);
  }

  private static ComplexArray images(ComplexArray kspace) {
    try (Fft fft = Fft.of(kspace.shape(), Axis.spatial()).centred().unitary().inverse()) {
      return fft.execute(kspace);
    }
  }

  @ParameterizedTest
  @CsvSource({
    "48, 45, 1, 1, 2, 1, 0",
    "47, 48, 1, 1, 3, 1, 0",
    "48, 40, 1, 2, 1, 1, 0",
    "1, 48, 41, 1, 2, 2, 0",
    "1, 48, 48, 1, 2, 2, 1",
    "1, 48, 48, 1, 3, 1, 1",
    "12, 32, 30, 1, 2, 2, 0",
    "12, 20, 40, 1, 1, 2, 0"
  })
  void recoversWhatWasLeftOutAndKeepsTheRest(
      int x, int y, int z, int stepX, int stepY, int stepZ, int shift) {
    Shape image = Shape.of(x, y, z);
    ComplexArray full = kspace(image);
    ComplexArray pattern =
        pattern(
            image,
            at ->
                (at[0] % stepX == 0
                        && at[2] % stepZ == stepZ - 1
                        && (at[1] + shift * (at[2] / stepZ)) % stepY == 0)
                    || ((stepX == 1 || central(image, at, 0, 16))
                        && (stepY == 1 || central(image, at, 1, 16))
                        && central(image, at, 2, 16)));
    ComplexArray measured = ArrayMath.multiply(full, pattern);
    ComplexArray filled = Grappa.of(measured).regularisation(1e-4).run();
    assertThat(ArrayMath.nrmse(full, filled)).isLessThan(ArrayMath.nrmse(full, measured) / 3);
    assertThat(ArrayMath.nrmse(measured, ArrayMath.multiply(filled, pattern))).isZero();
  }

  @ParameterizedTest
  @CsvSource({"1", "1e-17", "1e17"})
  void calibratesOnSeparateLinesOfAnyScaleForEachFrame(double scale) {
    Shape image = Shape.of(40, 40);
    ComplexArray one = ArrayMath.scale(kspace(image), scale);
    ComplexArray full = one.broadcast(one.shape().with(Axis.TIME, 2)).copy();
    Shape frames = image.with(Axis.TIME, 2);
    ComplexArray pattern = pattern(frames, at -> (at[1] + at[Axis.TIME.index()]) % 2 == 0);
    ComplexArray lines = ArrayMath.scale(one.centre(Shape.of(24, 16, 1, COILS)), 3);
    ComplexArray filled = Grappa.of(ArrayMath.multiply(full, pattern)).calibration(lines).run();
    assertThat(ArrayMath.nrmse(full, filled)).isLessThan(0.07);
  }

  @Test
  void leavesPartialFourierEmpty() {
    Shape image = Shape.of(40, 48);
    ComplexArray covered = pattern(image, at -> at[0] >= 8 && at[1] >= 12);
    ComplexArray partial = ArrayMath.multiply(kspace(image), covered);
    ComplexArray lines = pattern(image, at -> at[1] % 2 == 0 || central(image, at, 1, 14));
    ComplexArray filled = Grappa.of(ArrayMath.multiply(partial, lines)).run();
    assertThat(ArrayMath.nrmse(partial, filled)).isLessThan(0.04);
    assertThat(ArrayMath.nrmse(filled, ArrayMath.multiply(filled, covered))).isZero();
  }

  @Test
  void refusesWhatItCannotFill() {
    Shape image = Shape.of(24, 96);
    ComplexArray full = kspace(image);
    ComplexArray regular = ArrayMath.multiply(full, pattern(image, at -> at[1] % 2 == 0));
    assertThatIllegalArgumentException()
        .isThrownBy(() -> Grappa.of(regular).run())
        .withMessageContaining("too small");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> Grappa.of(regular.slice(Axis.COIL, 0)).run())
        .withMessageContaining("several coils");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> Grappa.of(regular).calibration(full.range(Axis.COIL, 0, 2)))
        .withMessageContaining("coils");
    Random random = new Random(2);
    for (int round = 0; round < 20; round++) {
      ComplexArray scattered =
          pattern(Shape.of(1, 96), at -> central(image, at, 1, 16) || random.nextInt(5) < 2);
      assertThatIllegalArgumentException()
          .isThrownBy(() -> Grappa.of(ArrayMath.multiply(full, scattered)).run())
          .withMessageContaining("regular undersampling");
    }
  }

  @Test
  void canBeEstimated() {
    Shape shape = Shape.of(256, 256, 1, COILS);
    assertThat(Memory.estimate(() -> Grappa.of(ComplexArray.zeros(shape)).run()).peakBytes())
        .isGreaterThanOrEqualTo(2 * 8 * shape.elements());
  }

  /** The bounds are what pygrappa reaches with a 5 x 5 kernel. */
  @ParameterizedTest
  @CsvSource({"2, 0.037", "3, 0.072"})
  void matchesTheMeasuredBrain(int step, double bound) {
    Shape image = Shape.of(230, 180);
    ComplexArray full = SharedData.read("brain/full").reshape(image.with(Axis.COIL, COILS));
    ComplexArray lines = pattern(image, at -> at[1] % step == 0 || central(image, at, 1, 24));
    ComplexArray filled = Grappa.of(ArrayMath.multiply(full, lines)).run();
    assertThat(ArrayMath.nrmse(rss(full), rss(filled))).isLessThan(bound);
  }

  @Test
  void gFactorOfTwoFoldedVoxelsFollowsFromTheirCoilsAngle() {
    Shape image = Shape.of(6, 10);
    ComplexArray maps = maps(image);
    ComplexArray factors = GFactor.ofSense(maps, pattern(Shape.of(1, 10), at -> at[1] % 2 == 1));
    for (int y = 0; y < 10; y++) {
      ComplexArray own = maps.slice(Axis.READ, 2).slice(Axis.PHASE1, y);
      ComplexArray other = maps.slice(Axis.READ, 2).slice(Axis.PHASE1, (y + 5) % 10);
      double cosine = ArrayMath.dot(own, other).abs() / ArrayMath.norm(own) / ArrayMath.norm(other);
      assertThat((double) factors.get(2, y).real())
          .isCloseTo(1 / Math.sqrt(1 - cosine * cosine), within(1e-4));
    }
    ComplexArray alone = maps.slice(Axis.COIL, 0);
    assertThat(GFactor.ofSense(alone, pattern(image, at -> at[1] % 2 == 0)).get(2, 3).real())
        .isInfinite();
  }

  @ParameterizedTest
  @CsvSource({"12, 3, 0, 0", "13, 3, 0, 3", "12, 3, 1, 0"})
  void pseudoReplicasAgreeWithTheClosedForm(int size, int step, int shift, int centre) {
    Shape image = Shape.of(6, size);
    ComplexArray maps = maps(image);
    ComplexArray pattern =
        pattern(image, at -> (at[1] + shift * at[0]) % step == 0 || central(image, at, 1, centre));
    UnaryOperator<ComplexArray> sense =
        kspace -> {
          ComplexArray first = kspace.slice(Axis.COIL, 0);
          try (ComplexArray sampled = ArrayMath.nonZero(first.like(image), first);
              LinearOperator encoding =
                  Operators.diagonal(sampled, maps.shape())
                      .after(Operators.fft(maps.shape(), Axis.spatial()))
                      .after(Operators.multiply(maps, image, maps.shape()))) {
            return ConjugateGradient.of(encoding, kspace)
                .iterations(200)
                .tolerance(1e-6)
                .solve()
                .estimate();
          }
        };
    ComplexArray exact = GFactor.ofSense(maps, pattern);
    ComplexArray drawn =
        GFactor.ofReplicas(ComplexArray.zeros(maps.shape()), pattern, 0.5, 400, sense);
    assertThat(ArrayMath.norm(exact) / Math.sqrt(6.0 * size)).isGreaterThan(1.2);
    assertThat(ArrayMath.nrmse(exact, drawn)).isLessThan(0.05);
  }
}
