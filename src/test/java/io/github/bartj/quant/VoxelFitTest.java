package io.github.bartj.quant;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;
import static org.assertj.core.api.Assertions.withinPercentage;

import io.github.bartj.array.ArrayMath;
import io.github.bartj.array.Axis;
import io.github.bartj.array.Complex;
import io.github.bartj.array.ComplexArray;
import io.github.bartj.array.Shape;
import io.github.bartj.bart.Bart;
import io.github.bartj.internal.Settings;
import io.github.bartj.io.ArrayFiles;
import io.github.bartj.memory.Memory;
import io.github.bartj.testing.Levels;
import io.github.bartj.testing.SharedData;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.function.IntToDoubleFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class VoxelFitTest {
  private static final double[] ECHO_TIMES = Tubes.times(16, 0, 0.01);
  private static final IntToDoubleFunction T1 = tube -> 0.4 + 0.2 * tube;
  private static final IntToDoubleFunction T2 = tube -> 0.03 + 0.02 * tube;

  private static ComplexArray spinEchoes() {
    return Tubes.images(
        Bart.run("signal -S -e0.01 -n16 -1 1:1:1 -2 0.03:0.25:11 {out}").output(), 0.01);
  }

  @Test
  void spinEchoesGiveT2InAnyUnitsAndOnAnyThreads() {
    ComplexArray images = spinEchoes();
    SignalModel model = SpinEchoDecay.of(ECHO_TIMES);
    ComplexArray t2 = VoxelFit.of(model, images).run().get("T2");
    Tubes.assertMedians(t2, T2);
    for (double scale : new double[] {1e-25, 1e22}) {
      ParameterMaps maps = VoxelFit.of(model, ArrayMath.scale(images, scale)).run();
      Tubes.assertMedians(maps.get("T2"), T2);
      Tubes.assertMedians(maps.get("M0"), _ -> scale);
    }
    Levels.with(
        Settings.THREADS,
        3,
        () ->
            assertThat(VoxelFit.of(model, images).run().get("T2").toFloatArray())
                .isEqualTo(t2.toFloatArray()));
  }

  @Test
  void recoveriesGiveT1FromComplexImagesAndFromMagnitudes() {
    ComplexArray flash =
        Tubes.images(
                Bart.run("signal -F -I -r0.008 -n400 -f6 -1 0.4:2.6:11 -2 1:1:1 {out}").output(),
                0.005)
            .range(Axis.ECHO, 0, 400, 16);
    SignalModel lookLocker = LookLocker.of(Tubes.times(25, 0, 0.128));
    ComplexArray inversions =
        Tubes.images(
            Bart.run("signal -S -I -i0.4 -e1e-6 -n10 -1 0.4:2.6:11 -2 1:1:1 {out}").output(), 0.01);
    SignalModel recovery = InversionRecovery.of(Tubes.times(10, 0, 0.4));
    Tubes.assertMedians(VoxelFit.of(lookLocker, flash).run().get("T1"), T1);
    Tubes.assertMedians(VoxelFit.of(lookLocker, flash).magnitudes().run().get("T1"), T1);
    Tubes.assertMedians(VoxelFit.of(recovery, inversions).run().get("T1"), T1);
    ParameterMaps fromMagnitudes = VoxelFit.of(recovery, ArrayMath.abs(inversions)).run();
    Tubes.assertMedians(fromMagnitudes.get("T1"), T1);
    Tubes.assertMedians(fromMagnitudes.get("efficiency"), _ -> 1);
  }

  @Test
  void aKnownRepetitionTimeMakesLookLockerExact() {
    ComplexArray curve =
        Bart.run("signal -F -I -r0.15 -n24 -f25 -1 0.9:0.9:1 -2 1:1:1 {out}").output();
    SignalModel model = LookLocker.withRepetitionTime(0.15, Tubes.times(24, 0, 0.15));
    assertThat(VoxelFit.of(model, curve).run().get("T1").get().real())
        .isCloseTo(0.9, withinPercentage(0.01));
  }

  @Test
  void magnitudesGetTheRightSignWhereverTheyCrossZero() {
    double[] times = {0.05, 0.3, 0.6, 1, 2.5};
    ComplexArray truth =
        ComplexArray.generate(Shape.of(700), i -> new Complex(0.2 + 0.003 * i[0], 0));
    ComplexArray images =
        ComplexArray.generate(
            truth.shape().with(Axis.ECHO, times.length),
            i ->
                new Complex(
                    Math.abs(1 - 1.9 * Math.exp(-times[(int) i[5]] / truth.get(i[0]).real())), 0));
    for (SignalModel model : List.of(InversionRecovery.of(times), LookLocker.of(times))) {
      ParameterMaps maps = VoxelFit.of(model, images).run();
      assertThat(ArrayMath.nrmse(truth, maps.get(maps.names().get(3))))
          .as("%s", model)
          .isLessThan(1e-4);
    }
  }

  @Test
  void theMeasuredBrainHasItsAuthorsT1() throws IOException {
    ComplexArray images =
        ArrayFiles.read(SharedData.path("t1/IRData.mat")).transpose(Axis.COIL, Axis.ECHO);
    ComplexArray mask = ArrayFiles.read(SharedData.path("t1/T1Fit.mat"), "mask");
    SignalModel model = InversionRecovery.of(0.35, 0.5, 0.65, 0.8, 0.95, 1.1, 1.25, 1.4, 1.7);
    assertThat(Tubes.median(VoxelFit.of(model, images).run().get("T1"), mask))
        .isCloseTo(0.78, withinPercentage(2));
  }

  @Test
  void aPhaseGraphUndoesStimulatedEchoes() {
    SignalModel train = EchoTrain.of(12, 0.01);
    ComplexArray images =
        Tubes.images(
            train.signals(byTube(_ -> 1, tube -> 1 / T2.applyAsDouble(tube), _ -> 0.75)), 0.003);
    ParameterMaps maps = VoxelFit.of(train, images).run();
    Tubes.assertMedians(maps.get("T2"), T2);
    Tubes.assertMedians(maps.get("B1"), _ -> 0.75);
    ComplexArray measured = ComplexArray.allocate(Tubes.IMAGE).fill(0.75, 0);
    Tubes.assertMedians(VoxelFit.of(train, images).known("B1", measured).run().get("T2"), T2);
    assertThat(VoxelFit.of(train, images).known("B1", 1).run().get("B1").get(24, 24).real())
        .isEqualTo(1);
  }

  @Test
  void gradientEchoesGiveTheirDecayAndField() {
    double[] times = Tubes.times(8, 0.002, 0.003);
    SignalModel model = MultiGradientEcho.of(times);
    ComplexArray images =
        Tubes.images(
            model.signals(byTube(_ -> 1, tube -> 20 + 9 * tube, tube -> 30 * tube - 145)), 0.003);
    ParameterMaps maps = VoxelFit.of(model, images).run();
    Tubes.assertMedians(maps.get("R2*"), tube -> 20 + 9 * tube);
    Tubes.assertMedians(maps.get("B0"), tube -> Math.abs(30 * tube - 145));
    Tubes.assertMedians(
        VoxelFit.of(model, ArrayMath.abs(images)).run().get("R2*"), tube -> 20 + 9 * tube);
  }

  @Test
  void aTensorGivesItsInvariants() {
    double[][] directions = {
      {0, 0, 0}, {1, 1, 0}, {1, -1, 0}, {1, 0, 1}, {1, 0, -1}, {0, 1, 1}, {0, 1, -1}
    };
    double[] b = {0, 1000, 1000, 1000, 1000, 1000, 1000};
    // Eigenvalues of 1.7, 0.3 and 0.3 µm²/ms, with the main axis along (1, 2, 2) / 3.
    ComplexArray images =
        ComplexArray.generate(
            Shape.of().with(Axis.ECHO, b.length),
            i -> {
              double[] g = directions[(int) i[5]];
              double along = Math.pow(g[0] + 2 * g[1] + 2 * g[2], 2) / 18;
              return new Complex(500 * Math.exp(-b[(int) i[5]] * (0.3e-3 + 1.4e-3 * along)), 0);
            });
    ParameterMaps maps = VoxelFit.of(Diffusion.tensor(b, directions), images).run();
    assertThat(maps.get("MD").get().real()).isCloseTo(2.3e-3 / 3, withinPercentage(0.01));
    assertThat(maps.get("FA").get().real())
        .isCloseTo(1.4 / Math.sqrt(1.7 * 1.7 + 0.18), within(1e-4));
    assertThat(maps.unit("MD")).isEqualTo("mm²/s");
  }

  @Test
  void aModelOnTheTapeFitsAsTheBuiltInOneDoes() {
    ComplexArray times =
        ComplexArray.ofReal(Shape.of().with(Axis.ECHO, ECHO_TIMES.length), ECHO_TIMES);
    SignalModel own =
        TapeModel.of(
            List.of(Parameter.amplitude("M0"), Parameter.real("R2", "1/s", 1, 200)),
            ECHO_TIMES.length,
            (tape, p) -> p.get(0).times(p.get(1).times(tape.constant(times)).times(-1).exp()));
    Tubes.assertMedians(VoxelFit.of(own, spinEchoes()).run().get("T2"), T2);
  }

  @Test
  void noiseAndZerosGiveFiniteMapsWithinTheBounds() {
    double[] times = Tubes.times(6, 0.0012, 0.0011);
    ComplexArray images =
        ComplexArray.random(Shape.of(20, 15).with(Axis.ECHO, 6).with(Axis.SLICE, 2), 3);
    images.slice(Axis.READ, 4).fill(0, 0);
    images.slice(Axis.READ, 5).range(Axis.ECHO, 1, 6).fill(0, 0);
    images.slice(Axis.SLICE, 1).fill(0, 0);
    for (SignalModel model :
        List.of(
            SpinEchoDecay.of(times),
            InversionRecovery.of(times),
            LookLocker.of(times),
            MultiGradientEcho.waterFatWithTwoDecays(FatSpectrum.liver(3), times))) {
      ParameterMaps maps = VoxelFit.of(model, images).run();
      for (String name : maps.names()) {
        ArrayMath.requireFinite(maps.get(name), name);
        assertThat(maps.get(name).slice(Axis.READ, 4).magnitudes()).as(name).containsOnly(0);
        assertThat(maps.get(name).slice(Axis.SLICE, 1).magnitudes()).as(name).containsOnly(0);
      }
      for (Parameter parameter : model.parameters()) {
        float[] parts =
            maps.get(parameter.name()).slice(Axis.SLICE, 0).range(Axis.READ, 5, 20).toFloatArray();
        assertThat(IntStream.range(0, parts.length / 2).mapToObj(i -> parts[2 * i]))
            .allMatch(
                value -> value >= (float) parameter.lower() && value <= (float) parameter.upper());
      }
    }
  }

  @Test
  void whatCannotBeFittedIsRefused() {
    ComplexArray three = ComplexArray.random(Shape.of(4).with(Axis.ECHO, 3), 1);
    assertThatIllegalArgumentException()
        .isThrownBy(() -> VoxelFit.of(LookLocker.of(0.1, 0.1, 0.5), three).run())
        .withMessageContaining("cannot determine R1*");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> VoxelFit.of(SpinEchoDecay.of(ECHO_TIMES), three).run())
        .withMessageContaining("ECHO (axis 5) has size 3, not 16");
    SignalModel waterFat = MultiGradientEcho.waterFat(FatSpectrum.liver(3), 0.001, 0.002, 0.003);
    assertThatIllegalArgumentException()
        .isThrownBy(() -> VoxelFit.of(waterFat, ArrayMath.abs(three)).run())
        .withMessageContaining("water from fat");
    assertThatIllegalArgumentException()
        .isThrownBy(
            () ->
                VoxelFit.of(MultiGradientEcho.waterFat(FatSpectrum.liver(3), 1.2, 2.3, 3.1), three)
                    .run())
        .withMessageContaining("in seconds");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> EchoTrain.of(8, 10))
        .withMessageContaining("in seconds");
    ParameterMaps maps = VoxelFit.of(waterFat, three).run();
    assertThatIllegalArgumentException()
        .isThrownBy(() -> maps.get("T1"))
        .withMessageContaining("[W, F, R2*, B0, T2*, fat fraction]");
    Thread.currentThread().interrupt();
    try {
      assertThatThrownBy(() -> VoxelFit.of(waterFat, three).run())
          .isInstanceOf(CancellationException.class);
    } finally {
      var _ = Thread.interrupted();
    }
    three.set(new Complex(Double.NaN, 0), 2);
    assertThatIllegalArgumentException()
        .isThrownBy(() -> VoxelFit.of(waterFat, three).run())
        .withMessageContaining("[2, 0");
  }

  @Test
  void aFitCanBeEstimated() {
    Shape shape = Shape.of(4096, 4096, 64).with(Axis.ECHO, ECHO_TIMES.length);
    long peak =
        Memory.estimate(
                () ->
                    VoxelFit.of(SpinEchoDecay.of(ECHO_TIMES), ComplexArray.zeros(shape))
                        .run()
                        .close())
            .peakBytes();
    assertThat(peak).isCloseTo(shape.elements() * 9, withinPercentage(1));
  }

  static ComplexArray byTube(IntToDoubleFunction... parameters) {
    return ComplexArray.generate(
        Shape.of().with(Axis.COEFFICIENT, parameters.length).with(Axis.TIME, Tubes.COUNT),
        i -> new Complex(parameters[(int) i[6]].applyAsDouble((int) i[10]), 0));
  }
}
