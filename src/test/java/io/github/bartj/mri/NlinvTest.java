package io.github.bartj.mri;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.bartj.array.ArrayMath;
import io.github.bartj.array.Axis;
import io.github.bartj.array.Complex;
import io.github.bartj.array.ComplexArray;
import io.github.bartj.array.Device;
import io.github.bartj.array.Shape;
import io.github.bartj.bart.Bart;
import io.github.bartj.internal.Settings;
import io.github.bartj.internal.SimdLevel;
import io.github.bartj.linop.Trajectories;
import io.github.bartj.linop.Trajectory;
import io.github.bartj.linop.Trajectory.Unit;
import io.github.bartj.testing.BartExecutable;
import io.github.bartj.testing.Devices;
import io.github.bartj.testing.Levels;
import io.github.bartj.testing.Routed;
import io.github.bartj.testing.Scan;
import io.github.bartj.testing.Shapes;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class NlinvTest {
  private static ComplexArray undersampled(String object, String sizes) {
    ComplexArray kspace =
        ArrayMath.resize(Bart.run("phantom -k " + object + " {out}").output(), Shapes.parse(sizes));
    ComplexArray pattern =
        ComplexArray.generate(
            kspace.shape().only(Axis.PHASE1, Axis.PHASE2),
            at ->
                new Complex(
                    (at[1] + at[2]) % 2 == 0 || Math.abs(at[1] - kspace.size(Axis.PHASE1) / 2) < 4
                        ? 1
                        : 0,
                    0));
    return ArrayMath.multiply(kspace, pattern);
  }

  private static void assertAgrees(double tolerance, String line, ComplexArray... inputs) {
    List<ComplexArray> expected = BartExecutable.run(line, inputs).outputs();
    for (SimdLevel level : Levels.all()) {
      Levels.at(
          level,
          () -> {
            try (Bart.Result found = Routed.run(line, inputs)) {
              for (int i = 0; i < expected.size(); i++) {
                assertThat(ArrayMath.nrmse(expected.get(i), found.output(i))).isLessThan(tolerance);
              }
            }
          });
    }
  }

  /**
   * In later steps on noiseless data, rounding grows until even two builds of BART differ by 1e-2.
   */
  @ParameterizedTest
  @CsvSource({
    "-x48 -s4, 48x40x1x4, -i7",
    "-x48 -s3, 35x41x1x3, -i7 -S",
    "-x32 -s2, 1x32x1x2, -i5 -N",
    "-x32 -s2, 30x32x1x1, -i6 --alpha 0.5 --reduction-factor 3 -M 0.01",
    "-3 -x16 -s2, 14x16x12x2, -i6"
  })
  void agreesWithTheExecutable(String object, String sizes, String options) {
    assertAgrees(1e-3, "nlinv " + options + " {} {out} {out}", undersampled(object, sizes));
  }

  @Test
  void agreesWithTheExecutableOnSpokes() {
    ComplexArray spokes = Trajectories.radial(64, 25).cycles(Shape.of(32, 32));
    ComplexArray kspace = Bart.run("phantom -k -s4 -t {} {out}", spokes).output();
    // BART's gridder is accurate only if it wraps at the edge of k-space. From the seventh step on,
    // two runs of it differ by up to 1e-2.
    ComplexArray expected =
        BartExecutable.output("nlinv -i6 --nufft-conf periodic -t {} {} {out}", spokes, kspace);
    assertThat(
            ArrayMath.nrmse(
                expected, Routed.run("nlinv -i6 -t {} {} {out}", spokes, kspace).output()))
        .isLessThan(1e-3);
  }

  @Test
  void eachFrameComesBackInTheDatasUnits() {
    ComplexArray full = Bart.run("phantom -k -x32 -s4 {out}").output();
    ComplexArray frames =
        ArrayMath.multiply(full, ComplexArray.ofReal(Shape.of().with(Axis.TIME, 2), 1, 1000));
    ComplexArray expected = BartExecutable.output("nlinv -i6 -S {} {out}", full);
    try (Nlinv.Result result = Nlinv.of(frames).iterations(6).run()) {
      assertThat(ArrayMath.nrmse(expected, result.image().slice(Axis.TIME, 0))).isLessThan(1e-4);
      assertThat(
              ArrayMath.nrmse(ArrayMath.scale(expected, 1000), result.image().slice(Axis.TIME, 1)))
          .isLessThan(1e-4);
      assertThat(
              ArrayMath.nrmse(
                  ComplexArray.ones(result.image().shape()),
                  ArrayMath.rss(result.maps(), Axis.COIL)))
          .isLessThan(1e-6);
    }
  }

  @Devices.BesidesHost
  void runsWhereItsArraysAre(Device device) {
    ComplexArray kspace = undersampled("-x24 -s2", "24x21x1x2");
    try (Nlinv.Result expected = Nlinv.of(kspace).iterations(5).run();
        Nlinv.Result found = Nlinv.of(kspace.to(device)).iterations(5).run()) {
      Devices.assertAgrees(expected.image(), found.image(), device, 1e-4);
    }
  }

  @Test
  void setsSharedMapsAndRealTimeAreThoseOfTheCommand() {
    ComplexArray one = undersampled("-x24 -s2", "24x20x1x2");
    ComplexArray frames =
        ArrayMath.multiply(one, ComplexArray.ofReal(Shape.of().with(Axis.TIME, 2), 1, 0.5));
    try (Nlinv.Result result = Nlinv.of(frames).iterations(5).sets(2).sharedMaps(Axis.TIME).run()) {
      ComplexArray expected = BartExecutable.output("nlinv -i5 -S -U -m2 -s1024 {} {out}", frames);
      assertThat(ArrayMath.nrmse(expected, result.image())).isLessThan(1e-4);
    }
    ComplexArray spokes =
        ArrayMath.scale(Trajectories.radial(48, 15).cycles(Shape.of(24, 24)), 0.8);
    ComplexArray still = Bart.run("phantom -k -s3 -t {} {out}", spokes).output();
    ComplexArray film =
        ArrayMath.multiply(still, ComplexArray.ofReal(Shape.of().with(Axis.TIME, 2), 1, 0.5));
    try (Trajectory path = Trajectory.of(spokes, Unit.CYCLES_PER_FIELD_OF_VIEW);
        Nlinv.Result result =
            Nlinv.of(film).trajectory(path, Shape.of(24, 24)).iterations(4).realTime().run()) {
      ComplexArray expected =
          BartExecutable.output("nlinv -i4 -S --real-time -x24:24:1 -t {} {} {out}", spokes, film);
      assertThat(ArrayMath.nrmse(expected, result.image())).isLessThan(1e-4);
    }
  }

  /** Patterns that differ between three echoes, so that the functions of a basis mix. */
  private static ComplexArray echoes(String sizes, String patternSizes) {
    Shape pattern = Shapes.parse(patternSizes).with(Axis.ECHO, 3);
    return ArrayMath.multiply(
        ArrayMath.resize(Bart.run("phantom -3 -k -x16 -s2 {out}").output(), Shapes.parse(sizes)),
        ComplexArray.generate(
            pattern, at -> new Complex((at[0] + at[1] + at[2] + at[5]) % 3 == 0 ? 0 : 1, 0)));
  }

  /** The kernels for a matrix at each frequency, against the composition that a device runs. */
  @Devices.BesidesHost
  void aBasisGivesTheSameOnEveryEngine(Device device) {
    ComplexArray basis =
        ComplexArray.of(
            Shape.of().with(Axis.ECHO, 3).with(Axis.COEFFICIENT, 2),
            0.6f,
            0,
            0.6f,
            0,
            0.5f,
            0,
            0.7f,
            0,
            0,
            0.3f,
            -0.6f,
            0);
    for (String sizes :
        List.of("18x12x1x2 18x12", "18x12x1x2 1x12", "14x16x12x2 14x16x12", "14x16x12x2 1x16x12")) {
      ComplexArray kspace = echoes(sizes.split(" ", -1)[0], sizes.split(" ", -1)[1]);
      try (Nlinv.Result expected = Nlinv.of(kspace).basis(basis).sets(2).iterations(3).run();
          Nlinv.Result found =
              Nlinv.of(kspace.to(device)).basis(basis.to(device)).sets(2).iterations(3).run()) {
        Devices.assertAgrees(expected.image(), found.image(), device, 1e-4);
      }
    }
  }

  @Test
  void theBitsDoNotDependOnTheThreads() {
    ComplexArray kspace = echoes("64x48x1x2", "64x48");
    List<float[]> images = new ArrayList<>();
    for (int threads : new int[] {1, 2}) {
      Levels.with(
          Settings.THREADS,
          threads,
          () ->
              images.add(
                  Nlinv.of(kspace)
                      .sharedMaps(Axis.ECHO)
                      .iterations(3)
                      .run()
                      .image()
                      .toFloatArray()));
    }
    assertThat(images.get(1)).isEqualTo(images.get(0));
  }

  @Test
  void anEmptySliceGivesAnEmptyImage() {
    ComplexArray one = Scan.of(Shape.of(16, 16)).kspace();
    ComplexArray two = ComplexArray.zeros(one.shape().with(Axis.SLICE, 2));
    two.slice(Axis.SLICE, 1).copyFrom(one);
    ComplexArray images = Nlinv.of(two).iterations(3).run().image();
    assertThat(ArrayMath.norm(images.slice(Axis.SLICE, 0))).isZero();
    assertThat(
            ArrayMath.nrmse(Nlinv.of(one).iterations(3).run().image(), images.slice(Axis.SLICE, 1)))
        .isLessThan(1e-6);
  }
}
