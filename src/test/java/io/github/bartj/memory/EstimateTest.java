package io.github.bartj.memory;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.withinPercentage;

import io.github.bartj.array.ArrayMath;
import io.github.bartj.array.Axis;
import io.github.bartj.array.Complex;
import io.github.bartj.array.ComplexArray;
import io.github.bartj.array.Device;
import io.github.bartj.array.Shape;
import io.github.bartj.bart.Bart;
import io.github.bartj.fft.Fft;
import io.github.bartj.grad.Tape;
import io.github.bartj.grad.Variable;
import io.github.bartj.internal.memory.Workspace;
import io.github.bartj.linop.CartesianSense;
import io.github.bartj.linop.LinearOperator;
import io.github.bartj.linop.NonCartesianSense;
import io.github.bartj.linop.Nufft;
import io.github.bartj.linop.Operators;
import io.github.bartj.linop.Trajectories;
import io.github.bartj.linop.Trajectory;
import io.github.bartj.memory.MemoryTrace.Use;
import io.github.bartj.mri.Espirit;
import io.github.bartj.mri.Fbp;
import io.github.bartj.mri.Nlinv;
import io.github.bartj.mri.Pics;
import io.github.bartj.prior.Priors;
import io.github.bartj.solve.Algorithm;
import io.github.bartj.solve.ConjugateGradient;
import io.github.bartj.testing.Devices;
import io.github.bartj.testing.Resident;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.LongConsumer;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class EstimateTest {
  private static final List<String> JOBS =
      List.of(
          "cg",
          "wavelet",
          "tv",
          "llr",
          "primal-dual",
          "radial",
          "stack",
          "espirit",
          "nlinv",
          "nufft",
          "operators",
          "fbp");

  private static Stream<Object[]> cases() {
    return JOBS.stream()
        .flatMap(job -> IntStream.range(0, 3).mapToObj(seed -> new Object[] {job, seed}));
  }

  /** The job's arrays have random elements in a trace, and none in an estimate. */
  private static void run(String job, long seed, Device device) {
    SplittableRandom random = new SplittableRandom(31 * seed + job.hashCode());
    boolean volume = job.equals("stack") || (seed == 2 && !job.equals("radial"));
    Shape space =
        volume
            ? Shape.of(random.nextInt(12, 24), random.nextInt(12, 24), random.nextInt(12, 20))
            : Shape.of(random.nextInt(24, 200), random.nextInt(24, 200));
    Shape coils = space.with(Axis.COIL, random.nextInt(1, volume ? 4 : 13));
    long frames = job.equals("llr") ? 4 : random.nextInt(1, 4);
    try (Workspace owner = new Workspace()) {
      Function<Shape, ComplexArray> input =
          shape -> owner.own(owner.own(ComplexArray.random(shape, seed)).to(device));
      Supplier<Pics> cartesian =
          () ->
              Pics.of(input.apply(coils.with(Axis.TIME, frames)), input.apply(coils))
                  .pattern(input.apply(space.without(Axis.READ)))
                  .iterations(3);
      Trajectory spokes =
          owner.own(
              Trajectories.goldenAngle(
                  random.nextInt(30, 200), random.nextInt(5, 60), (int) frames));
      switch (job) {
        case "cg" -> owner.own(cartesian.get().run());
        case "wavelet" -> owner.own(cartesian.get().prior(Priors.wavelet(0.01)).run());
        case "tv" ->
            owner.own(cartesian.get().prior(Priors.totalVariation(0.01), Priors.l1(0.01)).run());
        case "llr" -> owner.own(cartesian.get().prior(Priors.locallyLowRank(0.01)).run());
        case "primal-dual" ->
            owner.own(
                cartesian
                    .get()
                    .prior(Priors.totalVariation(0.01))
                    .algorithm(Algorithm.PRIMAL_DUAL)
                    .relativeStep(0.9)
                    .run());
        case "radial", "stack" -> {
          Trajectory path =
              volume
                  ? owner.own(Trajectories.stack(spokes, (int) space.size(Axis.PHASE2)))
                  : spokes;
          ComplexArray kspace = input.apply(path.samples().with(Axis.COIL, coils.size(Axis.COIL)));
          owner.own(
              Pics.of(kspace, input.apply(coils))
                  .trajectory(path)
                  .pattern(input.apply(Shape.of()))
                  .prior(Priors.wavelet(0.01))
                  .iterations(3)
                  .run());
        }
        case "espirit" -> owner.own(Espirit.of(input.apply(coils)).kernel(volume ? 3 : 5).run());
        case "nlinv" -> {
          ComplexArray gaps = input.apply(space);
          ComplexArray kspace = input.apply(coils);
          owner.own(
              Nlinv.of(ArrayMath.multiply(kspace, kspace, ArrayMath.positive(gaps, gaps)))
                  .iterations(2)
                  .run());
        }
        case "nufft" -> {
          Nufft nufft = owner.own(Nufft.of(spokes, coils.with(Axis.TIME, frames)));
          owner.own(nufft.applyNormal(input.apply(nufft.inputShape())));
        }
        case "operators" -> {
          LinearOperator encoding =
              Operators.fft(coils, Axis.spatial()).after(Operators.multiply(input.apply(coils)));
          LinearOperator system =
              owner.own(
                  encoding
                      .normal()
                      .plus(Operators.differences(space, Axis.READ, Axis.PHASE1).normal()));
          owner.own(ConjugateGradient.of(system, input.apply(space)).iterations(3).solve());
        }
        default -> owner.own(Fbp.of(input.apply(space.with(Axis.PHASE2, 3 * frames))).run());
      }
    }
  }

  @ParameterizedTest
  @MethodSource("cases")
  void anEstimateIsNeverBelowTheTracedPeakAndAtMostFivePercentAbove(String job, int seed) {
    long estimate = Memory.estimate(() -> run(job, seed, Device.cpu())).peakBytes();
    long traced = Memory.trace(() -> run(job, seed, Device.cpu())).peakBytes();
    assertThat(estimate).isBetween(traced, traced + traced / 20);
  }

  @Devices.BesidesHost
  void estimatesCoverADevice(Device device) {
    for (String job : List.of("cg", "tv", "radial")) {
      long estimate = Memory.estimate(() -> run(job, 0, device)).peakBytes(device);
      MemoryTrace trace = Memory.trace(() -> run(job, 0, device));
      assertThat(estimate)
          .as(job)
          .isPositive()
          .isBetween(trace.peakBytes(device), trace.peakBytes(device) * 21 / 20);
      assertThat(trace.allocations())
          .anyMatch(line -> line.use() == Use.FFT_PLAN && line.device().equals(device.toString()));
    }
  }

  private static void volumes(long size, long slices) {
    Shape coils = Shape.of(size, size, size, 8);
    ComplexArray kspace = ComplexArray.allocate(coils.with(Axis.SLICE, slices));
    Pics.of(kspace, ComplexArray.allocate(coils))
        .pattern(ComplexArray.allocate(Shape.of(1, size, size)))
        .run();
  }

  @Test
  void aTerabyteTakesNoMemory() {
    Memory.estimate(() -> volumes(32, 2));
    SliceEstimate[] found = new SliceEstimate[1];
    assertThat(
            Resident.growth(() -> found[0] = Memory.estimate(16, slices -> volumes(1024, slices))))
        .isLessThan(200 << 20);
    SliceEstimate estimate = found[0];
    assertThat(estimate.whole().peakBytes()).isGreaterThan(1L << 40);
    MemoryTrace.Phase highest =
        Collections.max(
            estimate.whole().phases(), Comparator.comparingLong(MemoryTrace.Phase::peakBytes));

    assertThat(highest.bytesByUse().get(Use.INPUT)).isEqualTo(17 * (64L << 30) + (8 << 20));
  }

  @Test
  void theFixedCostAndThatOfASlicePredictARunOfAnotherSize() {
    LongConsumer job =
        slices -> {
          try (ComplexArray maps = ComplexArray.random(Shape.of(64, 48, 1, 4), 1);
              ComplexArray kspace = ComplexArray.random(maps.shape().with(Axis.SLICE, slices), 2)) {
            Pics.of(kspace, maps).pattern(maps.slice(Axis.COIL, 0)).iterations(2).run().close();
          }
        };
    SliceEstimate estimate = Memory.estimate(24, job);
    assertThat(estimate.fixedBytes() + 7 * estimate.bytesPerSlice())
        .isCloseTo(Memory.trace(() -> job.accept(7)).peakBytes(), withinPercentage(5));
  }

  @Test
  void anOperatorOwnsWhatItMakesAndTheCallerItsInputs() {
    Trajectory spokes = Trajectories.radial(32, 9);
    MemoryTrace trace =
        Memory.trace(
            () -> {
              try (ComplexArray image = ComplexArray.random(Shape.of(16, 16, 1, 4), 1);
                  Nufft nufft = Nufft.of(spokes, image.shape())) {
                nufft.apply(image).close();
              }
            });
    assertThat(trace.allocations().getFirst())
        .extracting("use", "owner", "bytes")
        .containsExactly(Use.INPUT, "the caller", 16L * 16 * 4 * 8);
    assertThat(trace.allocations().stream().skip(1))
        .isNotEmpty()
        .allMatch(line -> line.owner().equals("Nufft") && line.use() != Use.INPUT);
  }

  @Test
  void tenTimesTheSlicesTakeTenTimesTheirMemory() {
    long one = Memory.estimate(2, slices -> volumes(64, slices)).bytesPerSlice();
    assertThat(Memory.estimate(20, slices -> volumes(64, slices)).bytesPerSlice())
        .isCloseTo(one, withinPercentage(10));
  }

  @Test
  void whatAnEstimateMadeCannotBeUsedAndItChangesNothing() {
    ComplexArray real = ComplexArray.ones(Shape.of(8, 8));
    CartesianSense before = CartesianSense.of(real, ComplexArray.random(real.shape(), 1));
    LinearOperator[] made = new LinearOperator[1];
    ComplexArray[] result = new ComplexArray[1];
    Memory.estimate(
        () -> {
          made[0] = CartesianSense.of(real, real);
          result[0] = made[0].apply(real.fill(7, 0));
        });
    assertThat(real.get().real()).isEqualTo(1);
    assertThatThrownBy(() -> made[0].apply(real)).hasMessageContaining("made for an estimate");
    assertThatThrownBy(() -> result[0].get()).hasMessageContaining("made for an estimate");
    assertThatThrownBy(() -> Memory.estimate(() -> before.applyNormal(real)))
        .hasMessageContaining("not made inside");
    assertThatThrownBy(() -> Memory.estimate(() -> Bart.run("fft 3 {} {out}", real)))
        .hasMessageContaining("runs in BART");
  }

  @Test
  void aTraceHasBartsHeapAndTheLibrariesPlans() {
    ComplexArray x = ComplexArray.random(Shape.of(256, 256), 1);
    MemoryTrace trace =
        Memory.trace(
            () -> {
              Bart.run("rof 0.1 3 {} {out}", x.centre(Shape.of(64, 64))).close();
              try (Fft fft = Fft.of(x.shape(), Axis.spatial())) {
                fft.execute(x, x);
              }
            });
    assertThat(trace.allocations())
        .anyMatch(line -> line.owner().equals("BART's heap") && line.bytes() > 4 * 64 * 64 * 8)
        .anyMatch(line -> line.use() == Use.FFT_PLAN && line.bytes() > 0);
  }

  @Test
  void nbytesIsAPlainSumAndTheFootprintAUnion() {
    ComplexArray maps = ComplexArray.ones(Shape.of(16, 16, 1, 4));
    ComplexArray other = ComplexArray.ones(Shape.of(10));
    assertThat(Memory.footprint(maps, maps.slice(Axis.COIL, 1), maps.share(), other))
        .isEqualTo(maps.nbytes() + 80);
    try (LinearOperator twice = Operators.multiply(maps).plus(Operators.multiply(maps))) {
      assertThat(twice.nbytes()).isEqualTo(2 * maps.nbytes());
      assertThat(Memory.footprint(twice, maps)).isEqualTo(maps.nbytes());
    }
    ComplexArray x = ComplexArray.random(Shape.of(16, 16), 1);
    CartesianSense[] sense = new CartesianSense[1];
    MemoryTrace trace =
        Memory.trace(
            () -> {
              sense[0] = CartesianSense.of(maps, x);
              sense[0].applyNormal(x).close();
            });
    long kept =
        trace.allocations().stream()
            .filter(line -> line.use() == Use.OUTPUT || line.use() == Use.PADDING)
            .mapToLong(MemoryTrace.Allocation::bytes)
            .sum();
    assertThat(sense[0].nbytes()).isEqualTo(maps.nbytes() + kept);
    assertThat(Memory.footprintOn(Device.reference(), maps, other.to(Device.reference())))
        .isEqualTo(80);
  }

  @Test
  void gradientsThroughAThresholdAndASolve() {
    Runnable job =
        () -> {
          try (ComplexArray start = ComplexArray.random(Shape.of(37, 20), 1);
              ComplexArray weight = ComplexArray.ofReal(Shape.of(), 0.5);
              LinearOperator gradient = Operators.differences(start.shape(), Axis.READ);
              Tape tape = new Tape()) {
            Variable lambda = tape.variable(weight);
            Variable x = tape.constant(start).softThreshold(lambda).solve(gradient, lambda, 1e-4);
            tape.gradient(x.squaredNorm(), lambda).close();
          }
        };
    assertThat(Memory.estimate(job).peakBytes()).isEqualTo(Memory.trace(job).peakBytes());
  }

  @Test
  void offResonanceNeedsTheFieldMapItself() {
    Supplier<ComplexArray> field = () -> ComplexArray.random(Shape.of(16, 16), 1);
    ComplexArray times = ComplexArray.generate(Shape.of(1, 32), at -> new Complex(0.01 * at[1], 0));
    Trajectory spokes = Trajectories.radial(32, 9);
    Consumer<ComplexArray> job =
        hertz -> {
          try (ComplexArray maps = ComplexArray.random(Shape.of(16, 16, 1, 3), 2);
              LinearOperator sense =
                  NonCartesianSense.of(maps, spokes).offResonance(hertz, times).build()) {
            sense.apply(maps.slice(Axis.COIL, 0)).close();
          }
        };
    ComplexArray real = field.get().flip(Axis.READ);
    assertThat(Memory.estimate(() -> job.accept(real)).peakBytes())
        .isEqualTo(Memory.trace(() -> job.accept(real)).peakBytes());
    assertThatThrownBy(() -> Memory.estimate(() -> job.accept(field.get())))
        .hasMessageContaining("depends on the field map");
  }
}
