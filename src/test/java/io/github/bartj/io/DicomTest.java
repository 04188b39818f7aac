package io.github.bartj.io;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.github.bartj.array.ArrayMath;
import io.github.bartj.array.Axis;
import io.github.bartj.array.Complex;
import io.github.bartj.array.ComplexArray;
import io.github.bartj.array.Shape;
import io.github.bartj.io.Geometry.Vector;
import io.github.bartj.testing.ImageReaders;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

class DicomTest {
  private static final Shape PLANE = Shape.of(12, 9);
  private static final ScanParameters SCAN = new ScanParameters(20, List.of(2.5, 7.0), 15, 3, 2);

  @TempDir Path folder;

  /** Turned about a skew axis, and mirrored if the slices' step is negative. */
  static Geometry turned(double degrees, double step) {
    double half = Math.toRadians(degrees) / 2;
    Vector axis = new Vector(1, 2, -0.7).direction().times(Math.sin(half));
    return new Geometry(
        new Vector(-31.5, 12.25, 140),
        new Vector(1.5, 0, 0).rotated(Math.cos(half), axis),
        new Vector(0, 2.25, 0).rotated(Math.cos(half), axis),
        new Vector(0, 0, step).rotated(Math.cos(half), axis),
        true);
  }

  static Stream<Arguments> images() {
    Shape stack = PLANE.with(Axis.SLICE, 3);
    return Stream.of(
        Arguments.of("slice", PLANE, turned(0, 5), 1),
        Arguments.of("oblique stack", stack, turned(33, 5), 1e-7),
        Arguments.of("descending stack", stack, turned(110, -4), 1e9),
        Arguments.of("volume", PLANE.with(Axis.PHASE2, 4), turned(200, 1.2), 1),
        Arguments.of("plane across the readout", Shape.of(1, 9, 8), turned(70, 2), 1),
        Arguments.of("echoes", stack.with(Axis.ECHO, 2), turned(260, 3), 1),
        Arguments.of("signed frames", stack.with(Axis.TIME, 2), turned(15, 3), -1));
  }

  @ParameterizedTest(name = "{0}")
  @MethodSource("images")
  void isValidAndConvertsBackToOurNifti(String name, Shape shape, Geometry place, double scale)
      throws IOException {
    ComplexArray image = ArrayMath.scale(ComplexArray.random(shape, 1), scale);
    image = scale < 0 ? ArrayMath.real(image, image) : ArrayMath.abs(image);
    Path series = Files.createDirectory(folder.resolve("in")).resolve("a.dcm");
    ImageHeader.of(place).with(SCAN).write(series, image);
    assertThat(Files.isDirectory(series)).isEqualTo(shape.axes().length > 2);
    ImageReaders.verifyDicom(series, "MRImage");
    List<Path> echoes = ImageReaders.dcm2niix(folder.resolve("in"), folder.resolve("out"));
    assertThat(echoes).hasSize((int) shape.size(Axis.ECHO));
    for (int echo = 0; echo < echoes.size(); echo++) {
      ArrayFiles.write(folder.resolve("ours.nii"), image.slice(Axis.ECHO, echo), place);
      assertSameVoxels(folder.resolve("ours.nii"), echoes.get(echo));
    }
  }

  /** Each of their voxels must lie on one of ours, and hold its value. */
  private static void assertSameVoxels(Path ours, Path theirs) throws IOException {
    Geometry here = ArrayFiles.find(ours, "").geometry().orElseThrow();
    Geometry there = ArrayFiles.find(theirs, "").geometry().orElseThrow();
    ComplexArray expected = ArrayFiles.read(ours);
    ComplexArray actual = ArrayFiles.read(theirs);
    assertThat(actual.shape().elements()).isEqualTo(expected.shape().elements());
    float largest = 0;
    for (float magnitude : expected.magnitudes()) {
      largest = Math.max(largest, magnitude);
    }
    Vector[] steps = {here.read(), here.phase(), here.slice()};
    for (long position = 0; position < actual.shape().elements(); position++) {
      long[] at = Arrays.copyOf(actual.shape().indices(position), 4);
      Vector point = there.position((double) at[0], (double) at[1], (double) at[2]);
      long[] own = at.clone();
      for (int axis = 0; axis < 3; axis++) {
        Vector step = steps[axis];
        own[axis] = Math.round(point.plus(-1, here.origin()).dot(step) / step.dot(step));
      }
      Vector nearest = here.position((double) own[0], (double) own[1], (double) own[2]);
      assertThat(nearest.plus(-1, point).length()).isLessThan(0.05);
      assertThat(Math.abs(actual.get(at).real() - expected.get(own).real()) / largest)
          .isLessThan(2e-5);
    }
  }

  @Test
  void anImageWithoutAPlaceClaimsNone() throws IOException {
    Path file = folder.resolve("a.dcm");
    for (Geometry size : Arrays.asList(null, Geometry.ofVoxelSize(1, 2, 3))) {
      ArrayFiles.write(file, ComplexArray.zeros(Shape.of(1, 9, 8)), size);
      ImageReaders.verifyDicom(file, "SCImage");
      assertThat(file).isRegularFile();
    }
  }

  @Test
  void textStaysText() throws IOException {
    Path file = folder.resolve("a.dcm");
    String comment = "C:\\scans\\%s <b>&amp; \"é\"";
    ImageHeader.of(turned(0, 1))
        .with(Label.PATIENT_NAME, "Müller^Zoë")
        .with(Label.DESCRIPTION, "Tête 脳 T2* $(x)")
        .with(Label.STUDY_DESCRIPTION, "é".repeat(32))
        .with(Label.COMMENT, comment)
        .write(file, ComplexArray.ones(PLANE));
    ImageReaders.verifyDicom(file, "MRImage");
    String script =
        """
        import pydicom, sys
        d = pydicom.dcmread(sys.argv[1])
        print(d.PatientName, d.SeriesDescription, d.ImageComments, d.ImageType[0], sep="\\n")
        """;
    assertThat(ImageReaders.python(script, file))
        .containsExactly("Müller^Zoë", "Tête 脳 T2* $(x)", comment, "DERIVED");
  }

  @ParameterizedTest
  @CsvSource({
    "DESCRIPTION, a\\b",
    "DESCRIPTION, a\tb",
    "STUDY_ID, seventeen-letters",
    "PATIENT_NAME, a=b",
    "STUDY_DATE, 20230230",
    "STUDY_UID, 1.02",
    "COMMENT, a\u001bb"
  })
  void textThatWouldChangeIsRefused(Label label, String text) {
    assertThatThrownBy(() -> ImageHeader.of(null).with(label, text))
        .hasMessageContaining(label.label())
        .hasMessageNotContaining(text);
  }

  @Test
  void aSeriesReplacesAnEarlierOneWhole() throws IOException {
    Path series = folder.resolve("a.dcm");
    for (int slices : new int[] {1, 4, 2, 1, 3}) {
      ArrayFiles.write(series, ComplexArray.ones(PLANE.with(Axis.SLICE, slices)));
      assertThat(ImageReaders.files(folder)).hasSize(slices);
      assertThat(folder.toFile().list()).containsExactly("a.dcm");
    }
    Files.setPosixFilePermissions(series, PosixFilePermissions.fromString("rwx------"));
    ArrayFiles.write(series, ComplexArray.ones(PLANE.with(Axis.SLICE, 2)));
    assertThat(Files.getPosixFilePermissions(series)).hasSize(3);
    try (OutputFiles abandoned = new OutputFiles()) {
      abandoned.write(series, ComplexArray.ones(PLANE.with(Axis.SLICE, 5)));
    }
    assertThat(ImageReaders.files(folder)).hasSize(2);
  }

  @ParameterizedTest
  @CsvSource({"notes.txt", "000003.dcm"})
  void aFolderWithOtherFilesIsLeftAlone(String other) throws IOException {
    Path series = folder.resolve("a.dcm");
    ComplexArray image = ComplexArray.ones(PLANE.with(Axis.SLICE, 2));
    ArrayFiles.write(series, image);
    try (OutputFiles files = new OutputFiles()) {
      files.write(series, image);
      Files.writeString(series.resolve(other), "somebody's");
      assertThatThrownBy(files::commit).hasMessageContaining("other files, such as " + other);
    }
    assertThatThrownBy(() -> ArrayFiles.requireWritable(series)).hasMessageContaining(other);
    assertThat(ImageReaders.files(folder)).hasSize(3);
  }

  @Test
  void valuesThatDicomCannotHoldAreRefused() {
    ComplexArray image = ComplexArray.ones(PLANE).set(new Complex(Double.NaN, 0), 3, 3);
    assertThatThrownBy(() -> ArrayFiles.write(folder.resolve("a.dcm"), image))
        .hasMessageContaining("not finite");
    assertThat(folder).isEmptyDirectory();
  }
}
