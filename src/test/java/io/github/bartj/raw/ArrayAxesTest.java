package io.github.bartj.raw;

import static io.github.bartj.raw.Simulated.error;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.github.bartj.array.ArrayMath;
import io.github.bartj.array.Axis;
import io.github.bartj.array.Complex;
import io.github.bartj.array.ComplexArray;
import io.github.bartj.array.Shape;
import io.github.bartj.io.ArrayFiles;
import io.github.bartj.raw.Recon.Method;
import io.github.bartj.raw.Recon.Step;
import io.github.bartj.testing.Bartj;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Arrays;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Cartesian arrays as people store them. */
class ArrayAxesTest {
  private static final Shape PLANE = Shape.of(44, 38);
  private static final ComplexArray SLICES = slices();
  private static final ComplexArray KSPACE = Simulated.kspace(SLICES, 5);

  @TempDir Path folder;

  /** Discs of three sizes and places. */
  private static ComplexArray slices() {
    return ComplexArray.generate(
        PLANE.with(Axis.SLICE, 3),
        at -> {
          long slice = at[Axis.SLICE.index()];
          double distance = Math.hypot(at[0] - 20.0 - 2 * slice, at[1] - 19.0);
          return new Complex(distance < 9 + 3 * slice ? 1 : 0, 0);
        });
  }

  /** The array with these of its axes in turn. */
  static ComplexArray stored(ComplexArray array, Axis... axes) {
    long[] sizes = new long[axes.length];
    Arrays.setAll(sizes, i -> array.size(axes[i]));
    return ComplexArray.generate(
        Shape.of(sizes),
        at -> {
          long[] index = new long[at.length];
          for (int i = 0; i < axes.length; i++) {
            index[axes[i].index()] = at[i];
          }
          return array.get(index);
        });
  }

  private static ComplexArray stored(String axes) {
    return stored(KSPACE, Arrays.stream(axes.split(" ")).map(Axis::valueOf).toArray(Axis[]::new));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"SLICE COIL READ PHASE1", "READ PHASE1 COIL SLICE", "COIL SLICE READ PHASE1"})
  void coilsAreToldFromSlices(String axes) {
    Recon.Result result = Recon.of(stored(axes)).run();
    assertThat(error(SLICES, result.image())).isLessThan(1e-5);
    assertThat(result.steps().get(Step.COIL_AXIS)).contains("coil", "slice");
  }

  @ParameterizedTest
  @ValueSource(strings = {"SLICE READ PHASE1", "READ PHASE1 SLICE", "READ PHASE1 SLICE COIL"})
  void slicesAreNeverTakenForCoilsOrPartitions(String axes) {
    assertThatThrownBy(Recon.of(stored(axes))::run).hasMessageContaining("name its axes");
  }

  @ParameterizedTest
  @ValueSource(doubles = {0, 0.01, 0.03, 0.1, 0.3})
  void noiseDoesNotHideTheCoils(double level) {
    ComplexArray clean = stored(Simulated.kspace(PLANE, 9), Axis.COIL, Axis.READ, Axis.PHASE1);
    ComplexArray noise = ArrayMath.scale(ComplexArray.random(clean.shape(), 1), level);
    assertThat(Recon.of(ArrayMath.add(clean, noise)).run().steps())
        .containsEntry(Step.COIL_AXIS, "axis 0 of 9x44x38");
  }

  @Test
  void namedAxesSettleIt() throws IOException {
    Path file = folder.resolve("kspace.npy");
    Path image = folder.resolve("image.npy");
    ArrayFiles.write(file, stored("PHASE1 READ SLICE COIL"));
    assertThat(Bartj.run("recon", file, image).err()).contains("--axes");
    Bartj.run("recon", "--axes", "phase,read,slice,coil", file, image).requireSuccess();
    assertThat(error(SLICES, ArrayFiles.read(image))).isLessThan(1e-5);
    assertThat(Bartj.run("recon", "--axes", "read,phase", file, image).err()).contains("4 axes");
    assertThat(Bartj.run("recon", "--axes", "read,read", file, image).err()).contains("twice");
    assertThat(Bartj.run("recon", "--axes", "read,kx", file, image).err()).contains("'kx'");
    Recon named =
        Recon.of(stored("TIME SLICE READ PHASE1 COIL"))
            .axes(Axis.SLICE, Axis.READ, Axis.PHASE1, Axis.COIL);
    assertThat(error(SLICES, named.run().image())).isLessThan(1e-5);
  }

  @ParameterizedTest
  @ValueSource(ints = {2, 3, 4, 5, 8, 13})
  void aThinSlabOnBartsAxesIsLeftAlone(int partitions) {
    Shape slab = Shape.of(32, 34, partitions);
    assertThat(error(Simulated.object(slab), Recon.of(Simulated.kspace(slab, 4)).run().image()))
        .isLessThan(1e-5);
  }

  @ParameterizedTest
  @ValueSource(ints = {2, 3, 4, 5, 8, 13})
  void oneCoilsPartitionsAreNotTakenForCoils(int partitions) {
    Shape slab = Shape.of(32, 34, partitions);
    try (Recon.Result result = Recon.of(Simulated.kspace(slab, 1)).run()) {
      assertThat(result.image().shape()).isEqualTo(slab);
    } catch (IllegalArgumentException unclear) {
      assertThat(unclear).hasMessageContaining("name its axes");
    }
  }

  @Test
  void aShortReadoutNeedsOnlyAWeakPeak() {
    ComplexArray profile = ComplexArray.ofReal(Shape.of(6), 0.4, 0.5, 0.7, 1, 0.7, 0.5);
    ComplexArray kspace = ArrayMath.multiply(Simulated.kspace(Shape.of(1, 40, 32), 4), profile);
    assertThat(Recon.of(kspace).run().image().shape()).isEqualTo(Shape.of(6, 40, 32));
  }

  @Test
  void partialFourierGetsItsZerosBack() {
    ComplexArray kspace = Simulated.kspace(Shape.of(30, 48), 3);
    Recon.Result result = Recon.of(kspace.range(Axis.PHASE1, 14, 48)).run();
    assertThat(result.summary()).contains("padded to 30x48");
    assertThat(
            error(
                Recon.of(Simulated.sample(kspace, at -> at[1] >= 14)).run().image(),
                result.image()))
        .isLessThan(1e-5);
  }

  @Test
  void whatIsNoCentredKspaceIsRefused() {
    ComplexArray images = ArrayMath.multiply(Simulated.object(PLANE), Simulated.maps(PLANE, 4));
    assertThatThrownBy(Recon.of(images)::run).hasMessageContaining("holds images");
    assertThatThrownBy(Recon.of(stored(images, Axis.COIL, Axis.PHASE1, Axis.READ))::run)
        .hasMessageContaining("holds images");
    ComplexArray unshifted = ArrayMath.roll(ArrayMath.roll(KSPACE, Axis.READ, 22), Axis.PHASE1, 19);
    assertThatThrownBy(Recon.of(unshifted)::run).hasMessageContaining("fftshift");
    Recon.of(images).method(Method.DIRECT).run().close();
  }
}
