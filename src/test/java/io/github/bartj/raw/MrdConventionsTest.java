package io.github.bartj.raw;

import static io.github.bartj.raw.Simulated.error;
import static io.github.bartj.testing.MrdWriter.CALIBRATION;
import static io.github.bartj.testing.MrdWriter.CENTRE_LINE;
import static io.github.bartj.testing.MrdWriter.COIL_CORRECTION;
import static io.github.bartj.testing.MrdWriter.DUMMY;
import static io.github.bartj.testing.MrdWriter.ECHO;
import static io.github.bartj.testing.MrdWriter.LINE;
import static io.github.bartj.testing.MrdWriter.NOISE;
import static io.github.bartj.testing.MrdWriter.PARTITION;
import static io.github.bartj.testing.MrdWriter.REPETITION;
import static io.github.bartj.testing.MrdWriter.REVERSED;
import static io.github.bartj.testing.MrdWriter.SET;
import static io.github.bartj.testing.MrdWriter.SLICE;
import static io.github.bartj.testing.MrdWriter.space;
import static io.github.bartj.testing.MrdWriter.tag;
import static io.github.bartj.testing.MrdWriter.vector;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import io.github.bartj.array.ArrayMath;
import io.github.bartj.array.Axis;
import io.github.bartj.array.ComplexArray;
import io.github.bartj.array.Shape;
import io.github.bartj.io.Geometry.Vector;
import io.github.bartj.raw.Recon.Step;
import io.github.bartj.raw.Scan.Part;
import io.github.bartj.testing.Bartj;
import io.github.bartj.testing.Fixtures;
import io.github.bartj.testing.MrdWriter;
import io.github.bartj.testing.Processes.Outcome;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** MRD files as converters really write them. */
class MrdConventionsTest {
  private static final Shape PLANE = Shape.of(40, 36);
  private static final ComplexArray KSPACE = Simulated.kspace(PLANE, 3);
  private static final String SIEMENS = tag("acquisitionSystemInformation/systemVendor", "SIEMENS");

  @TempDir Path folder;

  private Scan open(MrdWriter... measurements) throws IOException {
    return Scan.open(MrdWriter.write(folder.resolve("scan.h5"), measurements));
  }

  private static MrdWriter plain() {
    return new MrdWriter().encoding("cartesian", PLANE, PLANE);
  }

  private static ComplexArray line(ComplexArray kspace, long number) {
    return kspace.slice(Axis.PHASE1, number);
  }

  private static void assertSame(ComplexArray expected, ComplexArray found) {
    assertThat(found.shape()).isEqualTo(expected.shape());
    assertThat(ArrayMath.nrmse(expected, found)).isZero();
  }

  @ParameterizedTest
  @CsvSource({"9, true, 1", "9, false, 1", "5, false, 1", "12, true, 2", "8, false, 2"})
  void linesCountedFromTheFirstMeasuredOneAreCentred(int missing, boolean stated, int step)
      throws IOException {
    MrdWriter writer = plain().at(CENTRE_LINE, stated ? 18 - missing : 0);
    for (int i = missing; i < 36; i += step) {
      writer.at(LINE, i - missing).add(0, line(KSPACE, i));
    }
    Scan scan = open(writer);
    assertSame(
        Simulated.sample(KSPACE, at -> at[1] >= missing && at[1] % step == 0), scan.kspace());
    assertThat(scan.describe().containsKey("centre")).isEqualTo(!stated);
  }

  @Test
  void soArePartitionsAndSamples() throws IOException {
    Shape volume = Shape.of(32, 12, 24);
    ComplexArray kspace = Simulated.kspace(volume, 2);
    MrdWriter writer = new MrdWriter().encoding("cartesian", volume, volume);
    for (int z = 6; z < 24; z++) {
      writer
          .at(PARTITION, z - 6)
          .addAll(LINE, kspace.slice(Axis.PHASE2, z).range(Axis.READ, 10, 32));
    }
    Scan scan = open(writer);
    assertSame(Simulated.sample(kspace, at -> at[0] >= 10 && at[2] >= 6), scan.kspace());
    assertThat(Recon.of(scan).run().summary()).contains("partition 6, where", "sample 6, where");
  }

  @Test
  void aPeakThatAPhaseMovesLeavesFullKspaceAlone() throws IOException {
    ComplexArray moved = ArrayMath.roll(KSPACE, Axis.PHASE1, 5);
    assertSame(moved, open(plain().addAll(LINE, moved)).kspace());
    Scan unshifted = open(plain().addAll(LINE, ArrayMath.roll(KSPACE, Axis.PHASE1, 15)));
    assertThatThrownBy(Recon.of(unshifted)::run).hasMessageContaining("peak at line 33");
  }

  @ParameterizedTest
  @ValueSource(ints = {20, 12})
  void aBackwardEchosCentreIsCountedFromEitherEnd(int stated) throws IOException {
    ComplexArray cut = KSPACE.range(Axis.READ, 8, 40);
    MrdWriter writer = plain();
    for (int i = 0; i < 36; i++) {
      writer.centreSample = 12;
      writer.at(LINE, i).at(ECHO, 0).add(0, line(cut, i));
      writer.centreSample = stated;
      writer.at(ECHO, 1).add(REVERSED, line(cut, i));
    }
    ComplexArray found = open(writer).kspace();
    assertSame(Simulated.sample(KSPACE, at -> at[0] >= 8).broadcast(found.shape()), found);
  }

  @ParameterizedTest
  @ValueSource(ints = {0, 10})
  void separateReferenceLinesHaveTheirOwnCentre(int stated) throws IOException {
    ComplexArray reference = KSPACE.centre(Shape.of(40, 20, 1, 3));
    MrdWriter writer =
        new MrdWriter()
            .encoding(
                "cartesian", PLANE, PLANE, tag("parallelImaging/calibrationMode", "separate"));
    for (int i = 0; i < 20; i++) {
      writer.at(CENTRE_LINE, stated).at(LINE, i).add(CALIBRATION, line(reference, i));
    }
    Scan scan = open(writer.at(CENTRE_LINE, 0).addAll(LINE, KSPACE));
    assertSame(
        ArrayMath.resize(reference, KSPACE.shape()), scan.read(Part.CALIBRATION).orElseThrow());
  }

  @Test
  void flag29MarksImageLinesUnlessTheyAreAScanOfTheirOwn() throws IOException {
    assertSame(KSPACE, open(marked(plain(), KSPACE, 1)).kspace());
    MrdWriter writer = plain().addAll(LINE, KSPACE).add(DUMMY, line(KSPACE, 0));
    for (int i = 0; i < 5; i++) {
      writer.at(LINE, i).add(COIL_CORRECTION, line(KSPACE, 18));
    }
    Scan scan = open(writer.add(0, line(KSPACE, 0).range(Axis.READ, 0, 2)));
    assertSame(KSPACE, scan.kspace());
    assertThat(Recon.of(scan).run().steps())
        .containsEntry(
            Step.READOUTS, "36 image, 7 unused (1 dummy; 5 surface-coil correction; 1 too short)");
  }

  @Test
  void convertedLinesAtAnotherGainAreRefused() throws IOException {
    ComplexArray noisy =
        ArrayMath.add(KSPACE, ArrayMath.scale(ComplexArray.random(KSPACE.shape(), 1), 0.05));
    Recon.of(open(marked(plain().header(SIEMENS), noisy, 1))).run().close();
    assertThatThrownBy(Recon.of(open(marked(plain().header(SIEMENS), noisy, 0.5)))::run)
        .hasMessageContaining("lower gain");
  }

  private static MrdWriter marked(MrdWriter writer, ComplexArray kspace, double gain) {
    for (int i = 0; i < 36; i++) {
      boolean central = Math.abs(i - 18) < 5;
      writer
          .at(LINE, i)
          .add(central ? COIL_CORRECTION : 0, ArrayMath.scale(line(kspace, i), central ? gain : 1));
    }
    return writer;
  }

  @Test
  void theLastNumberedGroupIsTheScanAndAnEarlierOneHasItsNoise() throws IOException {
    ComplexArray noise = ComplexArray.random(Shape.of(64, 1, 1, 3), 2);
    MrdWriter[] all = new MrdWriter[10];
    Arrays.fill(
        all,
        new MrdWriter()
            .add(NOISE, noise)
            .addAll(LINE, ComplexArray.random(Shape.of(4, 50, 1, 3), 3)));
    all[9] = plain().addAll(LINE, KSPACE);
    Scan scan = open(all);
    assertSame(KSPACE, scan.kspace());
    assertSame(noise, scan.read(Part.NOISE).orElseThrow());
  }

  @Test
  void aSetFromFewerCoilsIsAnImageToo() throws IOException {
    MrdWriter writer =
        plain()
            .addAll(LINE, Simulated.kspace(PLANE, 2))
            .at(SET, 1)
            .addAll(LINE, Simulated.kspace(PLANE, 5));
    ComplexArray images =
        Recon.of(open(writer.add(NOISE, ComplexArray.random(Shape.of(64, 1, 1, 5), 1))))
            .run()
            .image();
    assertThat(images.size(Axis.TIME2)).isEqualTo(2);
    assertThat(error(Simulated.object(PLANE).broadcast(images.shape()), images)).isLessThan(1e-5);
    Scan sameSet = open(plain().addAll(LINE, Simulated.kspace(PLANE, 2)).addAll(LINE, KSPACE));
    assertSame(KSPACE, sameSet.kspace());
    assertThat(sameSet.describe().get("readouts")).contains("36 from 2 coils and not 3");
  }

  @Test
  void theLowestEncodingSpaceIsTheScan() throws IOException {
    MrdWriter writer = plain().encoding("cartesian", Shape.of(8, 90), Shape.of(8, 90));
    writer.encodingSpace = 1;
    writer.addAll(LINE, ComplexArray.random(Shape.of(8, 90, 1, 3), 1));
    writer.encodingSpace = 0;
    Scan scan = open(writer.addAll(LINE, KSPACE));
    assertSame(KSPACE, scan.kspace());
    assertThat(scan.describe().get("readouts")).contains("90 of another encoding space");
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 3})
  void sizesOfZeroComeFromTheHeader(int coils) throws IOException {
    MrdWriter writer = plain();
    writer.withoutSizes = true;
    ComplexArray kspace = Simulated.kspace(PLANE, coils);
    assertSame(kspace, open(writer.addAll(LINE, kspace)).kspace());
  }

  @ParameterizedTest
  @CsvSource({"epi, 20", "cartesian, 40"})
  void convertedEchoPlanarScansHaveTheirRampsAndWidth(String name, int encoded) throws IOException {
    StringBuilder timing = new StringBuilder();
    for (String pair :
        List.of("rampUpTime 100", "flatTopTime 200", "numSamples 40", "dwellTime 10")) {
      String[] words = pair.split(" ", -1);
      timing.append(tag("userParameterLong", tag("name", words[0]) + tag("value", words[1])));
    }
    MrdWriter writer =
        new MrdWriter()
            .encoding(
                name,
                Shape.of(encoded, 36),
                Shape.of(20, 36),
                tag("trajectoryDescription", timing));
    for (int i = 0; i < 36; i++) {
      writer.at(LINE, i).add(i % 2 * REVERSED, line(KSPACE, i));
    }
    Scan scan = open(writer);
    assertThat(scan.rampSampling()).contains(new RampSampling(100, 200, 0, 400, false, 0));
    assertThat(scan.matrix()).isEqualTo(Shape.of(20, 36));
    assertThat(scan.geometry().orElseThrow().read().length()).isEqualTo(MrdWriter.VOXEL_MM);
  }

  @Test
  void theTableMovesTheImage() throws IOException {
    String table = tag("measurementInformation/relativeTablePosition", vector(0, 0, -99));
    Scan scan = open(plain().header(table).addAll(LINE, KSPACE));
    assertThat(scan.geometry().orElseThrow().position(20, 18, 0)).isEqualTo(new Vector(0, 0, -99));
  }

  @Test
  void multibandIsKnownByItsParameterOrItsSlices() throws IOException {
    String factor =
        tag("userParameters/userParameterLong", tag("name", "MultiBandFactor") + tag("value", 2));
    assertThatThrownBy(Recon.of(open(plain().header(factor).addAll(LINE, KSPACE)))::run)
        .hasMessageContaining("multi-band");
    MrdWriter writer = plain();
    for (int i = 0; i < 8; i++) {
      writer.at(SLICE, i % 6).at(REPETITION, i / 6).addAll(LINE, KSPACE);
    }
    assertThatThrownBy(Recon.of(open(writer))::run)
        .hasMessageContainingAll("2 of its 6 slices", "multi-band");
  }

  /** The edge of the encoded k-space is 12 cycles per field of view, or 100 per metre. */
  @ParameterizedTest
  @CsvSource({
    "12, 24",
    "12, 48",
    "0.5, 24",
    "0.5, 48",
    "1, 36",
    "3.14159, 48",
    "100, 48",
    "0.1, 24"
  })
  void aTrajectorysUnitRefersToTheEncodedMatrix(float edge, int matrix) throws IOException {
    MrdWriter writer =
        new MrdWriter()
            .encoding(
                "radial",
                space("encoded", Shape.of(24, 7), 5),
                space("recon", Shape.of(matrix, matrix), 120.0 / matrix));
    ComplexArray samples = ComplexArray.random(Shape.of(2), 1);
    writer
        .add(0, samples, -edge, 0, edge / 2, 0)
        .at(LINE, 1)
        .add(0, samples, 0, -edge, 0, edge / 2);
    Scan scan = open(writer);
    assertThat(scan.trajectory().orElseThrow().cycles(scan.matrix()).magnitudes())
        .containsExactly(new float[] {12, 0, 0, 6, 0, 0, 0, 12, 0, 0, 6, 0}, within(1e-3f));
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void aStacksThirdNumberIsKzOrAWeight(boolean weight) throws IOException {
    Shape volume = Shape.of(16, 16, 6);
    MrdWriter writer = new MrdWriter().encoding("radial", volume, volume);
    for (int z = 0; z < 6; z++) {
      float kz = (3 - z) / 6f;
      writer
          .at(PARTITION, z)
          .add(
              0,
              ComplexArray.ones(Shape.of(2)),
              -0.5f,
              0,
              weight ? 0.5f : kz,
              0,
              0,
              weight ? 0 : kz);
    }
    ComplexArray cycles = open(writer).trajectory().orElseThrow().cycles(volume);
    for (int z = 0; z < 6; z++) {
      assertThat(cycles.get(2, 1, z).real()).isCloseTo(weight ? z - 3 : 3 - z, within(1e-5));
    }
  }

  @Test
  void complexImagesAreRefused() throws IOException {
    Outcome outcome =
        Bartj.run("recon", Fixtures.unpack("images.h5", folder), folder.resolve("x.npy"));
    assertThat(outcome.err()).contains("holds MRD images");
  }
}
