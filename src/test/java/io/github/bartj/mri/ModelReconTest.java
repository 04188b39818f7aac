package io.github.bartj.mri;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.withinPercentage;

import io.github.bartj.array.ArrayMath;
import io.github.bartj.array.Axis;
import io.github.bartj.array.Complex;
import io.github.bartj.array.ComplexArray;
import io.github.bartj.array.Shape;
import io.github.bartj.bart.Bart;
import io.github.bartj.linop.Trajectory;
import io.github.bartj.linop.Trajectory.Unit;
import io.github.bartj.quant.FatSpectrum;
import io.github.bartj.quant.LookLocker;
import io.github.bartj.quant.MultiGradientEcho;
import io.github.bartj.quant.ParameterMaps;
import io.github.bartj.quant.SignalModel;
import io.github.bartj.quant.SpinEchoDecay;
import java.util.function.IntToDoubleFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Tubes whose signals BART simulates, with default settings. */
class ModelReconTest {
  private static final int TUBES = 11;

  private static ComplexArray bart(String line, ComplexArray... inputs) {
    return Bart.run(line + " {out}", inputs).output();
  }

  private static ComplexArray coilImages(ComplexArray signals, int size) {
    ComplexArray coils = bart("normalize 8 {}", bart("phantom -S3 -x" + size));
    return ArrayMath.multiply(bart("fmac -s64 {} {}", shapes(size), signals), coils);
  }

  private static ComplexArray shapes(long size) {
    return bart("phantom -T -b -x" + size);
  }

  private static double[] times(int count, double step) {
    return IntStream.range(0, count).mapToDouble(i -> i * step).toArray();
  }

  /** Every other line, in turns, and the centre. */
  private static ComplexArray undersampled(ComplexArray coilImages) {
    ComplexArray pattern =
        ComplexArray.generate(
            coilImages.shape().only(Axis.PHASE1, Axis.ECHO),
            at -> new Complex((at[1] + at[5]) % 2 == 0 || Math.abs(at[1] - 24) < 3 ? 1 : 0, 0));
    return ArrayMath.multiply(
        bart("noise -s1 -n1e-5 {}", bart("fft -u 3 {}", coilImages)), pattern);
  }

  private static void assertMedians(ComplexArray map, IntToDoubleFunction truth) {
    float[] values = map.magnitudes();
    ComplexArray shapes = shapes(map.size(Axis.READ));
    for (int tube = 0; tube < TUBES; tube++) {
      float[] inside = shapes.slice(Axis.COEFFICIENT, tube).magnitudes();
      double[] found =
          IntStream.range(0, values.length)
              .filter(i -> inside[i] > 0.5)
              .mapToDouble(i -> values[i])
              .sorted()
              .toArray();

      assertThat(found[found.length / 2])
          .as("tube %d", tube)
          .isCloseTo(truth.applyAsDouble(tube), withinPercentage(3));
    }
  }

  @Test
  void findsT1FromTwoSpokesAtEachTime() {
    ComplexArray signals = bart("signal -F -I -r0.02 -n160 -f8 -1 0.4:2.2:11 -2 1:1:1");
    ComplexArray path =
        bart("scale 0.5 {}", bart("transpose 5 10 {}", bart("traj -r -D -G -x192 -y2 -t160")));
    ComplexArray kspace =
        bart("noise -s1 -n1e-5 {}", bart("nufft {} {}", path, coilImages(signals, 96)));
    try (Trajectory spokes = Trajectory.of(path, Unit.CYCLES_PER_FIELD_OF_VIEW);
        ParameterMaps maps =
            ModelRecon.of(kspace, LookLocker.of(times(160, 0.02)))
                .trajectory(spokes, Shape.of(96, 96))
                .run()) {
      assertMedians(maps.get("T1"), tube -> 0.4 + 1.8 * tube / TUBES);
    }
  }

  @Test
  void findsT2AndTheAmplitudeAtAnyScale() {
    ComplexArray signals =
        bart("transpose 6 7 {}", bart("signal -T -e0.015 -n8 -1 1:1:1 -2 0.03:0.25:11"));
    double[] scales = {1e-6, 0};
    ComplexArray slices = ComplexArray.ofReal(Shape.of().with(Axis.SLICE, scales.length), scales);
    ComplexArray kspace = ArrayMath.multiply(undersampled(coilImages(signals, 48)), slices);
    try (ParameterMaps maps = ModelRecon.of(kspace, SpinEchoDecay.of(times(8, 0.015))).run()) {
      assertMedians(maps.get("T2").slice(Axis.SLICE, 0), tube -> 0.03 + 0.22 * tube / TUBES);
      assertMedians(maps.get("M0").slice(Axis.SLICE, 0), _ -> scales[0]);
      assertThat(ArrayMath.norm(maps.values().slice(Axis.SLICE, 1))).isZero();
    }
  }

  @Test
  void separatesWaterAndFatOffResonance() {
    double[] times = IntStream.range(0, 6).mapToDouble(i -> 0.0012 + 0.001 * i).toArray();
    SignalModel model = MultiGradientEcho.waterFat(FatSpectrum.liver(3), times);
    ComplexArray truth =
        ComplexArray.generate(
            Shape.of().with(Axis.COEFFICIENT, 4).with(Axis.COEFFICIENT2, TUBES),
            at ->
                new Complex(
                    new double[] {0.8 - 0.06 * at[7], 0.2 + 0.06 * at[7], 30, 60}[(int) at[6]], 0));
    ComplexArray signals =
        model.signals(truth).transpose(Axis.COEFFICIENT, Axis.COEFFICIENT2).copy();
    try (ParameterMaps maps = ModelRecon.of(undersampled(coilImages(signals, 48)), model).run()) {
      assertMedians(maps.get("fat fraction"), tube -> 0.2 + 0.06 * tube);
      assertMedians(maps.get("B0"), _ -> 60);
    }
  }

  @Test
  void refusesAnotherNumberOfContrasts() {
    ComplexArray kspace = ComplexArray.random(Shape.of(8, 8, 1, 2, 1, 3), 1);
    assertThatThrownBy(() -> ModelRecon.of(kspace, SpinEchoDecay.of(0.01, 0.02)).run())
        .isInstanceOf(IllegalArgumentException.class)
        .hasMessageContaining("2 contrasts");
  }
}
