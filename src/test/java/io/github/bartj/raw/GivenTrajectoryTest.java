package io.github.bartj.raw;

import static io.github.bartj.array.Axis.COIL;
import static io.github.bartj.array.Axis.PHASE1;
import static io.github.bartj.array.Axis.PHASE2;
import static io.github.bartj.array.Axis.READ;
import static io.github.bartj.array.Axis.TIME;
import static io.github.bartj.raw.ArrayAxesTest.stored;
import static io.github.bartj.raw.Simulated.error;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.github.bartj.array.ArrayMath;
import io.github.bartj.array.Axis;
import io.github.bartj.array.Complex;
import io.github.bartj.array.ComplexArray;
import io.github.bartj.array.Shape;
import io.github.bartj.io.ArrayFiles;
import io.github.bartj.linop.Trajectories;
import io.github.bartj.linop.Trajectory;
import io.github.bartj.memory.Memory;
import io.github.bartj.raw.Recon.Method;
import io.github.bartj.testing.Bartj;
import io.github.bartj.testing.DirectNufft;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Non-Cartesian arrays as people store them. With as many spokes as samples, no size tells. */
class GivenTrajectoryTest {
  private static final Shape PLANE = Shape.of(20, 20);
  private static final ComplexArray CYCLES = spokes(40);
  private static final ComplexArray KSPACE = measure(CYCLES, PLANE);
  private static final ComplexArray IMAGE = image(Recon.of(KSPACE).trajectory(CYCLES), PLANE);

  @TempDir Path folder;

  private static ComplexArray spokes(int count) {
    return ComplexArray.generate(
        Shape.of(3, 40, count),
        at -> {
          double angle = Math.PI * at[2] / count - at[0] * Math.PI / 2;
          return new Complex(at[0] == 2 ? 0 : (at[1] - 20) / 2.0 * Math.cos(angle), 0);
        });
  }

  private static ComplexArray measure(ComplexArray cycles, Shape space) {
    return DirectNufft.forward(
        cycles, ArrayMath.multiply(Simulated.object(space), Simulated.maps(space, 3)));
  }

  private static ComplexArray image(Recon recon, Shape matrix) {
    return recon.matrix(matrix).method(Method.DIRECT).run().image();
  }

  private static void assertGivesTheImage(ComplexArray kspace, ComplexArray trajectory) {
    assertThat(ArrayMath.nrmse(IMAGE, image(Recon.of(kspace).trajectory(trajectory), PLANE)))
        .isLessThan(1e-3);
  }

  private static ComplexArray path() {
    return ComplexArray.generate(
        Shape.of(40, 40),
        at -> new Complex(CYCLES.get(0, at[0], at[1]).real(), CYCLES.get(1, at[0], at[1]).real()));
  }

  @Test
  void everyLayoutGivesOneImage() {
    assertThat(error(Simulated.object(PLANE), IMAGE)).isLessThan(0.25);
    ComplexArray plane = CYCLES.range(READ, 0, 2);
    ComplexArray flat = CYCLES.reshape(Shape.of(3, 1600));
    for (ComplexArray kspace :
        List.of(
            stored(KSPACE, PHASE1, PHASE2, COIL), stored(KSPACE, COIL, PHASE2, PHASE1), KSPACE)) {
      for (ComplexArray trajectory :
          List.of(plane, stored(plane, PHASE2, PHASE1, READ), path(), flat)) {
        assertGivesTheImage(kspace, trajectory);
      }
    }
  }

  @Test
  void soDoesAFlatList() {
    ComplexArray kspace = stored(KSPACE, COIL, PHASE2, PHASE1).reshape(Shape.of(3, 1600));
    ComplexArray listed = stored(CYCLES, READ, PHASE2, PHASE1).reshape(Shape.of(3, 1600));
    assertThat(
            ArrayMath.nrmse(
                image(Recon.of(kspace).trajectory(listed), PLANE),
                image(Recon.of(kspace).trajectory(CYCLES), PLANE)))
        .isLessThan(1e-5);
  }

  @Test
  void aThirdAxisHoldsFramesOrPartitions() {
    ComplexArray frames = KSPACE.broadcast(KSPACE.shape().with(TIME, 4));
    ComplexArray paths = path().broadcast(Shape.of(40, 40, 4));
    ComplexArray images =
        image(Recon.of(stored(frames, PHASE1, PHASE2, COIL, TIME)).trajectory(paths), PLANE);
    assertThat(ArrayMath.nrmse(IMAGE.broadcast(PLANE.with(TIME, 4)), images)).isLessThan(1e-3);

    Shape volume = Shape.of(20, 20, 4);
    ComplexArray few = spokes(6);
    ComplexArray stack =
        ComplexArray.generate(
            Shape.of(3, 40, 24),
            at -> at[0] == 2 ? new Complex(at[2] / 6 - 2, 0) : few.get(at[0], at[1], at[2] % 6));
    ComplexArray kspace = measure(stack, volume);
    Recon folded =
        Recon.of(kspace.reshape(Shape.of(40, 6, 4, 3)))
            .trajectory(stack.reshape(Shape.of(3, 40, 6, 4)));
    assertThat(
            ArrayMath.nrmse(
                image(Recon.of(kspace).trajectory(stack), volume), image(folded, volume)))
        .isLessThan(1e-5);
  }

  @Test
  void furtherAxesMustBeNamed() {
    ComplexArray slices =
        stored(KSPACE.broadcast(KSPACE.shape().with(TIME, 2)), TIME, COIL, PHASE2, PHASE1);
    assertThatThrownBy(Recon.of(slices).trajectory(CYCLES)::run)
        .hasMessageContaining("name its axes");
    ComplexArray images =
        image(Recon.of(slices).trajectory(CYCLES).axes(Axis.SLICE, COIL, PHASE1, READ), PLANE);
    assertThat(ArrayMath.nrmse(IMAGE, images.slice(Axis.SLICE, 1))).isLessThan(1e-3);
    assertThatThrownBy(Recon.of(KSPACE).trajectory(spokes(7))::run).hasMessageContaining("[40, 7]");
  }

  @ParameterizedTest
  @ValueSource(doubles = {0.5, 1, Math.PI})
  void aUnitIsKnownByItsEdge(double edge) {
    assertGivesTheImage(KSPACE, ArrayMath.scale(CYCLES, edge / 10));
  }

  @Test
  void anUnknownOrAWrongUnitIsRefused() {
    Recon recon = Recon.of(KSPACE).matrix(PLANE);
    assertThatThrownBy(recon.trajectory(ArrayMath.scale(CYCLES, 0.02))::run)
        .hasMessageContaining("true unit");
    Trajectory wrong =
        Trajectory.of(ArrayMath.scale(CYCLES, 0.1), Trajectory.Unit.CYCLES_PER_FIELD_OF_VIEW);
    assertThatThrownBy(recon.trajectory(wrong)::run).hasMessageContaining("true unit");
  }

  @Test
  void anEstimateNeedsNoneOfTheirValues() {
    for (int hollow = 0; hollow < 3; hollow++) {
      int which = hollow;
      ComplexArray ramp = ComplexArray.ones(Shape.of(40));
      Runnable job =
          () ->
              Recon.of(which == 0 ? ComplexArray.allocate(KSPACE.shape()) : KSPACE)
                  .trajectory(which == 1 ? ComplexArray.allocate(CYCLES.shape()) : CYCLES)
                  .densityWeights(which == 2 ? ComplexArray.allocate(ramp.shape()) : ramp)
                  .matrix(PLANE)
                  .run()
                  .close();
      assertThat(Memory.estimate(job).peakBytes()).isGreaterThan(KSPACE.nbytes());
    }
  }

  @Test
  void readoutsWithoutATrajectoryAreRefused() {
    ComplexArray arms = measure(Trajectories.spiral(200, 6, 2).cycles(PLANE), PLANE);
    for (ComplexArray kspace : List.of(KSPACE, arms)) {
      for (ComplexArray array :
          List.of(
              kspace, stored(kspace, PHASE1, PHASE2, COIL), stored(kspace, COIL, PHASE2, PHASE1))) {
        assertThatThrownBy(Recon.of(array)::run).hasMessageContaining("give the trajectory");
      }
    }
  }

  @Test
  void oneMatlabFileHoldsSamplesTrajectoryAndWeights() throws IOException {
    ComplexArray ramp =
        ComplexArray.generate(
            Shape.of(40), at -> new Complex(7 * Math.max(0.25, Math.abs(at[0] - 20)), 0));
    Path file =
        variables(
            List.of("samp", "traj", "dens"),
            stored(KSPACE, PHASE1, PHASE2, COIL),
            ArrayMath.scale(path(), 0.05),
            ramp);
    Path image = folder.resolve("image.npy");
    Bartj.run(
            "recon",
            "--variable=samp",
            "--traj-variable=traj",
            "--weights-variable=dens",
            "--matrix=20x20",
            "--method=direct",
            file,
            image)
        .requireSuccess();
    ComplexArray found = ArrayFiles.read(image);
    assertThat(Simulated.correlation(Simulated.object(PLANE), found)).isGreaterThan(0.95);
    Recon recon = Recon.of(KSPACE).trajectory(CYCLES);
    assertThat(ArrayMath.nrmse(found, image(recon.densityWeights(ramp), PLANE))).isLessThan(1e-3);
    assertThatThrownBy(recon.densityWeights(ArrayMath.scale(ramp, -1))::run)
        .hasMessageContaining("not negative");
    assertThatThrownBy(recon.densityWeights(ComplexArray.ones(Shape.of(9)))::run)
        .hasMessageContaining("one for each");
    assertThatThrownBy(Recon.of(Simulated.kspace(PLANE, 2)).densityWeights(ramp)::run)
        .hasMessageContaining("need a trajectory");
  }

  /** Joins files of the one variable that bartj writes, under other names of its length. */
  private Path variables(List<String> names, ComplexArray... arrays) throws IOException {
    Path file = folder.resolve("all.mat");
    StringBuilder all = new StringBuilder();
    for (int i = 0; i < arrays.length; i++) {
      ArrayFiles.write(file, arrays[i]);
      String one = Files.readString(file, StandardCharsets.ISO_8859_1);
      all.append(i == 0 ? one.substring(0, 128) : "")
          .append(one.substring(128).replaceFirst("data", names.get(i)));
    }
    return Files.writeString(file, all, StandardCharsets.ISO_8859_1);
  }
}
