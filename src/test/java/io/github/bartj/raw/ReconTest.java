package io.github.bartj.raw;

import static io.github.bartj.raw.Simulated.error;
import static io.github.bartj.raw.Simulated.sample;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.github.bartj.array.ArrayMath;
import io.github.bartj.array.Axis;
import io.github.bartj.array.Complex;
import io.github.bartj.array.ComplexArray;
import io.github.bartj.array.Shape;
import io.github.bartj.linop.Nufft;
import io.github.bartj.linop.Trajectories;
import io.github.bartj.linop.Trajectory;
import io.github.bartj.prior.Priors;
import io.github.bartj.raw.Recon.Method;
import io.github.bartj.raw.Recon.Step;
import io.github.bartj.raw.route.Transforms;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CancellationException;
import org.junit.jupiter.api.Test;

class ReconTest {
  private static final Shape PLANE = Shape.of(48, 45);
  private static final ComplexArray OBJECT = Simulated.object(PLANE);
  private static final ComplexArray FULL = Simulated.kspace(PLANE, 4);
  private static final ComplexArray HALF =
      sample(FULL, at -> at[1] % 2 == 0 || Math.abs(at[1] - 22) < 9);

  @Test
  void fullSamplingAndSingleCoilsTakeTheDirectRoute() {
    Recon.Result full = Recon.of(FULL).run();
    assertThat(full.steps()).containsOnlyKeys(Step.SOLVE);
    assertThat(full.summary()).contains("inverse FFT, root sum of squares (fully sampled)");
    assertThat(error(OBJECT, full.image())).isLessThan(1e-5);

    ComplexArray noise = ComplexArray.random(Shape.of(15, 17), 1);
    Recon.Result single = Recon.of(Transforms.toKspace(noise.copy(), Axis.spatial())).run();
    assertThat(ArrayMath.nrmse(noise, single.image())).isLessThan(1e-5);
  }

  @Test
  void undersamplingIsSolvedInTheDatasUnits() {
    Recon.Result result = Recon.of(HALF).run();
    assertThat(result.steps()).containsOnlyKeys(Step.CALIBRATE, Step.SOLVE, Step.CHECK);
    assertThat(error(OBJECT, result.image())).isLessThan(0.04);
    ComplexArray faint = Recon.of(ArrayMath.scale(HALF, 1e-9)).run().image();
    assertThat(error(result.image(), ArrayMath.scale(faint, 1e9))).isLessThan(1e-3);
  }

  @Test
  void eachStepCanBeSet() {
    Recon.Result result =
        Recon.of(HALF)
            .maps(Simulated.maps(PLANE, 4))
            .noise(ComplexArray.random(Shape.of(300, 1, 1, 4), 2))
            .virtualCoils(3)
            .iterations(40)
            .matrix(Shape.of(44, 40))
            .run();
    assertThat(result.summary())
        .contains("300 noise samples", "4 to 3 coils", "given maps", "40 iterations", "to 44x40");
    assertThat(ArrayMath.nrmse(OBJECT.centre(Shape.of(44, 40)), result.image())).isLessThan(0.05);
    assertThat(Recon.of(HALF).method(Method.DIRECT).run().summary()).contains("inverse FFT");
  }

  @Test
  void aVolumeIsTheSameInBlocksOfAnySize() {
    Shape space = Shape.of(12, 24, 22);
    ComplexArray kspace =
        sample(
            Simulated.kspace(space, 4),
            at -> at[1] % 2 == 0 || (Math.abs(at[1] - 12) < 8 && Math.abs(at[2] - 11) < 8));
    Recon.Result whole = Recon.of(kspace).iterations(20).run();
    assertThat(whole.summary()).contains("plane by plane");
    assertThat(error(Simulated.object(space), whole.image())).isLessThan(0.08);
    assertThat(Recon.of(kspace).iterations(20).blockSize(5).run().image().toFloatArray())
        .isEqualTo(whole.image().toFloatArray());
    // A prior of the user's keeps the planes on the calling thread.
    Recon inTurn = Recon.of(kspace).iterations(20).prior(Priors.wavelet(0.005));
    Recon together = Recon.of(kspace).iterations(20).waveletWeight(0.005);
    assertThat(ArrayMath.nrmse(together.run().image(), inTurn.run().image())).isLessThan(1e-3);
    Recon cancelled = Recon.of(kspace).onProgress(_ -> Thread.currentThread().interrupt());
    assertThatThrownBy(cancelled::run).isInstanceOf(CancellationException.class);
    assertThat(Thread.interrupted()).isTrue();
    ComplexArray direct = Recon.of(Simulated.kspace(space, 4)).blockSize(1).run().image();
    assertThat(error(Simulated.object(space), direct)).isLessThan(1e-5);
  }

  @Test
  void interleavedFramesAreCalibratedTogether() {
    ComplexArray twice = FULL.broadcast(FULL.shape().with(Axis.TIME, 2));
    Recon.Result result = Recon.of(sample(twice, at -> at[1] % 2 == at[10])).run();
    assertThat(result.summary()).contains("mean of 2 frames");
    assertThat(error(OBJECT, result.image().slice(Axis.TIME, 1))).isLessThan(0.06);
  }

  @Test
  void aSmallCentreIsCompletedAndNoneIsRefused() {
    ComplexArray kspace = sample(FULL, at -> at[1] % 2 == 0 || Math.abs(at[1] - 22) < 3);

    Recon.Result result = Recon.of(kspace).run();
    assertThat(result.summary()).contains("NLINV");
    assertThat(error(OBJECT, result.image())).isLessThan(0.1);
    assertThatThrownBy(Recon.of(sample(FULL, at -> at[1] % 2 == 0))::run)
        .hasMessageContaining("give maps");
  }

  @Test
  void echoesKeepTheirRelativePhase() {
    ComplexArray turns =
        ComplexArray.generate(Shape.of().with(Axis.ECHO, 2), at -> Complex.polar(1, at[5]));
    ComplexArray echoes = Recon.of(ArrayMath.multiply(HALF, turns)).iterations(10).run().image();
    assertThat(ArrayMath.dot(echoes.slice(Axis.ECHO, 1), echoes.slice(Axis.ECHO, 0)).phase())
        .isBetween(0.999, 1.001);
  }

  @Test
  void averagesCountOnlyWhatWasMeasured() {
    ComplexArray twice = FULL.broadcast(FULL.shape().with(Axis.AVERAGE, 2));
    ComplexArray image = Recon.of(sample(twice, at -> at[14] == 0 || at[1] > 20)).run().image();
    assertThat(error(OBJECT, image)).isLessThan(1e-5);
  }

  @Test
  void partialFourierIsFilledOnBothRoutes() {
    for (ComplexArray kspace : List.of(FULL, HALF)) {
      ComplexArray cut = sample(kspace, at -> at[1] >= 14);
      Recon.Result filled = Recon.of(cut).run();
      ComplexArray blurred = Recon.of(cut).skip(Step.PARTIAL_FOURIER).run().image();
      assertThat(filled.steps()).containsEntry(Step.PARTIAL_FOURIER, "POCS along [PHASE1]");
      assertThat(error(OBJECT, filled.image())).isLessThan(0.8 * error(OBJECT, blurred));
    }
  }

  @Test
  void coilsAreFoundWhereNumPyAndMatlabPutThem() {
    ComplexArray last = FULL.reshape(Shape.of(48, 45, 4));
    ComplexArray first = last.transpose(Axis.PHASE1, Axis.PHASE2).transpose(Axis.READ, Axis.PHASE1);
    assertThat(error(OBJECT, Recon.of(last).run().image())).isLessThan(1e-5);
    assertThat(error(OBJECT, Recon.of(first).run().image().reshape(PLANE))).isLessThan(1e-5);
    Shape volume = Shape.of(24, 24, 8);
    assertThat(Recon.of(Simulated.kspace(volume, 1)).run().image().shape()).isEqualTo(volume);
  }

  @Test
  void spokesGetMapsOfTheirOwn() {
    Shape space = Shape.of(48, 48);
    ComplexArray object = Simulated.object(space);
    ComplexArray coils = ArrayMath.multiply(object, Simulated.maps(space, 4));
    try (Trajectory spokes = Trajectories.radial(96, 40);
        Nufft nufft = Nufft.of(spokes, coils.shape())) {
      Recon.Result result = Recon.of(nufft.apply(coils)).trajectory(spokes).matrix(space).run();
      assertThat(result.summary()).contains("gridded centre", "SENSE");
      assertThat(error(object, result.image())).isLessThan(0.1);
    }
  }

  @Test
  void progressRisesToOneAndAnInterruptCancels() {
    List<Double> seen = new ArrayList<>();
    Recon.of(HALF).iterations(5).onProgress(seen::add).run().close();
    assertThat(seen).hasSizeGreaterThan(4).isSorted().endsWith(1.0);
    Recon cancelled = Recon.of(HALF).onProgress(_ -> Thread.currentThread().interrupt());
    assertThatThrownBy(cancelled::run).isInstanceOf(CancellationException.class);
    assertThat(Thread.interrupted()).isTrue();
  }

  @Test
  void unusableInputIsRefusedWithItsCause() {
    assertThatThrownBy(Recon.of(ComplexArray.zeros(8, 8, 1, 2))::run)
        .hasMessageContaining("all zero");
    assertThatThrownBy(Recon.of(FULL.copy().set(new Complex(Double.NaN, 0), 3, 4, 0, 1))::run)
        .hasMessageContaining("[3, 4, 0, 1]");
    assertThatThrownBy(Recon.of(HALF).maps(Simulated.maps(Shape.of(48, 16), 4))::run)
        .hasMessageContaining("PHASE1");
    assertThatThrownBy(Recon.of(FULL).noise(ComplexArray.ones(Shape.of(9, 1, 1, 4)))::run)
        .hasMessageContaining("singular");
  }
}
