package io.github.bartj.linop;

import static io.github.bartj.array.Axis.COEFFICIENT;
import static io.github.bartj.array.Axis.COIL;
import static io.github.bartj.array.Axis.ECHO;
import static io.github.bartj.array.Axis.MAPS;
import static io.github.bartj.array.Axis.PHASE1;
import static io.github.bartj.array.Axis.READ;
import static io.github.bartj.array.Axis.TIME;
import static io.github.bartj.linop.RandomOperators.assertClose;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.github.bartj.array.ArrayMath;
import io.github.bartj.array.Axis;
import io.github.bartj.array.ComplexArray;
import io.github.bartj.array.Shape;
import io.github.bartj.fft.Fft;
import io.github.bartj.fft.NufftPolicy;
import io.github.bartj.internal.memory.LiveBytes;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Combinations: their values, their plans and their lifetimes. */
class AlgebraTest {
  private final RandomOperators random = new RandomOperators(2);
  private final ComplexArray maps = random.array(Shape.of(18, 15, 1, 3));
  private final ComplexArray lines = random.array(Shape.of(1, 15));

  @Test
  void randomCompositionsEqualTheirStagesInTurn() {
    int fused = 0;
    for (int trial = 0; trial < 250; trial++) {
      List<LinearOperator> stages = new ArrayList<>(List.of(random.any(random.shape())));
      for (int more = 1 + random.below(4); more > 0; more--) {
        stages.add(random.any(stages.getLast().outputShape()));
      }
      fused += assertPlanned(3e-5, stages.toArray(LinearOperator[]::new)).contains("Sense") ? 1 : 0;
    }
    assertThat(fused).isGreaterThan(8);
  }

  @Test
  void randomSumsStacksAdjointsAndNormalsKeepTheirDefinitions() {
    for (int trial = 0; trial < 40; trial++) {
      LinearOperator a = random.any(random.shape());
      LinearOperator b = a.share().after(random.of(0, a.inputShape()));
      ComplexArray x = random.array(a.inputShape());
      ComplexArray ax = a.apply(x);
      ComplexArray bx = b.apply(x);
      Axis axis = random.axes()[0];
      long size = ax.size(axis);
      try (LinearOperator difference = a.scaled(3).minus(b).plus(a);
          LinearOperator stack = Operators.stack(axis, a, b);
          LinearOperator cross = b.adjoint().after(a).plus(a.normal())) {
        assertClose(ArrayMath.combine(ax.copy(), 4, ax, -1, bx), difference.apply(x));
        assertClose(bx, stack.apply(x).range(axis, size, 2 * size));
        assertClose(ArrayMath.add(b.applyAdjoint(ax), a.applyAdjoint(ax)), cross.apply(x));
        for (LinearOperator each : List.of(difference, stack, cross, stack.adjoint())) {
          OperatorChecks.of(each).require(5e-5);
        }
      }
    }
  }

  @Test
  void productsAroundAnFftBecomeCartesianSense() {
    Shape frames = maps.shape().with(TIME, 2);
    ComplexArray phase = random.array(Shape.of(18, 15));
    String plan =
        assertPlanned(
            1e-5,
            Operators.diagonal(phase, frames.without(COIL)),
            Operators.multiply(maps, frames.without(COIL), frames),
            Operators.identity(frames).scaled(2),
            Operators.fft(frames, READ, PHASE1),
            Operators.diagonal(lines, frames),
            Operators.diagonal(random.array(Shape.of().with(TIME, 2)), frames));
    assertThat(plan.lines()).hasSize(2);
    assertThat(plan).contains("times 2.0", "CartesianSense", "fused convolution along [PHASE1]");
  }

  @Test
  void otherFftsKeepAFusedNormalMap() {
    Shape coils = maps.shape();
    for (Fft plan : List.of(Fft.of(coils, READ, PHASE1), Fft.of(coils, PHASE1).centred())) {
      LinearOperator[] stages = {
        Operators.multiply(maps),
        Operators.fft(plan),
        Operators.diagonal(lines, coils),
        Operators.flip(coils, READ)
      };
      assertThat(assertPlanned(1e-5, stages)).contains("fused convolution along [PHASE1]");
    }
  }

  @Test
  void productsAroundANufftBecomeNonCartesianSense() {
    Trajectory spokes = Trajectories.goldenAngle(36, 300, 2);
    ComplexArray sets = random.array(maps.shape().with(MAPS, 2));
    Shape coils = maps.shape().with(TIME, 2);
    Nufft nufft = Nufft.of(spokes, coils, NufftPolicy.CALIBRATION);
    String plan =
        assertPlanned(
            1e-4,
            Operators.multiply(sets, sets.shape().without(COIL).with(TIME, 2), coils),
            nufft,
            Operators.diagonal(random.array(spokes.samples()), nufft.outputShape()));
    assertThat(plan).contains("NonCartesianSense", "Toeplitz").doesNotContain("Multiply");
  }

  @Test
  void aBasisLeavesTheEncodingFused() {
    Shape echoes = maps.shape().with(ECHO, 4);
    ComplexArray basis = random.array(Shape.of().with(ECHO, 4).with(COEFFICIENT, 2));
    String plan =
        assertPlanned(
            1e-5,
            Operators.multiply(basis, Shape.of(18, 15).with(COEFFICIENT, 2), echoes.without(COIL)),
            Operators.multiply(maps, echoes.without(COIL), echoes),
            Operators.fft(echoes, READ, PHASE1),
            Operators.diagonal(random.array(lines.shape().with(ECHO, 4)), echoes));
    assertThat(plan).contains("up to stage 1, around that of stage 2", "fused convolution");
  }

  @Test
  void aLongBasisMovesBehindTheTransform() {
    Shape echoes = maps.shape().with(ECHO, 9);
    Shape coefficients = maps.shape().with(COEFFICIENT, 2);
    ComplexArray basis = random.array(Shape.of().with(ECHO, 9).with(COEFFICIENT, 2));
    ComplexArray cycles = Trajectories.goldenAngle(36, 2, 9).cycles(echoes).transpose(TIME, ECHO);
    for (int variant = 0; variant < 12; variant++) {
      Trajectory spokes =
          Trajectory.of(
              variant % 3 == 0 ? cycles : cycles.slice(ECHO, 0),
              Trajectory.Unit.CYCLES_PER_FIELD_OF_VIEW);
      LinearOperator transform =
          variant % 3 == 2
              ? Operators.fft(echoes, READ, PHASE1)
              : Nufft.of(spokes, echoes, NufftPolicy.CALIBRATION);
      List<LinearOperator> stages = new ArrayList<>();
      if (variant % 2 == 0) {
        stages.add(Operators.multiply(basis, coefficients.without(COIL), echoes.without(COIL)));
        stages.add(Operators.multiply(maps, echoes.without(COIL), echoes));
      } else {
        stages.add(Operators.multiply(maps, coefficients.without(COIL), coefficients));
        stages.add(Operators.multiply(basis, coefficients, echoes));
      }
      stages.add(transform);
      if (variant < 6) {
        Shape kspace = transform.outputShape();
        stages.add(Operators.diagonal(random.array(kspace.without(COIL)), kspace));
      }
      assertThat(assertPlanned(1e-4, stages.toArray(LinearOperator[]::new)))
          .containsAnyOf("CartesianSense " + coefficients.without(COIL), "Nufft " + coefficients)
          .contains(variant % 3 == 2 ? "convolution along" : "Toeplitz, fused");
    }
  }

  @Test
  void aProductTakesItsShapeFromItsNeighbour() {
    Shape frames = maps.shape().with(TIME, 4);
    try (LinearOperator a = sense(frames)) {
      assertThat(a.inputShape()).isEqualTo(frames.without(COIL));
      assertThat(a.outputShape()).isEqualTo(frames);
      assertThat(a.adjoint().after(a).explain()).startsWith("normal map of");
    }
  }

  @Test
  void oneCloseFreesAWholeExpression() {
    ComplexArray x = random.array(Shape.of(18, 15));
    ComplexArray out = x.copy();
    long before = LiveBytes.now();
    try (LinearOperator a =
        sense(maps.shape()).normal().plus(Operators.differences(x.shape(), READ).normal())) {
      a.applyNormal(x, out);
      assertThat(a.adjoint().apply(x, out)).isSameAs(out);
    }
    assertThat(LiveBytes.now()).isLessThanOrEqualTo(before);
  }

  @Test
  void aShareKeepsAnOperandAlive() {
    LinearOperator a = sense(maps.shape());
    ComplexArray x = random.array(a.inputShape());
    ComplexArray expected = a.apply(x);
    a.share().scaled(2).close();
    LinearOperator kept = a.share().scaled(1);
    LinearOperator dependent = a.scaled(3);
    a.adjoint().close();
    assertClose(expected, kept.apply(x));
    assertThatThrownBy(() -> a.apply(x)).hasMessageContaining("share()");
    assertThatThrownBy(() -> dependent.apply(x)).hasMessageContaining("closed");
    assertThatThrownBy(a::normal).isInstanceOf(IllegalStateException.class);
  }

  @Test
  void nestingHasALimit() {
    LinearOperator a = Operators.identity(Shape.of(3));
    for (int depth = 1; depth < LinearOperator.MAX_DEPTH; depth++) {
      a = a.adjoint();
    }
    LinearOperator deepest = a.adjoint();
    assertClose(ComplexArray.ones(Shape.of(3)), deepest.apply(ComplexArray.ones(Shape.of(3))));
    assertThatThrownBy(deepest::adjoint).hasMessageContaining("1000 deep");
    deepest.close();
    assertThatThrownBy(
            () ->
                Stream.iterate(Operators.identity(Shape.of(3)), b -> b.plus(b))
                    .skip(60)
                    .findFirst())
        .hasMessageContaining("100000 operators");
  }

  private LinearOperator sense(Shape coils) {
    return Operators.multiply(lines)
        .after(Operators.fft(coils, Axis.spatial()))
        .after(Operators.multiply(maps));
  }

  /** Holds the composition to its stages applied one by one, and returns its plan. */
  private String assertPlanned(double tolerance, LinearOperator... stages) {
    LinearOperator composed = stages[0];
    for (int i = 1; i < stages.length; i++) {
      composed = stages[i].after(composed);
    }
    try (LinearOperator a = composed) {
      ComplexArray x = random.array(a.inputShape());
      ComplexArray forward = x;
      for (LinearOperator stage : stages) {
        forward = stage.apply(forward);
      }
      ComplexArray back = forward;
      for (LinearOperator stage : List.of(stages).reversed()) {
        back = stage.applyAdjoint(back);
      }
      try {
        assertClose(forward, a.apply(x), tolerance);
        assertClose(back, a.applyAdjoint(forward), tolerance);
        assertClose(back, a.applyNormal(x), tolerance);
        OperatorChecks.of(a).require(tolerance);
      } catch (AssertionError | RuntimeException e) {
        throw new AssertionError(List.of(stages) + " planned as " + a.explain(), e);
      }
      return a.explain();
    }
  }
}
