package io.github.bartj.raw;

import static io.github.bartj.raw.Simulated.error;
import static io.github.bartj.testing.TwixWriter.LINE;
import static io.github.bartj.testing.TwixWriter.NOISE;
import static io.github.bartj.testing.TwixWriter.PARTITION;
import static io.github.bartj.testing.TwixWriter.PHASE_CORRECTION;
import static io.github.bartj.testing.TwixWriter.REFERENCE;
import static io.github.bartj.testing.TwixWriter.REFERENCE_AND_IMAGE;
import static io.github.bartj.testing.TwixWriter.REFLECTED;
import static io.github.bartj.testing.TwixWriter.REPETITION;
import static io.github.bartj.testing.TwixWriter.SEGMENT;
import static io.github.bartj.testing.TwixWriter.SET;
import static io.github.bartj.testing.TwixWriter.SLICE;
import static io.github.bartj.testing.TwixWriter.USER;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import io.github.bartj.array.ArrayMath;
import io.github.bartj.array.Axis;
import io.github.bartj.array.Complex;
import io.github.bartj.array.ComplexArray;
import io.github.bartj.array.Shape;
import io.github.bartj.io.ArrayFiles;
import io.github.bartj.linop.Nufft;
import io.github.bartj.linop.Trajectories;
import io.github.bartj.linop.Trajectory;
import io.github.bartj.raw.Recon.Step;
import io.github.bartj.raw.Scan.Part;
import io.github.bartj.raw.route.Transforms;
import io.github.bartj.testing.BartExecutable;
import io.github.bartj.testing.Bartj;
import io.github.bartj.testing.Processes.Outcome;
import io.github.bartj.testing.TwixWriter;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class TwixTest {
  private static final ComplexArray KSPACE = ComplexArray.random(Shape.of(12, 8, 1, 3), 1);

  @TempDir Path folder;

  private Path write(TwixWriter... measurements) throws IOException {
    return TwixWriter.write(folder.resolve("scan"), true, measurements);
  }

  private static void assertSame(ComplexArray expected, ComplexArray found) {
    assertThat(found.shape()).isEqualTo(expected.shape());
    assertThat(found.toFloatArray()).isEqualTo(expected.toFloatArray());
  }

  private static ComplexArray line(ComplexArray kspace, int number) {
    return kspace.slice(Axis.PHASE1, number);
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void twixreadWritesWhatBartDoes(boolean vb) throws IOException {
    TwixWriter scan = new TwixWriter(vb).add(NOISE, line(KSPACE, 0)).addPhysiology();
    scan.addAll(LINE, KSPACE).at(REPETITION, 2).at(SLICE, 1).add(REFLECTED, line(KSPACE, 3));
    Path file = write(scan);
    Outcome outcome = Bartj.run("--explain", "twixread", "-A", file, folder.resolve("out"));
    assertThat(outcome.requireSuccess().err()).contains("Java");
    assertSame(
        BartExecutable.output("twixread -A " + file + " {out}"),
        ArrayFiles.read(folder.resolve("out")));
  }

  @Test
  void aLengthOfZeroIsReadWithNoFlags() throws IOException {
    Path file =
        TwixWriter.write(
            folder.resolve("pulseq.dat"), false, new TwixWriter(false).addAll(LINE, KSPACE));
    assertThatThrownBy(() -> BartExecutable.output("twixread -A " + file + " {out}"));
    for (String command : List.of("twixread", "convert")) {
      Bartj.run(command, file, folder.resolve(command + ".npy")).requireSuccess();
      assertSame(KSPACE, ArrayFiles.read(folder.resolve(command + ".npy")));
    }
  }

  @Test
  void theLastMeasurementIsTheScanAndAnEarlierOneHasItsNoise() throws IOException {
    ComplexArray noise = ComplexArray.random(Shape.of(40, 1, 1, 3), 2);
    ComplexArray survey = ComplexArray.random(Shape.of(4, 4, 1, 2), 3);
    Path file =
        write(
            new TwixWriter(false).add(NOISE, noise).addAll(LINE, survey),
            new TwixWriter(false).addAll(LINE, KSPACE));
    assertSame(KSPACE, Scan.open(file).kspace());
    assertSame(noise, Scan.open(file).read(Part.NOISE).orElseThrow());
    assertSame(survey, Scan.open(file, 0).kspace());
    assertThatThrownBy(() -> Scan.open(file, 2)).hasMessageContaining("measurements 0 to 1");
  }

  @ParameterizedTest
  @ValueSource(ints = {SET, REPETITION, SEGMENT, USER})
  void readoutsCountedElsewhereBecomeLines(int counter) throws IOException {
    assertSame(KSPACE, Scan.open(write(new TwixWriter(true).addAll(counter, KSPACE))).kspace());
  }

  @Test
  void noLineIsLostToAnotherWithItsCounters() throws IOException {
    TwixWriter twice = new TwixWriter(false).addAll(LINE, KSPACE);
    ComplexArray second = ComplexArray.random(KSPACE.shape(), 4);
    Scan scan = Scan.open(write(twice.at(USER, 1).addAll(LINE, second)));
    assertSame(KSPACE, scan.select(Axis.LEVEL, 0).kspace());
    assertSame(second, scan.select(Axis.LEVEL, 1).kspace());
  }

  @Test
  void eachKindOfLineIsKeptApart() throws IOException {
    ComplexArray other = ComplexArray.random(Shape.of(12, 2, 1, 3), 5);
    TwixWriter writer = new TwixWriter(false, "sKSpace.lPhaseEncodingLines = 10");
    writer.centreLine = 3;
    writer.add(NOISE, line(other, 0)).at(LINE, 3).add(PHASE_CORRECTION, line(other, 1));
    for (int i = 0; i < 8; i++) {
      writer
          .at(LINE, i)
          .add(i == 3 ? REFERENCE : i == 4 ? REFERENCE_AND_IMAGE : 0, line(KSPACE, i));
    }
    Scan scan = Scan.open(write(writer));
    ComplexArray placed = ComplexArray.zeros(12, 10, 1, 3);
    placed.range(Axis.PHASE1, 2, 10).copyFrom(KSPACE);
    assertSame(placed, scan.kspace());
    assertThat(
            ArrayMath.nrmse(
                Simulated.sample(placed, at -> at[1] != 5), scan.read(Part.IMAGE).orElseThrow()))
        .isZero();
    assertThat(
            ArrayMath.nrmse(
                Simulated.sample(placed, at -> at[1] == 5 || at[1] == 6),
                scan.read(Part.CALIBRATION).orElseThrow()))
        .isZero();
    assertSame(line(other, 0), scan.read(Part.NOISE).orElseThrow());
    assertSame(line(other, 1), scan.read(Part.PHASE_CORRECTION).orElseThrow());
  }

  @Test
  void aSeparateReferenceScanCalibratesAndIsConvertedToo() throws IOException {
    Shape space = Shape.of(40, 40);
    ComplexArray full = Simulated.kspace(space, 4);
    ComplexArray reference = ArrayMath.scale(full.centre(Shape.of(24, 20, 1, 4)), 3);
    TwixWriter writer = new TwixWriter(false, "sKSpace.lPhaseEncodingLines = 40");
    writer.centreLine = 10;
    for (int i = 0; i < 20; i++) {
      writer.at(LINE, i).add(REFERENCE, line(reference, i));
    }
    writer.centreLine = 20;
    for (int i = 0; i < 40; i += 2) {
      writer.at(LINE, i).add(0, line(full, i));
    }
    Path file = write(writer);
    Recon.Result result = Recon.of(Scan.open(file)).run();
    assertThat(result.summary()).contains("separate calibration");
    assertThat(error(Simulated.object(space), result.image())).isLessThan(0.06);
    Bartj.run("convert", file, folder.resolve("k.npy")).requireSuccess();
    assertSame(
        reference, ArrayFiles.read(folder.resolve("k_calibration.npy")).centre(reference.shape()));
  }

  @Test
  void anAsymmetricEchoIsCentredAndFilled() throws IOException {
    Shape wide = Shape.of(64, 32);
    ComplexArray object = Simulated.object(Shape.of(32, 32));
    ComplexArray full = Transforms.toKspace(ArrayMath.resize(object, wide), Axis.spatial());
    TwixWriter writer = new TwixWriter(false, square(32));
    writer.centreSample = 14;
    writer.centreLine = 16;
    Scan scan = Scan.open(write(writer.addAll(LINE, full.range(Axis.READ, 18, 64))));
    Recon.Result result = Recon.of(scan).run();
    assertThat(result.summary()).contains("64 to 32 samples", "POCS along [READ]");
    double unfilled = error(object, Recon.of(scan).skip(Step.PARTIAL_FOURIER).run().image());
    assertThat(error(object, result.image())).isLessThan(0.7 * unfilled);
  }

  /** The signal is summed directly, at the positions that the gradient's integral gives. */
  @Test
  void echoPlanarRampsAndGhostsAreUndone() throws IOException {
    ComplexArray object = Simulated.object(Shape.of(32, 32));
    ComplexArray profiles = Transforms.toKspace(object.copy(), Axis.PHASE1);
    String regrid =
        "<ParamLong.\"alRegridMode\"> { 2 1 } <ParamLong.\"alRegridRampupTime\"> { 100 0 }"
            + " <ParamLong.\"alRegridFlattopTime\"> { 200 } <ParamLong.\"alRegridDelaySamplesTime\"> { 0 }"
            + " <ParamDouble.\"aflRegridADCDuration\"> { <Precision> 6 400.0 0.0 }";
    TwixWriter writer = new TwixWriter(false, square(32), regrid);
    writer.centreLine = 16;
    for (int shot = -3; shot < 32; shot++) {
      int line = shot < 0 ? 16 : shot;
      int direction = shot % 2 == 0 ? 1 : -1;
      ComplexArray waves =
          ComplexArray.generate(
              Shape.of(64, 1, 32),
              at -> {
                double time = (at[0] + 0.5) / 64 * 400;
                double end = Math.min(time, 400 - time);
                double area = end < 100 ? end * end / 200 : end - 50;
                double k = Math.signum(time - 200) * (150 - area) / 300;
                double x = at[2] - 16;
                return Complex.polar(0.125, -2 * Math.PI * k * x + direction * (0.3 + 0.02 * x));
              });
      ComplexArray samples =
          ArrayMath.multiply(
              ComplexArray.zeros(64),
              waves,
              line(profiles, line).transpose(Axis.READ, Axis.PHASE2));
      long flags = (shot < 0 ? PHASE_CORRECTION : 0) | (direction < 0 ? REFLECTED : 0);
      writer.at(LINE, line).add(flags, samples);
    }
    Scan scan = Scan.open(write(writer));
    assertThat(error(object, Recon.of(scan).run().image())).isLessThan(0.02);
    assertThat(error(object, Recon.of(scan).skip(Step.GHOSTS).run().image())).isGreaterThan(0.3);
  }

  /** The sign of the phase is the scanner's: {@link MeasuredScansTest} compares with its image. */
  @Test
  void anObliqueVolumePutsItsMarkerAtThePatientsCoordinates() throws IOException {
    TwixWriter writer =
        new TwixWriter(
            false,
            square(10),
            "sKSpace.ucDimension = 0x4",
            "sKSpace.lPartitions = 10",
            "sKSpace.lImagesPerSlab = 8",
            "sKSpace.dSliceOversamplingForDialog = 0.25",
            "sSliceArray.asSlice[0].dThickness = 40");
    // A turn about the left-right axis whose cosine is 0.28 and whose sine is 0.96.
    writer.pose = new double[] {5, -7, 11, 0.8, 0.6, 0, 0};
    writer.centreLine = 5;
    writer.centrePartition = 5;
    ComplexArray kspace =
        ComplexArray.generate(
            Shape.of(20, 10, 10),
            at ->
                Complex.polar(
                    1,
                    2
                        * Math.PI
                        * ((at[0] - 10) * 40 / 400.0
                            + (at[1] - 5) * -60 / 200.0
                            + (at[2] - 5) * 10 / 50.0)));
    for (int z = 0; z < 10; z++) {
      writer.at(PARTITION, z).addAll(LINE, kspace.slice(Axis.PHASE2, z));
    }
    Bartj.run("recon", write(writer), folder.resolve("image.nii")).requireSuccess();
    double[] expected = {5 - 60, -7 + 40 * 0.28 - 10 * 0.96, 11 + 40 * 0.96 + 10 * 0.28};
    assertThat(Markers.brightest(folder.resolve("image.nii")))
        .containsExactly(expected, within(0.01));
  }

  @Test
  void spokesNeedATrajectoryFromElsewhere() throws IOException {
    Shape space = Shape.of(24, 24);
    ComplexArray object = Simulated.object(space);
    try (Trajectory spokes = Trajectories.radial(48, 40);
        Nufft nufft = Nufft.of(spokes, space)) {
      TwixWriter writer = new TwixWriter(true, "sKSpace.ucTrajectory = 0x2");
      Scan scan =
          Scan.open(write(writer.addAll(LINE, nufft.apply(object).reshape(Shape.of(48, 40)))));
      assertThatThrownBy(Recon.of(scan)::run).hasMessageContaining("no trajectory");
      assertThat(error(object, Recon.of(scan).trajectory(spokes).matrix(space).run().image()))
          .isLessThan(0.12);
    }
  }

  @Test
  void thePatientsNameGoesNowhere() throws IOException {
    Path file = write(new TwixWriter(false, square(6)).addAll(LINE, KSPACE));
    Path out = Files.createDirectory(folder.resolve("out"));
    List<Outcome> outcomes =
        List.of(
            Bartj.run("info", file),
            Bartj.run("recon", file, out.resolve("image.nii")),
            Bartj.run("convert", file, out.resolve("kspace.mat")),
            Bartj.run("twixread", "-A", file, out.resolve("java")),
            Bartj.run("twixread", "-x12", "-y8", "-c3", file, out.resolve("bart")));
    outcomes.forEach(
        one -> assertThat(one.requireSuccess().out() + one.err()).doesNotContain("Secret"));
    for (String name : out.toFile().list()) {
      assertThat(Files.readString(out.resolve(name), StandardCharsets.ISO_8859_1))
          .doesNotContain("Secret");
    }
  }

  /** A field of view of 200 mm, with the usual twofold readout oversampling. */
  static String square(int size) {
    return String.join(
        "\n",
        "sKSpace.lBaseResolution\t = \t" + size,
        "sKSpace.lPhaseEncodingLines = " + size,
        "sSliceArray.asSlice[0].dReadoutFOV = 200",
        "sSliceArray.asSlice[0].dPhaseFOV = 200.0");
  }
}
