package io.github.bartj.mri;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.github.bartj.array.ArrayMath;
import io.github.bartj.array.Axis;
import io.github.bartj.array.Complex;
import io.github.bartj.array.ComplexArray;
import io.github.bartj.array.Shape;
import io.github.bartj.memory.Memory;
import io.github.bartj.memory.MemoryTrace;
import io.github.bartj.testing.Limits;
import java.util.Arrays;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class FbpTest {
  /** Height, x, y and width of Gaussian blobs, whose line integrals are Gaussian too. */
  private static final double[][] BLOBS = {{1, 0, 0, 9}, {0.7, 17, -8, 2.5}, {-0.4, -6, 13, 3}};

  private static ComplexArray projections(
      int detectors, double centre, double[] angles, int slices) {
    return ComplexArray.generate(
        Shape.of(detectors, angles.length, slices),
        at -> {
          double sum = 0;
          for (double[] blob : BLOBS) {
            double t =
                at[0]
                    - centre
                    - blob[1] * Math.cos(angles[(int) at[1]])
                    - blob[2] * Math.sin(angles[(int) at[1]]);
            sum +=
                blob[0]
                    * Math.sqrt(2 * Math.PI)
                    * blob[3]
                    * Math.exp(-t * t / (2 * blob[3] * blob[3]));
          }
          return new Complex(sum * (1 + at[2]), 0);
        });
  }

  private static ComplexArray phantom(int size, int slices) {
    return ComplexArray.generate(
        Shape.of(size, size, slices),
        at -> {
          double sum = 0;
          for (double[] blob : BLOBS) {
            double distance = Math.hypot(at[0] - size / 2 - blob[1], at[1] - size / 2 - blob[2]);
            sum += blob[0] * Math.exp(-distance * distance / (2 * blob[3] * blob[3]));
          }
          return new Complex(sum * (1 + at[2]), 0);
        });
  }

  private static double[] even(int count, double step) {
    return IntStream.range(0, count).mapToDouble(i -> i * step).toArray();
  }

  @ParameterizedTest
  @CsvSource({"96, 1, RAMP, 0.002", "97, 11, RAMP, 0.002", "96, 4, SINC, 0.005"})
  void recoversAnAnalyticPhantom(int detectors, int slices, Fbp.Filter filter, double error) {
    ComplexArray image =
        Fbp.of(projections(detectors, detectors / 2, even(150, Math.PI / 150), slices))
            .filter(filter)
            .run();
    assertThat(ArrayMath.nrmse(phantom(detectors, slices), image)).isLessThan(error);
    assertThat(image.get(2, 2).abs()).isZero();
  }

  @ParameterizedTest
  @CsvSource({"151, 150", "301, 150", "200, 52.36"})
  void takesAnyCentreAnglesAxesAndSize(int count, double perHalfTurn) {
    double[] angles = even(count, Math.PI / perHalfTurn);
    ComplexArray turned =
        projections(110, 51.3, angles, 3)
            .transpose(Axis.READ, Axis.PHASE2)
            .transpose(Axis.READ, Axis.PHASE1);
    ComplexArray image =
        Fbp.of(turned)
            .axes(Axis.PHASE2, Axis.READ)
            .angles(angles)
            .centre(51.3)
            .size(61)
            .circularMask(false)
            .run();
    assertThat(ArrayMath.nrmse(phantom(61, 3), image)).isLessThan(0.003);
  }

  @Test
  void aDiscKeepsItsValue() {
    ComplexArray chords =
        ComplexArray.generate(
            Shape.of(128, 200),
            at -> new Complex(2 * Math.sqrt(Math.max(0, 2500 - Math.pow(at[0] - 64, 2))), 0));
    assertThat(
            ArrayMath.nrmse(
                ComplexArray.ones(Shape.of(40, 40)), Fbp.of(chords).run().centre(Shape.of(40, 40))))
        .isLessThan(0.01);
  }

  @ParameterizedTest
  @ValueSource(doubles = {0.95, 0.3})
  void aTighterLimitGivesTheSameImage(double fraction) {
    Fbp fbp = Fbp.of(projections(96, 48, even(400, Math.PI / 400), 11));
    ComplexArray expected = fbp.run();
    long room = (long) (fraction * Memory.estimate(fbp::run).peakBytes());
    assertThat(ArrayMath.nrmse(expected, Limits.withRoom(room, fbp::run))).isLessThan(1e-5);
  }

  @Test
  void namesWhatIsWrong() {
    ComplexArray data = projections(32, 16, even(20, 0.1), 2);
    assertThatThrownBy(() -> Fbp.of(data).angles(0, 1).run())
        .hasMessageContaining("2 angles for 20 projections");
    assertThatThrownBy(() -> Fbp.of(data).centre(40).run()).hasMessageContaining("32 detectors");
    data.set(new Complex(Double.NaN, 0), 3, 4, 1);
    assertThatThrownBy(() -> Fbp.of(data).run()).hasMessageContaining("[3, 4, 1]");
  }

  @Test
  void everyAllocationOfALargeScanHasItsLineInTheEstimate() {
    Runnable job =
        () -> {
          try (ComplexArray scan = ComplexArray.ones(Shape.of(2560, 5, 1801))) {
            Fbp.of(scan).axes(Axis.READ, Axis.PHASE2).size(1200).run();
          }
        };
    MemoryTrace estimate = Memory.estimate(job);
    MemoryTrace trace = Memory.trace(job);
    assertThat(estimate.allocations()).containsExactlyElementsOf(trace.allocations());
    assertThat(estimate.peakBytes()).isEqualTo(trace.peakBytes());
  }

  @Test
  void manyTurnsGiveTheImageOfOne() {
    ComplexArray once = ComplexArray.random(Shape.of(16, 9), 1);
    ComplexArray repeated = once.broadcast(Shape.of(16, 9, 200)).copy().reshape(Shape.of(16, 1800));
    double[] angles = new double[1800];
    Arrays.setAll(angles, i -> Math.PI * (i % 9) / 9 + 2 * Math.PI * Math.floorDiv(i, 9));
    assertThat(ArrayMath.nrmse(Fbp.of(once).run(), Fbp.of(repeated).angles(angles).run()))
        .isLessThan(1e-3);
  }
}
