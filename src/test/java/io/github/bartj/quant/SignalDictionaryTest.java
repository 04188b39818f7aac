package io.github.bartj.quant;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import io.github.bartj.array.ArrayMath;
import io.github.bartj.array.Axis;
import io.github.bartj.array.Complex;
import io.github.bartj.array.ComplexArray;
import io.github.bartj.array.Shape;
import io.github.bartj.bart.Bart;
import java.util.function.IntToDoubleFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class SignalDictionaryTest {
  private static final IntToDoubleFunction T1 = tube -> 0.4 + 0.2 * tube;
  private static final IntToDoubleFunction T2 = tube -> 0.05 + 0.01 * tube;

  @Test
  void fingerprintsGiveT1AndT2DirectlyAndFromCoefficients() {
    double[] angles =
        IntStream.range(0, 120)
            .mapToDouble(n -> 5 + 60 * Math.pow(Math.sin(n * Math.PI / 60), 2))
            .toArray();
    SignalModel model = Fingerprinting.afterInversion(0.02, angles, new double[] {0.015}, 0.003);
    ComplexArray truth =
        VoxelFitTest.byTube(
            _ -> 1, tube -> 1 / T1.applyAsDouble(tube), tube -> 1 / T2.applyAsDouble(tube), _ -> 1);
    ComplexArray images = Tubes.images(model.signals(truth), 0.002);
    try (SignalDictionary dictionary =
        SignalDictionary.of(model).range("T1", 0.3, 3).range("T2", 0.04, 0.2).build()) {
      ComplexArray basis = dictionary.basis(8);
      for (ParameterMaps maps :
          new ParameterMaps[] {
            dictionary.match(images), dictionary.match(coefficients(images, basis), basis)
          }) {
        Tubes.assertMedians(maps.get("T1"), T1);
        Tubes.assertMedians(maps.get("T2"), T2);
        Tubes.assertMedians(maps.get("M0"), _ -> 1);
      }
    }
  }

  @Test
  void magnitudesAndCoefficientsOfARecoveryGiveT1() {
    SignalModel model = InversionRecovery.of(Tubes.times(10, 0, 0.4));
    ComplexArray images =
        Tubes.images(
            Bart.run("signal -S -I -i0.4 -e1e-6 -n10 -1 0.4:2.6:11 -2 1:1:1 {out}").output(),
            0.005);
    try (SignalDictionary dictionary = SignalDictionary.of(model).range("T1", 0.1, 4).build()) {
      Tubes.assertMedians(dictionary.match(ArrayMath.abs(images)).get("T1"), T1);
      ComplexArray basis = dictionary.basis(4);
      Tubes.assertMedians(
          VoxelFit.of(model, coefficients(images, basis)).basis(basis).run().get("T1"), T1);
      assertThat(dictionary.match(ComplexArray.zeros(images.shape())).values().magnitudes())
          .containsOnly(0);
    }
  }

  @Test
  void aComplexBasisSpansWhatBartsSvdDoesAndKeepsPhases() {
    SignalModel model = MultiGradientEcho.of(Tubes.times(12, 0.001, 0.001));
    try (SignalDictionary dictionary =
        SignalDictionary.of(model).range("T2*", 0.01, 0.1, 7).range("B0", 0, 100, 11).build()) {
      ComplexArray signals = model.signals(dictionary.entries().values());
      ComplexArray unit =
          ArrayMath.divide(signals, ArrayMath.rss(signals, Axis.ECHO))
              .reshape(Shape.of(dictionary.size(), 12));
      ComplexArray u =
          Bart.run("svd -e {} {out} {out} {out}", unit.transpose(Axis.READ, Axis.PHASE1).copy())
              .output(0);
      ComplexArray basis = dictionary.basis(3);
      for (int k = 0; k < 3; k++) {
        assertThat(
                ArrayMath.dot(
                        u.slice(Axis.PHASE1, k),
                        basis.slice(Axis.COEFFICIENT, k).reshape(Shape.of(12)))
                    .abs())
            .isBetween(0.9999, 1.0001);
      }
      ComplexArray expected = dictionary.entries().values();
      expected.slice(Axis.COEFFICIENT, 0).copyFrom(ComplexArray.of(Shape.of(), 3e20f, -4e20f));
      ComplexArray turned = ArrayMath.scale(signals, signals, new Complex(3e20, -4e20));
      ComplexArray found = dictionary.match(coefficients(turned, basis), basis).values();
      for (int p = 0; p < 3; p++) {
        assertThat(
                ArrayMath.nrmse(
                    expected.slice(Axis.COEFFICIENT, p), found.slice(Axis.COEFFICIENT, p)))
            .isLessThan(1e-5);
      }
    }
  }

  @Test
  void gridsAreChecked() {
    SignalModel model = Fingerprinting.of(new double[] {10, 20}, new double[] {0.01}, 0.002);
    assertThat(
            SignalDictionary.of(model).values("T1", 0.1, 1).values("T2", 0.05, 0.5).build().size())
        .isEqualTo(3);
    assertThatIllegalArgumentException()
        .isThrownBy(() -> SignalDictionary.of(model).range("T3", 1, 2))
        .withMessageContaining("[M0, R1, R2, B1]");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> SignalDictionary.of(model).values("T1", 0))
        .withMessageContaining("T1 must be positive");
    assertThatIllegalArgumentException()
        .isThrownBy(
            () ->
                SignalDictionary.of(model)
                    .range("T1", 1, 2, 9000)
                    .range("T2", 0.1, 1, 9000)
                    .build())
        .withMessageContaining("81000000 combinations");
  }

  private static ComplexArray coefficients(ComplexArray images, ComplexArray basis) {
    return ArrayMath.multiplyConjugate(
        images.like(
            images.shape().without(Axis.ECHO).with(Axis.COEFFICIENT, basis.size(Axis.COEFFICIENT))),
        images,
        basis);
  }
}
