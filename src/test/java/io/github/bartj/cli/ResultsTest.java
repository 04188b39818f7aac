package io.github.bartj.cli;

import static io.github.bartj.testing.MrdWriter.tag;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.bartj.array.ArrayMath;
import io.github.bartj.array.Axis;
import io.github.bartj.array.ComplexArray;
import io.github.bartj.array.Shape;
import io.github.bartj.io.ArrayFiles;
import io.github.bartj.io.Label;
import io.github.bartj.raw.Scan;
import io.github.bartj.testing.Bartj;
import io.github.bartj.testing.ImageReaders;
import io.github.bartj.testing.MrdWriter;
import io.github.bartj.testing.Processes.Outcome;
import io.github.bartj.testing.SharedData;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** DICOM, MRD images, pictures and scores, from the command line. */
class ResultsTest {
  private static final Shape MATRIX = Shape.of(32, 32);
  private static final String SHOW =
      """
      import pydicom, sys
      for d in map(pydicom.dcmread, sys.argv[1:]):
          print(d.EchoTime, d.RepetitionTime, d.PatientName, d.PatientBirthDate, d.StudyTime,
                d.StudyInstanceUID[:5], d.SeriesDescription, sep="|")
      """;

  @TempDir Path folder;

  @BeforeEach
  void writeScanOfTwoEchoes() throws IOException {
    MrdWriter scan = new MrdWriter().encoding("cartesian", MATRIX, MATRIX);
    scan.header(
        tag(
                "subjectInformation",
                tag("patientName", "Secret^Zoë") + tag("patientBirthdate", "1961-02-03"))
            + tag(
                "studyInformation",
                tag("studyTime", "09:30:00+01:00") + tag("studyInstanceUID", "1.2.3.4"))
            + tag("sequenceParameters", tag("TR", 30) + tag("TE", 4.5) + tag("TE", 9)));
    run("phantom -k -x32 @k.cfl").requireSuccess();
    for (int echo = 0; echo < 2; echo++) {
      scan.at(MrdWriter.ECHO, echo)
          .addAll(MrdWriter.LINE, ArrayFiles.read(folder.resolve("k.cfl")));
    }
    MrdWriter.write(Files.createDirectory(folder.resolve("scans")).resolve("scan.h5"), scan);
  }

  @Test
  void thePatientIsWrittenOnlyOnRequest() throws IOException {
    for (String name : List.of("a.dcm", "a.mrd")) {
      run("recon @scans/scan.h5 @" + name).requireSuccess();
      for (Path file : ImageReaders.files(folder.resolve(name))) {
        assertThat(Files.readString(file, ISO_8859_1))
            .doesNotContain("Secret", "19610203", "1.2.3.4");
      }
    }
    Outcome named = run("recon @scans/scan.h5 @b.dcm --copy-patient --label description=Tête=1");
    assertThat(named.requireSuccess().out()).contains("patient-name").doesNotContain("Secret");
    ImageReaders.verifyDicom(folder.resolve("b.dcm"), "MRImage");
    assertThat(
            ImageReaders.python(
                SHOW, folder.resolve("a.dcm/000001.dcm"), folder.resolve("b.dcm/000002.dcm")))
        .containsExactly("4.5|30||||2.25.|", "9|30|Secret^Zoë|19610203|093000|1.2.3|Tête=1");
    assertThat(
            Scan.open(folder.resolve("scans/scan.h5"))
                .select(Axis.ECHO, 1)
                .parameters()
                .echoTimes())
        .containsExactly(9.0);
  }

  @Test
  void twixTellsItsTimesAndItsPatient() throws IOException {
    Scan scan = Scan.open(SharedData.path("twix/gre.dat"));
    assertThat(scan.parameters())
        .extracting("repetitionTime", "echoTimes", "flipAngle", "sliceThickness")
        .containsExactly(10.0, List.of(3.0), 15.0, 4.0);
    assertThat(scan.patient())
        .containsEntry(Label.PATIENT_NAME, "xxxxxxx")
        .doesNotContainKey(Label.PATIENT_BIRTH_DATE);
  }

  @Test
  void brukerTellsItsTimes() throws IOException {
    assertThat(Scan.open(SharedData.path("bruker/rare")).parameters())
        .extracting("echoTimes", "flipAngle")
        .containsExactly(List.of(85.0), 90.0);
  }

  @Test
  void aFolderRunMakesASeriesAgainThatHasLostAFile() throws IOException {
    run("recon @scans @out --format dcm").requireSuccess();
    Path second = folder.resolve("out/scan.dcm/000002.dcm");
    byte[] first = Files.readAllBytes(second);
    run("recon @scans @out --format dcm").requireSuccess();
    assertThat(second).hasBinaryContent(first);
    Files.delete(second);
    run("recon @scans @out --format dcm").requireSuccess();
    assertThat(second).exists();
  }

  @Test
  void anEstimateWritesNothing() {
    for (String line :
        List.of(
            "recon @scans/scan.h5 @a.dcm --correct-shading --filter-ringing",
            "recon @k.cfl @a.mrd --correct-shading")) {
      run("estimate " + line).requireSuccess();
    }
    assertThat(folder.toFile().list()).containsOnly("scans", "k.cfl", "k.hdr");
  }

  @Test
  void compareTakesSlicesFromAnyFormat() throws IOException {
    Shape shape = Shape.of(9, 8).with(Axis.ECHO, 2).with(Axis.SLICE, 3);
    ComplexArray truth = ArrayMath.abs(ComplexArray.random(shape, 1));
    ArrayFiles.write(folder.resolve("a.cfl"), truth);
    ArrayFiles.write(folder.resolve("b.nii"), ArrayMath.scale(truth, 2));
    assertThat(run("compare @a.cfl @b.nii @d.npy").requireSuccess().out())
        .contains("NRMSE     1.0000");
    assertThat(ArrayFiles.read(folder.resolve("d.npy")).toFloatArray())
        .isEqualTo(truth.toFloatArray());
    assertThat(run("compare --scale @b.nii @a.cfl @d.png").requireSuccess().out())
        .contains("NRMSE     0.0000", "SSIM      1.0000", "scale     2.0000");
    assertThat(folder.resolve("d.png")).isNotEmptyFile();
  }

  @ParameterizedTest
  @CsvSource({
    "convert @scans/scan.h5 @a.mrd, not k-space",
    "convert @k.cfl @a.nii --style phase, .png and .gif",
    "convert @k.cfl @a.png --window 3, two numbers",
    "convert @k.cfl @a.png --window 3:1, must be below",
    "convert @k.cfl @a.png --planes, need a volume",
    "convert @k.cfl @a.png --style signed, are complex",
    "convert @k.cfl @a.dcm --label title=x, patient-id",
    "convert @k.cfl @a.nii --label description=x, DICOM and MRD",
    "recon @k.cfl @a.nii --copy-patient, DICOM and MRD",
    "recon @k.cfl @a.dcm --complex, no complex numbers",
    "recon @k.cfl @scans/scan.h5, holds other data",
    "compare @k.cfl @k.cfl @k.cfl, is the input"
  })
  void aMistakeIsNamedAndNothingIsWritten(String line, String message) {
    Outcome outcome = run(line);
    assertThat(outcome.status()).isNotZero();
    assertThat(outcome.err()).contains(message).hasLineCount(1);
    assertThat(folder.toFile().list()).containsOnly("scans", "k.cfl", "k.hdr");
  }

  /** A word that starts with @ is a file in the folder. */
  private Outcome run(String line) {
    return Bartj.run(
        Stream.of(line.split(" ", -1))
            .map(word -> word.startsWith("@") ? folder.resolve(word.substring(1)) : word)
            .toArray());
  }
}
