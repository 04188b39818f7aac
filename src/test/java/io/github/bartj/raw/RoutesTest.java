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
import io.github.bartj.memory.Memory;
import io.github.bartj.mri.Espirit;
import io.github.bartj.raw.Recon.Method;
import io.github.bartj.raw.Recon.Step;
import io.github.bartj.raw.route.Transforms;
import org.junit.jupiter.api.Test;

class RoutesTest {
  private static final Shape PLANE = Shape.of(40, 40);
  private static final ComplexArray OBJECT = Simulated.object(PLANE);

  private static ComplexArray half(ComplexArray kspace) {
    return sample(kspace, at -> at[1] % 2 == 0 || Math.abs(at[1] - 20) < 7);
  }

  private static ComplexArray onSpokes(Trajectory spokes, ComplexArray coilImages) {
    try (Nufft nufft = Nufft.of(spokes, coilImages.shape())) {
      return nufft.apply(coilImages);
    }
  }

  @Test
  void mapsThatDoNotFitAreRefusedUnlessTheCheckIsSkipped() {
    ComplexArray kspace = half(Simulated.kspace(PLANE, 4));
    Recon mirrored = Recon.of(kspace).maps(Simulated.maps(PLANE, 4).flip(Axis.PHASE1));
    assertThatThrownBy(mirrored::run).hasMessageContainingAll("no image explains", "given maps");
    assertThat(mirrored.skip(Step.CHECK).run().steps()).doesNotContainKey(Step.CHECK);
  }

  @Test
  void aStrongPriorAndFewIterationsAreNoMisfit() {
    Recon blunt = Recon.of(half(Simulated.kspace(PLANE, 4))).waveletWeight(1).iterations(1);
    assertThat(blunt.run().steps().get(Step.SOLVE)).doesNotContain("where needed");
  }

  @Test
  void aFrameWhoseCoilsHaveMovedGetsMapsOfItsOwn() {
    ComplexArray first = half(Simulated.kspace(PLANE, 4));
    ComplexArray both = first.broadcast(first.shape().with(Axis.TIME, 2)).copy();
    both.slice(Axis.TIME, 1).copyFrom(ArrayMath.roll(first, Axis.COIL, 1));
    Recon.Result result = Recon.of(both).run();
    assertThat(result.summary()).contains("maps of the frame's own");
    assertThat(error(OBJECT, result.image().slice(Axis.TIME, 1))).isLessThan(0.04);
  }

  @Test
  void givenMapsMayHaveTwoSets() {
    ComplexArray coils = Simulated.maps(PLANE, 8);
    ComplexArray folded =
        ArrayMath.multiply(ArrayMath.roll(OBJECT, Axis.PHASE1, 20), coils.flip(Axis.PHASE1));
    ComplexArray images = ArrayMath.add(ArrayMath.multiply(OBJECT, coils), folded);
    ComplexArray truth = ArrayMath.rss(images, Axis.COIL);
    ComplexArray kspace = Transforms.toKspace(images, Axis.spatial());
    Recon.Result result = Recon.of(half(kspace)).maps(Espirit.of(kspace).sets(2).run()).run();
    assertThat(result.summary()).contains("given maps", "2 sets");
    assertThat(error(truth, result.image())).isLessThan(0.06);
  }

  @Test
  void planesOfNoiseAtTheReadoutsEndsStayDark() {
    Shape space = Shape.of(16, 24, 24);
    ComplexArray object = Simulated.object(space);
    ComplexArray kspace = Simulated.kspace(object, 4);
    ArrayMath.combine(kspace, 1, kspace, 0.005, ComplexArray.random(kspace.shape(), 1));
    ComplexArray sampled =
        sample(kspace, at -> (at[1] + at[2]) % 2 == 0 || Math.abs(at[1] - 12) < 7);
    // Its shortest axis is the readout.
    ComplexArray image = Recon.of(sampled).iterations(20).run().image();
    assertThat(error(object, image)).isLessThan(0.06);
    assertThat(ArrayMath.norm(image.slice(Axis.READ, 0)) / 24).isLessThan(0.02);
  }

  @Test
  void aThinSlabIsTheSameInBlocksOfAnySize() {
    Shape space = Shape.of(32, 40, 5);
    Recon recon = Recon.of(half(Simulated.kspace(space, 4))).iterations(20);
    ComplexArray whole = recon.run().image();
    assertThat(error(Simulated.object(space), whole)).isLessThan(0.06);
    assertThat(recon.blockSize(2).run().image().toFloatArray()).isEqualTo(whole.toFloatArray());
  }

  @Test
  void anAxisWhoseGapsMoveIsNotTakenForCoils() {
    ComplexArray coils = Simulated.kspace(PLANE, 2).reshape(Shape.of(40, 40, 2));
    ComplexArray shifted =
        sample(coils, at -> (at[1] + at[2]) % 2 == 0 || Math.abs(at[1] - 20) < 7);
    assertThatThrownBy(Recon.of(shifted)::run).hasMessageContaining("name its axes");
  }

  @Test
  void oneUndersampledCoilGetsTheSolver() {
    ComplexArray kspace =
        sample(Simulated.kspace(PLANE, 1), at -> at[1] * at[1] % 7 < 3 || Math.abs(at[1] - 20) < 5);
    ComplexArray image = Recon.of(kspace).run().image();
    assertThat(image.toFloatArray())
        .isEqualTo(Recon.of(kspace).method(Method.SENSE).run().image().toFloatArray());
    assertThat(error(OBJECT, image))
        .isLessThan(error(OBJECT, Recon.of(kspace).method(Method.DIRECT).run().image()));
  }

  @Test
  void fullySampledEchoesShareOneCompression() {
    ComplexArray first = Simulated.kspace(PLANE, 4);
    ComplexArray both = first.broadcast(first.shape().with(Axis.ECHO, 2)).copy();
    // The second echo shows only a corner, which has other principal components.
    ComplexArray corner = ComplexArray.zeros(PLANE);
    corner.range(Axis.READ, 0, 14).copyFrom(OBJECT.range(Axis.READ, 0, 14));
    ArrayMath.scale(both.slice(Axis.ECHO, 1), Simulated.kspace(corner, 4), new Complex(0, 1));
    ComplexArray echoes = Recon.of(both).virtualCoils(1).run().image().range(Axis.READ, 0, 14);
    ComplexArray expected =
        ArrayMath.scale(
            echoes.slice(Axis.ECHO, 0).copy(), echoes.slice(Axis.ECHO, 0), new Complex(0, 1));
    assertThat(ArrayMath.nrmse(expected, echoes.slice(Axis.ECHO, 1))).isLessThan(1e-4);
  }

  @Test
  void griddingAddsNoHaze() {
    try (Trajectory spokes = Trajectories.radial(80, 70)) {
      ComplexArray kspace = onSpokes(spokes, ArrayMath.multiply(OBJECT, Simulated.maps(PLANE, 2)));
      ComplexArray image =
          Recon.of(kspace).trajectory(spokes).matrix(PLANE).method(Method.DIRECT).run().image();
      assertThat(ArrayMath.norm(image.range(Axis.READ, 0, 2)) / Math.sqrt(80)).isLessThan(0.02);
      assertThat(error(OBJECT, image)).isLessThan(0.08);
    }
  }

  @Test
  void aMatrixBeyondTheTrajectoryInterpolates() {
    Shape twice = Shape.of(80, 80);
    try (Trajectory voxels = Trajectories.radial(80, 70);
        Trajectory spokes =
            Trajectory.of(voxels.cycles(PLANE), Trajectory.Unit.CYCLES_PER_FIELD_OF_VIEW)) {
      ComplexArray kspace = onSpokes(spokes, ArrayMath.multiply(OBJECT, Simulated.maps(PLANE, 4)));
      ComplexArray image = Recon.of(kspace).trajectory(spokes).matrix(twice).run().image();
      ComplexArray coarse = Transforms.toKspace(image, Axis.spatial()).centre(PLANE).copy();
      assertThat(error(OBJECT, Transforms.toImage(coarse, Axis.spatial()))).isLessThan(0.08);
    }
  }

  @Test
  void densityWeightsAreMadeOnceForEachTrajectory() {
    try (Trajectory spokes = Trajectories.radial(80, 70)) {
      ComplexArray kspace = onSpokes(spokes, OBJECT);
      ComplexArray frames = kspace.broadcast(kspace.shape().with(Axis.TIME, 5));
      ComplexArray ramp = ArrayMath.rss(spokes.cycles(PLANE), Axis.READ);
      assertThat(weighings(Recon.of(frames).trajectory(spokes).matrix(PLANE)))
          .isPositive()
          .isEqualTo(weighings(Recon.of(kspace).trajectory(spokes).matrix(PLANE)));
      Recon given = Recon.of(kspace).trajectory(spokes).matrix(PLANE).densityWeights(ramp);
      assertThat(weighings(given)).isZero();
      assertThat(error(OBJECT, given.run().image())).isLessThan(0.08);
    }
  }

  private static long weighings(Recon recon) {
    return Memory.trace(() -> recon.run().close()).allocations().stream()
        .filter(one -> one.phase().equals("density weights"))
        .count();
  }
}
