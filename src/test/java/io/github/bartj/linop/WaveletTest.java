package io.github.bartj.linop;

import static io.github.bartj.array.Axis.COIL;
import static io.github.bartj.array.Axis.PHASE1;
import static io.github.bartj.array.Axis.PHASE2;
import static io.github.bartj.array.Axis.READ;
import static io.github.bartj.linop.RandomOperators.assertClose;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.github.bartj.array.ArrayMath;
import io.github.bartj.array.Axis;
import io.github.bartj.array.ComplexArray;
import io.github.bartj.array.Device;
import io.github.bartj.array.Shape;
import io.github.bartj.internal.kernel.WaveletFilter;
import io.github.bartj.internal.kernel.WaveletTransforms;
import io.github.bartj.internal.memory.View;
import io.github.bartj.internal.memory.Viewed;
import io.github.bartj.internal.provider.Kernels;
import io.github.bartj.testing.BartExecutable;
import io.github.bartj.testing.Devices;
import io.github.bartj.testing.Levels;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class WaveletTest {
  private static final Map<WaveletFamily, String> OPTIONS =
      Map.of(
          WaveletFamily.HAAR, "-H", WaveletFamily.DAUBECHIES_2, "-D", WaveletFamily.CDF_44, "-C");

  private final RandomOperators random = new RandomOperators(3);

  @Test
  void theOrthogonalAdjointsAreBartsSynthesis() {
    for (WaveletFamily family : List.of(WaveletFamily.HAAR, WaveletFamily.DAUBECHIES_2)) {
      assertSynthesis(family, Shape.of(71, 18, 1, 2), READ, PHASE1);
      assertSynthesis(family, Shape.of(17, 3, 70), READ, PHASE2);
      assertSynthesis(family, Shape.of(3, 33, 16, 37), PHASE1, PHASE2, COIL);
    }
  }

  /** BART mirrors the edges, which makes no difference where they stay zero on every level. */
  @Test
  void theTransformIsBartsAwayFromTheEdges() {
    ComplexArray x = ArrayMath.resize(random.array(Shape.of(5, 4)), Shape.of(21, 20));
    ComplexArray large = ArrayMath.resize(x.centre(Shape.of(5, 4)), Shape.of(90, 77));
    OPTIONS.forEach(
        (family, option) -> {
          ComplexArray image = family == WaveletFamily.CDF_44 ? x : large;
          assertClose(
              BartExecutable.output("wavelet " + option + " 3 {} {out}", image),
              Operators.wavelet(image.shape(), family, READ, PHASE1).apply(image));
        });
  }

  @Test
  void everyFamilyPassesTheChecksAndEqualsTheComposedForm() {
    for (int trial = 0; trial < 24; trial++) {
      WaveletFamily family = WaveletFamily.values()[trial % 3];
      Shape shape = Shape.of(1 + random.below(50), 10 + random.below(40), 1 + random.below(5), 2);
      Axis[] axes = trial % 4 == 0 ? new Axis[] {PHASE1} : Axis.spatial();
      try (LinearOperator wavelet = Operators.wavelet(shape, family, axes)) {
        OperatorChecks.of(wavelet).require(1e-5);
      }
      WaveletFilter filter = WaveletFilter.valueOf(family.name());
      Levels.at(
          Levels.all().get(trial / 3 % Levels.all().size()),
          () -> assertComposedAgrees(shape, filter, Axis.mask(axes)));
    }
  }

  @Test
  void axesThatAreAllTooShortAreRefused() {
    assertThatThrownBy(() -> Operators.wavelet(Shape.of(3, 64), READ, PHASE2))
        .hasMessageContaining("too short");
  }

  private void assertComposedAgrees(Shape shape, WaveletFilter filter, int axes) {
    WaveletLevel finest = Objects.requireNonNull(WaveletLevel.of(shape, shape, axes, filter));
    ComplexArray x = random.array(shape);
    List<ComplexArray> results = new ArrayList<>();
    for (WaveletTransforms.Plan plan :
        List.of(
            Kernels.vector(WaveletTransforms.class, View.of(x))
                .orElseThrow()
                .plan(shape.sizes(), finest.axes(), filter),
            new ComposedWavelet(x, shape, finest, filter))) {
      plan.analyse(View.of(x));
      ComplexArray band = Viewed.array(ComplexArray.class, plan.band(0, finest.axes()), false);
      results.add(ArrayMath.scale(band, band, 3).copy());
      results.add(x.like(shape));
      plan.synthesise(View.of(results.getLast()));
      plan.close();
    }
    assertClose(results.get(0), results.get(2));
    assertClose(results.get(1), results.get(3));
  }

  private void assertSynthesis(WaveletFamily family, Shape shape, Axis... axes) {
    try (LinearOperator wavelet = Operators.wavelet(shape, family, axes)) {
      ComplexArray y = random.array(wavelet.outputShape());
      String sizes =
          Stream.of(axes).map(axis -> " " + shape.size(axis)).collect(Collectors.joining());
      String line = "wavelet -a " + OPTIONS.get(family) + " " + Axis.mask(axes) + sizes;
      assertClose(BartExecutable.output(line + " {} {out}", y), wavelet.applyAdjoint(y));
    }
  }

  @Devices.BesidesHost
  void followsItsArraysToAnotherDevice(Device device) {
    ComplexArray x = ComplexArray.random(Shape.of(37, 20), 1);
    try (LinearOperator wavelet = Operators.wavelet(x.shape(), Axis.READ, Axis.PHASE1)) {
      ComplexArray expected = wavelet.apply(x);
      Devices.assertAgrees(expected, wavelet.apply(x.to(device)), device, 1e-6);
      Devices.assertAgrees(expected, wavelet.apply(x), Device.cpu(), 1e-6);
    }
  }
}
