package io.github.bartj.linop;

import static io.github.bartj.array.Axis.COIL;
import static io.github.bartj.array.Axis.ECHO;
import static io.github.bartj.array.Axis.MAPS;
import static io.github.bartj.array.Axis.PHASE1;
import static io.github.bartj.array.Axis.PHASE2;
import static io.github.bartj.array.Axis.READ;
import static io.github.bartj.array.Axis.SLICE;
import static io.github.bartj.array.Axis.TIME;
import static io.github.bartj.linop.RandomOperators.assertClose;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.github.bartj.array.ArrayMath;
import io.github.bartj.array.Axis;
import io.github.bartj.array.Complex;
import io.github.bartj.array.ComplexArray;
import io.github.bartj.array.Device;
import io.github.bartj.array.Shape;
import io.github.bartj.internal.memory.LiveBytes;
import io.github.bartj.testing.BartExecutable;
import io.github.bartj.testing.Devices;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import org.junit.jupiter.api.Test;

/** Each simple operator against its definition. */
class OperatorsTest {
  private final RandomOperators random = new RandomOperators(1);

  @Test
  void everyKindPassesTheChecks() {
    for (int kind = 0; kind < RandomOperators.KINDS; kind++) {
      for (int trial = 0; trial < 6; trial++) {
        try (LinearOperator a = random.of(kind, random.shape())) {
          OperatorChecks checks = OperatorChecks.of(a);
          assertThat(List.of(checks.adjoint(), checks.linearity(), checks.normal()))
              .as(a.explain())
              .allMatch(error -> error < 2e-5);
        }
      }
    }
  }

  @Test
  void realTransformsHaveTrueAdjointsInBothDirections() {
    for (int trial = 0; trial < 30; trial++) {
      try (LinearOperator a = Operators.fft(random.plan(random.shape()).real());
          LinearOperator b = Operators.fft(random.plan(random.shape()).real().inverse())) {
        OperatorChecks.of(a).require(2e-5);
        OperatorChecks.of(b).require(2e-5);
      }
    }
    OperatorChecks.of(Operators.realPart(Shape.of(5, 3))).require(1e-6);
  }

  @Test
  void differencesAreCircularAndForward() {
    Shape shape = Shape.of(7, 5, 1, 2).with(TIME, 3).with(SLICE, 4);
    Axis[] axes = {READ, PHASE1, PHASE2, TIME, SLICE};
    ComplexArray x = random.array(shape);
    ComplexArray expected =
        ComplexArray.generate(
            shape.with(Operators.DIRECTIONS, axes.length),
            index -> {
              int along = axes[(int) index[Operators.DIRECTIONS.index()]].index();
              index[Operators.DIRECTIONS.index()] = 0;
              Complex here = x.get(index);
              index[along] = (index[along] + 1) % shape.size(along);
              Complex next = x.get(index);
              return new Complex(next.real() - here.real(), next.imaginary() - here.imaginary());
            });
    assertClose(expected, Operators.differences(shape, axes).apply(x));
  }

  @Test
  void operatorsAgreeWithBartsCommands() {
    Shape shape = Shape.of(9, 8, 5, 2);
    ComplexArray x = random.array(shape);
    Map<String, LinearOperator> commands =
        Map.of(
            "fft -u 5", Operators.fft(shape, READ, PHASE2),
            "resize -c 0 12 1 5", Operators.resize(shape, Shape.of(12, 5, 5, 2)),
            "transpose 0 3", Operators.transpose(shape, READ, COIL),
            "flip 2", Operators.flip(shape, PHASE1),
            "circshift 0 7", Operators.roll(shape, READ, -2),
            "repmat 10 3", Operators.repeat(shape, shape.with(TIME, 3)),
            "extract 1 2 7", Operators.range(shape, PHASE1, 2, 7),
            "reshape 3 4 18", Operators.reshape(shape, Shape.of(4, 18, 5, 2)),
            "fmac -s 9", Operators.sum(shape, READ, COIL));
    commands.forEach(
        (line, a) -> assertClose(BartExecutable.output(line + " {} {out}", x), a.apply(x)));
  }

  @Test
  void convolutionIsBarts() {
    ComplexArray x = random.array(Shape.of(11, 8, 1, 2));
    ComplexArray kernel = random.array(Shape.of(3, 4, 1, 2));
    assertClose(
        BartExecutable.output("conv 3 {} {} {out}", x, kernel),
        Operators.convolution(kernel, x.shape(), READ, PHASE1).apply(x));
  }

  @Test
  void aMatrixMultipliesEachLine() {
    for (Axis axis : List.of(READ, PHASE1, COIL)) {
      ComplexArray x = random.array(Shape.of(17, 19, 1, 3).with(TIME, 2));
      ComplexArray matrix = random.array(Shape.of(4, x.size(axis)));
      ComplexArray spread =
          matrix.transpose(PHASE1, MAPS).transpose(READ, ECHO).transpose(MAPS, axis);
      ComplexArray expected =
          BartExecutable.output("fmac -s " + Axis.mask(axis) + " {} {} {out}", x, spread);
      assertClose(
          expected.transpose(ECHO, axis), Operators.matrix(matrix, x.shape(), axis).apply(x));
    }
  }

  @Test
  void aPermutationNamesTheSourceOfEachAxis() {
    ComplexArray x = random.array(Shape.of(2, 3, 4));
    ComplexArray y = Operators.permute(x.shape(), PHASE2, READ, PHASE1).apply(x);
    assertThat(y.shape()).isEqualTo(Shape.of(4, 2, 3));
    assertThat(y.get(3, 1, 2)).isEqualTo(x.get(1, 2, 3));
  }

  @Test
  void waveEncodingFollowsItsFormula() {
    ComplexArray maps = random.array(Shape.of(6, 7, 5, 3, 2));
    ComplexArray psf = random.array(Shape.of(15, 7, 5));
    ComplexArray pattern = random.array(Shape.of(1, 7, 5));
    ComplexArray x = random.array(maps.shape().without(COIL));
    ComplexArray y = BartExecutable.output("fmac -s 16 {} {} {out}", x, maps);
    y = BartExecutable.output("fft -u 1 {} {out}", ArrayMath.resize(y, y.shape().with(READ, 15)));
    y = BartExecutable.output("fft -u 6 {} {out}", ArrayMath.multiply(y, psf));
    try (LinearOperator wave = Operators.wave(maps, psf, pattern)) {
      assertClose(ArrayMath.multiply(y, pattern), wave.apply(x));
      OperatorChecks.of(wave).require(2e-5);
      assertThat(wave.explain()).contains("fused convolution along [PHASE1, PHASE2]");
    }
  }

  @Devices.BesidesHost
  void everyKindAgreesOnDevices(Device device) {
    for (int kind = 0; kind < RandomOperators.KINDS; kind++) {
      Shape shape = Shape.of(18, 5, 1, 2);
      try (LinearOperator host = new RandomOperators(kind).of(kind, shape);
          LinearOperator there = new RandomOperators(kind, device).of(kind, shape)) {
        ComplexArray x = random.array(shape);
        Devices.assertAgrees(host.apply(x), there.apply(x.to(device)), device, 1e-5);
        OperatorChecks.of(there, x.to(device)).require(2e-5);
      }
    }
  }

  @Test
  void warmCallsAllocateNoArrays() {
    Shape shape = Shape.of(16, 8, 1, 2);
    List<LinearOperator> all = new ArrayList<>();
    for (int kind = 0; kind < RandomOperators.KINDS; kind++) {
      LinearOperator a = random.of(kind, shape);
      all.add(Operators.stack(READ, a, a.plus(a)));
    }
    LinearOperator maps = Operators.multiply(random.array(shape));
    all.add(random.of(0, shape).after(Operators.fft(shape, READ, PHASE1)).after(maps));
    all.add(Nufft.of(Trajectories.radial(8, 2), shape).after(maps));
    for (LinearOperator a : all) {
      ComplexArray x = random.array(a.inputShape());
      ComplexArray y = random.array(a.outputShape());
      ComplexArray z = x.copy();
      long before = 0;
      for (int call = 0; call < 3; call++) {
        before = LiveBytes.allocations();
        a.applyAdjoint(a.apply(x, y), z);
        a.applyNormal(x, z);
      }
      assertThat(LiveBytes.allocations()).as(a.explain()).isEqualTo(before);
    }
  }

  @Test
  void theChecksFindTheUsualMistakes() {
    Shape shape = Shape.of(64, 64);
    ComplexArray w = random.array(shape);
    BiConsumer<ComplexArray, ComplexArray> times = (in, out) -> ArrayMath.multiply(out, in, w);
    BiConsumer<ComplexArray, ComplexArray> copy = (in, out) -> out.copyFrom(in);
    BiConsumer<ComplexArray, ComplexArray> conjugate = (in, out) -> ArrayMath.conjugate(out, in);
    assertFails(Operators.of(shape, shape, times, times), "adjoint does not belong");
    assertFails(
        Operators.of(shape, shape, copy, (in, out) -> out.copyFrom(in).slice(READ, 0).fill(0, 0)),
        "adjoint does not belong");
    assertFails(Operators.of(shape, shape, conjugate, conjugate), "not linear");
    assertFails(
        Operators.of(shape, shape, copy, (in, out) -> ArrayMath.combine(out, 1, out, 1, in)),
        "adds to it");
    LinearOperator wrongNormal =
        new LinearOperator(shape, shape) {
          @Override
          protected void forward(ComplexArray in, ComplexArray out) {
            out.copyFrom(in);
          }

          @Override
          protected void backward(ComplexArray in, ComplexArray out) {
            out.copyFrom(in);
          }

          @Override
          protected void gram(ComplexArray in, ComplexArray out) {
            ArrayMath.scale(out, in, 1.01);
          }
        };
    assertFails(wrongNormal, "normal map");
  }

  @Test
  void badArgumentsNameTheCause() {
    Shape shape = Shape.of(8, 6);
    ComplexArray other = ComplexArray.ones(Shape.of(8, 5));
    Map<String, Runnable> calls =
        Map.of(
            "PHASE1 (axis 1) has size 5 in the factor", () -> Operators.diagonal(other, shape),
            "inner operator has shape 8x5 but must have 8x6",
                () -> Operators.fft(shape, READ).after(Operators.identity(other.shape())),
            "added operator has shape 8x5",
                () -> Operators.identity(shape).plus(Operators.multiply(other)),
            "matrix along PHASE1", () -> Operators.matrix(other, shape, PHASE1),
            "larger than the input", () -> Operators.convolution(other, Shape.of(4, 5), READ),
            "not an order", () -> Operators.permute(shape, READ, READ),
            "not finite: NaN",
                () -> Operators.multiply(other.copy().set(new Complex(Double.NaN, 0), 3)),
            "factor is not finite", () -> Operators.identity(shape).scaled(1 / 0.0),
            "output of a stacked operator",
                () -> Operators.stack(COIL, Operators.identity(shape), Operators.sum(shape, READ)));
    calls.forEach(
        (message, call) ->
            assertThatThrownBy(call::run)
                .isInstanceOf(IllegalArgumentException.class)
                .hasMessageContaining(message));
  }

  private static void assertFails(LinearOperator a, String message) {
    assertThatThrownBy(() -> OperatorChecks.of(a).require(1e-3)).hasMessageContaining(message);
  }
}
