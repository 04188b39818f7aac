package io.github.bartj.cli.fast;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import io.github.bartj.array.ArrayMath;
import io.github.bartj.array.Axis;
import io.github.bartj.array.Complex;
import io.github.bartj.array.ComplexArray;
import io.github.bartj.array.Shape;
import io.github.bartj.cli.Route;
import io.github.bartj.cli.Router;
import io.github.bartj.quant.Diffusion;
import io.github.bartj.quant.FatSpectrum;
import io.github.bartj.quant.InversionRecovery;
import io.github.bartj.quant.LookLocker;
import io.github.bartj.quant.MultiGradientEcho;
import io.github.bartj.quant.SignalDictionary;
import io.github.bartj.quant.SignalModel;
import io.github.bartj.quant.SpinEchoDecay;
import io.github.bartj.testing.BartExecutable;
import io.github.bartj.testing.Routed;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Few steps are compared too, because there the path shows, and not only its end. */
class MobafitPathTest {
  private static final double[] SECONDS = {0, 0.1, 0.3, 0.6, 1, 1.5, 2.5, 4};
  private static final double[] MILLISECONDS = {1.2, 2.3, 3.4, 4.5, 5.6, 6.7, 7.8, 8.9};
  private static final Shape GRID = Shape.of(7, 5, 1, 2).with(Axis.TIME, 2);

  @ParameterizedTest
  @ValueSource(
      strings = {
        "-T -i2",
        "-T -i10",
        "-T --init 1:1 -i2",
        "-T --init 0:3 -i2",
        "-T -a --init 1:1",
        "-T --levenberg-marquardt -i3",
        "-T --levenberg-marquardt --scale 2:0.5 --init=1:1 -i2",
        "-T --scale 1:0 --init 1:1",
        "-T --min-flag 2 --min 0:0.7 --max-mag-flag 1 --max 1.1",
        "-T --max-flag 3 --max 9:0.7",
      })
  void spinEchoes(String options) {
    compare(options, times(SECONDS), images(SpinEchoDecay.of(SECONDS), 1, 0.6));
  }

  @Test
  void recoveries() {
    ComplexArray inversions = images(InversionRecovery.of(SECONDS), 1, 1.2, 0.55);
    compare("-I --init 1:1:0.7 -i2", times(SECONDS), inversions);
    compare(
        "-I -a --init 1:1.3:0.6 --min-flag 2 --min=0:0.1",
        times(SECONDS),
        ArrayMath.abs(inversions));
    ComplexArray flash = images(LookLocker.of(SECONDS), 0.6, 1, 1.2);
    compare("-L --init .6:1.:.8 -i2", times(SECONDS), flash);
    compare("-L --init .6:1.:.8 --levenberg-marquardt", times(SECONDS), flash);
    ComplexArray basis =
        SignalDictionary.of(LookLocker.of(SECONDS))
            .range("R1*", 0.3, 4)
            .range("M0", 1, 3, 5)
            .build()
            .basis(4);
    compare("-L --init .6:1.:.8 -B {}", basis, times(SECONDS), flash);
    ComplexArray coefficients =
        ArrayMath.multiply(flash.like(GRID.with(Axis.COEFFICIENT, 4)), flash, basis);
    compare("-L --init .6:1.:.8 -B {}", basis, times(SECONDS), coefficients);
  }

  @Test
  void gradientEchoes() {
    FatSpectrum fat = FatSpectrum.liver(3e-3);
    ComplexArray times = times(MILLISECONDS);
    ComplexArray waterFat =
        images(MultiGradientEcho.waterFat(fat, MILLISECONDS), 0.7, 0.3, 0.05, 0.01);
    for (String options : List.of("", "-G -i2", "-G -m0", "-G -m2 -i8")) {
      compare(options, times, waterFat);
    }
    ComplexArray water = images(MultiGradientEcho.of(MILLISECONDS), 1, 0.05, 0.01);
    compare("-G -m3", times, water);
  }

  @Test
  void diffusion() {
    double[][] weights = {{0, 0}, {1, 0}, {0, 1}, {1, 1}, {2, 0.5}};
    ComplexArray encoding =
        ComplexArray.generate(
            Shape.of().with(Axis.ECHO, 5).with(Axis.COEFFICIENT, 2),
            i -> new Complex(-weights[(int) i[5]][(int) i[6]], 0));
    compare("-D", encoding, images(Diffusion.ofWeights(weights), 1, 0.7, 0.3));
  }

  @Test
  void noiseGivesNoNanAndZerosGiveZeros() {
    ComplexArray noise = ComplexArray.random(Shape.of(40, 40).with(Axis.ECHO, SECONDS.length), 1);
    noise.slice(Axis.READ, 3).fill(0, 0);
    assertThat(
            BartExecutable.output("mobafit -T -i10 {} {} {out}", times(SECONDS), noise)
                .toFloatArray())
        .contains(Float.NaN);
    for (String options :
        List.of(
            "-T -i10",
            "-L -i20 --init 1:1:1",
            "-G -m2 -i20",
            "-I -a --init 1:1:1 --levenberg-marquardt -i60")) {
      ComplexArray maps =
          Routed.run("mobafit " + options + " {} {} {out}", times(SECONDS), noise).output();
      ArrayMath.requireFinite(maps, options);
      assertThat(maps.slice(Axis.READ, 3).magnitudes()).containsOnly(0);
    }
    noise.set(new Complex(0, Double.NaN), 5, 6);
    assertThatIllegalArgumentException()
        .isThrownBy(() -> Routed.run("mobafit -T {} {} {out}", times(SECONDS), noise))
        .withMessageContaining("[5, 6");
  }

  @ParameterizedTest
  @ValueSource(strings = {"-T --reg-against-init", "-T --liniter 3", "-G -a", "-G -m4"})
  void otherIterationsStayInBart(String options) {
    List<Route> routes = new ArrayList<>();
    Router.reportingTo(routes::add)
        .run(
            "mobafit " + options + " {} {} {out}",
            times(SECONDS),
            images(SpinEchoDecay.of(SECONDS), 1, 0.6))
        .close();
    assertThat(routes).extracting(Route::engine).containsExactly(Route.Engine.BART);
  }

  private static void compare(String options, ComplexArray... inputs) {
    String line = "mobafit " + options + " {} {} {out}";
    ComplexArray expected = BartExecutable.output(line, inputs);
    ComplexArray actual = Routed.run(line, inputs).output();
    assertThat(actual.shape()).isEqualTo(expected.shape());
    for (int p = 0; p < expected.size(Axis.COEFFICIENT); p++) {
      ComplexArray map = expected.slice(Axis.COEFFICIENT, p);
      assertThat(ArrayMath.norm(ArrayMath.subtract(map, actual.slice(Axis.COEFFICIENT, p))))
          .as("%s, map %d", line, p)
          .isLessThanOrEqualTo(1e-4 * ArrayMath.norm(map));
    }
  }

  private static ComplexArray times(double[] times) {
    return ComplexArray.ofReal(Shape.of().with(Axis.ECHO, times.length), times);
  }

  /** Parameters that vary a little, with a phase and some noise. */
  private static ComplexArray images(SignalModel model, double... centre) {
    ComplexArray maps =
        ComplexArray.generate(
            GRID.with(Axis.COEFFICIENT, centre.length),
            i -> new Complex(centre[(int) i[6]] * (1 + 0.04 * i[(int) i[6] % 2] + 0.1 * i[10]), 0));
    ComplexArray signals = model.signals(maps);
    ArrayMath.scale(signals, signals, Complex.polar(1, 0.3));
    return ArrayMath.combine(signals, 1, signals, 0.002, ComplexArray.random(signals.shape(), 1));
  }
}
