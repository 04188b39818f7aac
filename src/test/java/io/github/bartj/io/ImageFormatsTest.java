package io.github.bartj.io;

import static io.github.bartj.testing.Fixtures.counting;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.github.bartj.array.ArrayMath;
import io.github.bartj.array.Axis;
import io.github.bartj.array.ComplexArray;
import io.github.bartj.array.Shape;
import io.github.bartj.internal.files.PendingFile;
import io.github.bartj.io.Geometry.Vector;
import io.github.bartj.testing.Fixtures;
import io.github.bartj.testing.ForkedJvm;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.SplittableRandom;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import us.hebi.matlab.mat.format.Mat5;
import us.hebi.matlab.mat.types.Matrix;

/** MATLAB, NIfTI and MRD images, against files from other programs. */
class ImageFormatsTest {
  private static final Shape SHAPE = Shape.of(4, 3, 2);

  @TempDir Path folder;

  private Path fixture(String name) throws IOException {
    return Fixtures.unpack(name, folder);
  }

  private static ComplexArray real(ComplexArray array) {
    return ArrayMath.real(array, array);
  }

  private static void assertNear(Vector found, Vector expected) {
    assertThat(found.plus(-1, expected).length()).isLessThan(1e-3);
  }

  @Test
  void matlabsVariablesAreFoundByName() throws IOException {
    Path packed = fixture("packed.mat");
    assertThat(ArrayFiles.list(packed))
        .extracting(ArrayFiles.Entry::name)
        .containsExactly("scan.kspace", "scan.cells{1}", "scan.cells{2}", "mask");
    assertThat(ArrayMath.nrmse(counting(SHAPE), ArrayFiles.read(packed, "scan.kspace"))).isZero();
    assertThat(ArrayMath.nrmse(real(counting(Shape.of(3, 5))), ArrayFiles.read(packed, "mask")))
        .isZero();
    assertThatThrownBy(() -> ArrayFiles.read(packed)).hasMessageContaining("mask (3x5)");
    assertThat(ArrayMath.nrmse(counting(Shape.of(5, 3)), ArrayFiles.read(fixture("plain.mat"))))
        .isZero();
    assertThat(ArrayMath.nrmse(counting(SHAPE), ArrayFiles.read(fixture("v73.mat")))).isZero();
  }

  @Test
  void anotherLibraryReadsOurMatlabFile() throws IOException {
    Path file = folder.resolve("odd.mat");
    ArrayFiles.write(file, counting(Shape.of(3, 1, 5)));
    Matrix matrix = Mat5.readFromFile(file.toFile()).getMatrix("data");
    assertThat(matrix.getDimensions()).containsExactly(3, 1, 5);
    assertThat(new float[] {matrix.getFloat(14), matrix.getImaginaryFloat(13)})
        .containsExactly(15, -14);
  }

  @Test
  void bothVersionsOfNiftiGiveTheirValuesAndPlace() throws IOException {
    ComplexArray scaled = real(counting(SHAPE));
    ArrayMath.combine(scaled, 2, scaled, 10, ComplexArray.ones(Shape.of()));
    assertThat(ArrayMath.nrmse(scaled, ArrayFiles.read(fixture("quaternion.nii")))).isZero();
    assertThat(ArrayMath.nrmse(counting(SHAPE), ArrayFiles.read(fixture("version2.nii")))).isZero();
    for (String name : new String[] {"quaternion.nii", "version2.nii"}) {
      Geometry geometry = ArrayFiles.find(fixture(name), "").geometry().orElseThrow();
      assertNear(geometry.position(3, 2, 1), new Vector(-16.7943, 21.9879, 45.9058));
    }
  }

  @Test
  void bothOfNiftisTransformsHoldAnyOrientation() throws IOException {
    SplittableRandom random = new SplittableRandom(1);
    Path file = folder.resolve("image.nii");
    for (int i = 0; i < 20; i++) {
      double scalar = random.nextDouble(-0.9, 0.9);
      Vector axis =
          new Vector(random.nextGaussian(), random.nextGaussian(), random.nextGaussian())
              .direction()
              .times(Math.sqrt(1 - scalar * scalar));
      Geometry geometry =
          new Geometry(
              new Vector(5, -60, 7),
              new Vector(2, 0, 0).rotated(scalar, axis),
              new Vector(0, 1, 0).rotated(scalar, axis),
              new Vector(0, 0, i % 2 == 0 ? 3 : -3).rotated(scalar, axis),
              true);
      ArrayFiles.write(file, counting(SHAPE), geometry);
      for (int pass = 0; pass < 2; pass++) {
        assertNear(
            ArrayFiles.find(file, "").geometry().orElseThrow().position(3, 2, 1),
            geometry.position(3, 2, 1));
        // Without the matrix's code, the quaternion counts.
        Files.write(
            file, ByteBuffer.wrap(Files.readAllBytes(file)).putShort(254, (short) 0).array());
      }
    }
  }

  @Test
  void mrdImagesBecomeSlicesWithTheirPlace() throws IOException {
    Path file = fixture("images.h5");
    ComplexArray expected = real(counting(Shape.of(4, 3).with(Axis.SLICE, 2)));
    assertThat(ArrayMath.nrmse(expected, ArrayFiles.read(file))).isZero();
    assertNear(
        ArrayFiles.find(file, "").geometry().orElseThrow().position(3, 2, 1),
        new Vector(9.2034, -27.6392, 49.9604));
  }

  @ParameterizedTest
  @ValueSource(strings = {"a.mat", "a.nii", "a.NII.GZ", "a.npy"})
  void whatIsWrittenIsReadBackUnderAnyName(String name) throws IOException {
    ComplexArray array = ComplexArray.random(Shape.of(300, 151, 3, 2), 1).flip(Axis.PHASE1);
    ArrayFiles.write(folder.resolve(name), array);
    Path renamed = Files.move(folder.resolve(name), folder.resolve("download.bin"));
    assertThat(ArrayMath.nrmse(array, ArrayFiles.read(renamed))).isZero();
  }

  @Test
  void aSignalLeavesNoPartOfAnOutput() throws IOException, InterruptedException {
    Process writer =
        ForkedJvm.of(Unfinished.class).builder(folder.resolve("image.nii").toString()).start();
    assertThat(writer.getInputStream().read()).isNotNegative();
    assertThat(folder.toFile().list()).hasSize(1);
    writer.toHandle().destroy();
    writer.waitFor();
    assertThat(folder).isEmptyDirectory();
  }

  static final class Unfinished {
    public static void main(String[] arguments) throws IOException {
      try (PendingFile file = new PendingFile(Path.of(arguments[0]))) {
        file.write(ByteBuffer.allocate(100));
        System.out.println("writing");
        System.in.read();
      }
    }
  }
}
