package io.github.bartj.grad;

import static io.github.bartj.array.Axis.COIL;
import static io.github.bartj.array.Axis.PHASE1;
import static io.github.bartj.array.Axis.READ;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import io.github.bartj.array.ArrayMath;
import io.github.bartj.array.Axis;
import io.github.bartj.array.Complex;
import io.github.bartj.array.ComplexArray;
import io.github.bartj.array.Device;
import io.github.bartj.array.Shape;
import io.github.bartj.fft.Fft;
import io.github.bartj.internal.memory.LiveBytes;
import io.github.bartj.linop.LinearOperator;
import io.github.bartj.linop.Nufft;
import io.github.bartj.linop.Operators;
import io.github.bartj.linop.Trajectories;
import io.github.bartj.testing.Devices;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.function.BinaryOperator;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.Test;

/** Gradients against central differences of the recorded computation. */
class GradientTest {
  private static final Shape SHAPE = Shape.of(9, 6);

  private final ComplexArray image = ComplexArray.random(SHAPE, 1);
  private final ComplexArray weight = ComplexArray.ofReal(Shape.of(), 0.7);
  private final ComplexArray maps =
      ArrayMath.scale(ComplexArray.random(SHAPE.with(COIL, 3), 2), 0.3);
  private final ComplexArray pattern = ComplexArray.ofReal(Shape.of(1, 6), 1, 0, 1, 1, 0, 1);

  @Test
  void elementwiseSteps() {
    // Away from the kinks and poles, where differences say nothing.
    ComplexArray x =
        ComplexArray.generate(
            SHAPE,
            i -> Complex.polar(i[0] % 2 == 0 ? 0.4 : 1.5, 0.5 + i[1] * Math.PI / 2 + 0.06 * i[0]));
    List<UnaryOperator<Variable>> steps =
        List.of(
            Variable::exp,
            Variable::reciprocal,
            Variable::conjugate,
            Variable::real,
            Variable::abs,
            Variable::positive,
            Variable::squaredNorm,
            v -> v.plus(2).sqrt(),
            v -> v.times(v).times(new Complex(0.3, -2)),
            v -> v.sum(PHASE1).times(v.slice(READ, 4)),
            v -> v.map(u -> u, (g, _) -> g),
            v ->
                v.map(
                    u -> ArrayMath.multiply(u, u),
                    (g, u) -> ArrayMath.scale(Rules.timesConjugate(g, u), 2)));
    for (UnaryOperator<Variable> step : steps) {
      assertGradients((v, _) -> step.apply(v), x, weight);
    }
    ComplexArray row =
        ComplexArray.generate(Shape.of(1, 6), i -> new Complex(0.7 + 0.1 * i[1], 0.4));
    for (BinaryOperator<Variable> step :
        List.<BinaryOperator<Variable>>of(
            Variable::plus,
            Variable::minus,
            Variable::times,
            Variable::dividedBy,
            Variable::softThreshold)) {
      assertGradients(step, x, row);
      assertGradients(step, x, weight);
    }
  }

  @Test
  void operatorsInAllThreeDirections() {
    try (LinearOperator a = sense(maps, pattern);
        LinearOperator b = Nufft.of(Trajectories.radial(12, 5), SHAPE)) {
      assertGradients((x, _) -> x.apply(a).applyAdjoint(a).applyNormal(a).apply(b), image, weight);
    }
  }

  @Test
  void everyKindOfPlanIntoPreallocatedArrays() {
    for (int options = 0; options < 32; options++) {
      Fft plan = (options & 1) == 0 ? Fft.of(SHAPE, READ, PHASE1) : Fft.of(SHAPE, PHASE1, READ);
      plan = (options & 2) == 0 ? plan : plan.centred();
      plan = (options & 4) == 0 ? plan : plan.unitary();
      plan = (options & 8) == 0 ? plan : plan.real();
      try (Fft fft = (options & 16) == 0 ? plan : plan.inverse()) {
        ComplexArray out = ComplexArray.allocate(fft.outputShape());
        assertGradients(
            (x, _) -> x.apply(fft, out).plus(x.apply(fft)),
            ComplexArray.random(fft.inputShape(), 3),
            weight);
      }
    }
  }

  @Test
  void unrolledIterationsThatReuseTheirArraysKeepTheGradient() {
    ComplexArray kspace = ComplexArray.allocate(maps.shape());
    ComplexArray work = ComplexArray.allocate(SHAPE);
    try (LinearOperator a = sense(maps, pattern)) {
      assertGradients(
          (start, step) -> {
            Variable x = start;
            for (int i = 0; i < 4; i++) {
              // The product needs a value that the next iteration writes over.
              Variable slope = x.apply(a, kspace).applyAdjoint(a, work).applyNormal(a, work);
              x = x.minus(slope.times(step)).plus(start);
            }
            return x;
          },
          image,
          weight);
    }
  }

  @Test
  void aSolveIsDifferentiatedImplicitly() {
    try (LinearOperator a = sense(maps, pattern)) {
      assertGradients((b, lambda) -> b.solve(a, lambda, 1e-6), image, weight);
      assertGradients(
          (b, logs) -> b.solve(a, logs.exp(), 1e-6), image, ArrayMath.scale(image, 0.2));
      try (Tape tape = new Tape()) {
        ComplexArray x = tape.constant(image).solve(a, tape.constant(weight), 1e-6).value();
        ComplexArray product = a.applyNormal(x);
        assertThat(ArrayMath.nrmse(image, ArrayMath.combine(product, 1, product, 0.7, x)))
            .isLessThan(1e-5);
        Variable none = tape.constant(ComplexArray.zeros(Shape.of()));
        assertThatThrownBy(
                () ->
                    tape.variable(image)
                        .solve(Operators.multiply(pattern, SHAPE, SHAPE), none, 1e-6))
            .isInstanceOf(ArithmeticException.class);
      }
    }
  }

  @Test
  void kinksAndUnusedInputsGiveZeros() {
    try (Tape tape = new Tape()) {
      Variable x = tape.variable(ComplexArray.of(Shape.of(2), 0, 0, 1e-42f, 0));
      Variable unused = tape.variable(image);
      Variable y =
          x.softThreshold(tape.constant(weight)).abs().sqrt().plus(x.slice(READ, 0).reciprocal());
      assertThat(tape.gradients(y.sum(READ), x, unused)).allMatch(g -> ArrayMath.norm(g) == 0);
    }
  }

  @Test
  void aClosedTapeHoldsNothingAndOutlivesItsInputs() {
    long before = LiveBytes.now();
    try (Tape tape = new Tape()) {
      Variable x = tape.variable(image);
      Variable loss;
      try (LinearOperator a = sense(maps, pattern)) {
        loss = x.solve(a, x.abs(), 1e-4).softThreshold(x.abs().times(0.1)).apply(a).squaredNorm();
      }
      tape.gradient(loss, x).close();
    }
    assertThat(LiveBytes.now()).isLessThanOrEqualTo(before);
  }

  @Test
  void misuseIsNamed() {
    LinearOperator identity = Operators.identity(SHAPE);
    Tape tape = new Tape();
    ComplexArray work = image.copy();
    Variable x = tape.variable(image);
    Variable first = x.apply(identity, work);
    Variable loss = first.apply(identity, work).squaredNorm();
    Variable minusOne = tape.constant(weight).times(-1);
    assertThatThrownBy(first::exp).hasMessageContaining("written over");
    assertThatThrownBy(() -> x.apply(identity, x.exp().value())).hasMessageContaining("tape's");
    assertThatThrownBy(() -> tape.gradient(x, x)).hasMessageContaining("the loss has shape 9x6");
    assertThatThrownBy(() -> tape.gradient(loss, minusOne)).hasMessageContaining("constant");
    assertThatThrownBy(() -> x.plus(new Tape().variable(image)))
        .hasMessageContaining("another tape");
    assertThatThrownBy(() -> x.softThreshold(minusOne)).hasMessageContaining("negative");
    Thread.currentThread().interrupt();
    assertThatThrownBy(() -> tape.gradient(loss, x)).isInstanceOf(CancellationException.class);
    assertThat(Thread.interrupted()).isTrue();
    assertThat(ArrayMath.nrmse(ArrayMath.scale(image, 2), tape.gradient(loss, first))).isZero();
    tape.close();
    assertThatThrownBy(x::exp).isInstanceOf(IllegalStateException.class);
  }

  @Devices.BesidesHost
  void gradientsAgreeOnDevices(Device device) {
    Devices.assertAgrees(gradientOn(Device.cpu()), gradientOn(device), device, 1e-4);
  }

  private ComplexArray gradientOn(Device device) {
    try (Tape tape = new Tape();
        LinearOperator a = Operators.differences(SHAPE, READ, PHASE1)) {
      Variable x = tape.variable(image.to(device));
      Variable lambda = tape.variable(weight.to(device));
      Variable y = x.solve(a, lambda, 1e-6).softThreshold(lambda.times(0.1)).positive().exp();
      return tape.gradient(y.dividedBy(x.abs().plus(1).sqrt()).sum(READ).squaredNorm(), x);
    }
  }

  private static LinearOperator sense(ComplexArray maps, ComplexArray pattern) {
    return Operators.multiply(pattern)
        .after(Operators.fft(maps.shape(), READ, PHASE1))
        .after(Operators.multiply(maps));
  }

  /** The loss is the real inner product of the function's result with a fixed random array. */
  private static void assertGradients(BinaryOperator<Variable> function, ComplexArray... inputs) {
    List<ComplexArray> gradients;
    ComplexArray probe;
    try (Tape tape = new Tape()) {
      Variable[] by = {tape.variable(inputs[0]), tape.variable(inputs[1])};
      Variable result = function.apply(by[0], by[1]);
      probe = ComplexArray.random(result.shape(), 4);
      gradients =
          tape.gradients(result.times(tape.constant(probe).conjugate()).sum(Axis.values()), by);
    }
    double step = 4e-3;
    for (int i = 0; i < inputs.length; i++) {
      for (int seed = 5; seed < 7; seed++) {
        ComplexArray direction = ComplexArray.random(inputs[i].shape(), seed);
        double difference = 0;
        for (int sign : new int[] {1, -1}) {
          ComplexArray[] moved = inputs.clone();
          moved[i] = ArrayMath.combine(inputs[i].copy(), 1, inputs[i], sign * step, direction);
          try (Tape tape = new Tape()) {
            Variable result = function.apply(tape.constant(moved[0]), tape.constant(moved[1]));
            difference += sign * ArrayMath.realDot(result.value(), probe) / (2 * step);
          }
        }
        assertThat(ArrayMath.realDot(gradients.get(i), direction))
            .as("the slope along input %d", i)
            .isCloseTo(difference, within(3e-3 * ArrayMath.norm(gradients.get(i))));
      }
    }
  }
}
