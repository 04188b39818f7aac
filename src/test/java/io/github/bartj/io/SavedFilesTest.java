package io.github.bartj.io;

import static io.github.bartj.testing.Fixtures.counting;
import static java.nio.ByteOrder.LITTLE_ENDIAN;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import io.github.bartj.array.ArrayMath;
import io.github.bartj.array.ComplexArray;
import io.github.bartj.array.Shape;
import io.github.bartj.internal.files.Hdf5;
import io.github.bartj.io.Geometry.Vector;
import io.github.bartj.testing.Bartj;
import io.github.bartj.testing.Fixtures;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import javax.imageio.ImageIO;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Files as other programs save them, and what must survive a way through bartj. */
class SavedFilesTest {
  private static final Shape SHAPE = Shape.of(4, 3, 2);
  private static final Geometry OBLIQUE =
      new Geometry(
          new Vector(5, -60, 7),
          new Vector(0, 2, 0),
          new Vector(-1, 0, 1),
          new Vector(3, 0, 3),
          true);

  @TempDir Path folder;

  private static ByteBuffer bytes(Path file) throws IOException {
    return ByteBuffer.wrap(Files.readAllBytes(file)).order(LITTLE_ENDIAN);
  }

  private static void change(Path file, Consumer<ByteBuffer> change) throws IOException {
    ByteBuffer bytes = bytes(file);
    change.accept(bytes);
    Files.write(file, bytes.array());
  }

  /** Changes the first of the counting values, which are 1, -1, 2 and so on. */
  private static void damageNumbers(ByteBuffer bytes) {
    for (int at = 0; at < bytes.limit() - 12; at++) {
      boolean single = bytes.getFloat(at) == 1 && bytes.getFloat(at + 4) == -1;
      if (single || (bytes.getFloat(at) == 1.875 && bytes.getFloat(at + 8) == -1.875)) {
        bytes.put(at, (byte) 1);
        return;
      }
    }
  }

  private static void assertCounts(ComplexArray array) {
    assertThat(ArrayMath.nrmse(counting(SHAPE), array)).isZero();
  }

  @ParameterizedTest
  @ValueSource(floats = {0, 348})
  void anOffsetInsideNiftisHeaderMeansItsEnd(float offset) throws IOException {
    Path file = folder.resolve("a.nii");
    ArrayFiles.write(file, counting(SHAPE));
    change(file, bytes -> bytes.putFloat(108, offset));
    assertCounts(ArrayFiles.read(file));
    Path wide = Fixtures.unpack("version2.nii", folder);
    change(wide, bytes -> bytes.putLong(168, offset == 0 ? 0 : 540));
    assertCounts(ArrayFiles.read(wide));
  }

  @Test
  void hdf5sChecksumsAreCompared() throws IOException {
    Path file = Fixtures.unpack("checked.h5", folder);
    assertCounts(ArrayFiles.read(file, "kspace"));
    assertCounts(ArrayFiles.read(file, "packed"));
    assertThat(ArrayFiles.read(file, "odd").get(70_000).real()).isEqualTo(255);
    change(file, SavedFilesTest::damageNumbers);
    assertThatIOException()
        .isThrownBy(() -> ArrayFiles.read(file, "kspace"))
        .withMessageContaining("checksum");
  }

  @Test
  void aDefectOfOursIsNotTakenForDamage() throws IOException {
    Path file = Fixtures.unpack("checked.h5", folder);
    assertThatThrownBy(() -> Hdf5.use(file, _ -> ByteBuffer.allocate(1).getInt(0)))
        .isInstanceOf(IndexOutOfBoundsException.class);
  }

  @Test
  void numpysArchivesAreReadByName() throws IOException {
    Path plain = Fixtures.unpack("plain.npz", folder);
    assertCounts(ArrayFiles.read(plain));
    Path packed = Fixtures.unpack("packed.npz", folder);
    assertCounts(ArrayFiles.read(packed, "kspace"));
    assertThatIOException()
        .isThrownBy(() -> ArrayFiles.read(packed))
        .withMessageContaining("mask (3x5)");
    ArrayFiles.write(folder.resolve("own.npz"), counting(SHAPE));
    assertCounts(ArrayFiles.read(folder.resolve("own.npz"), "data"));
    change(plain, SavedFilesTest::damageNumbers);
    assertThatIOException()
        .isThrownBy(() -> ArrayFiles.read(plain))
        .withMessageContaining("checksum");
  }

  @ParameterizedTest
  @CsvSource({"8, 2.5", "16, 2500", "24, 2500000", "0, 2.5"})
  void aSeriesKeepsItsPlaceAndTimeStep(int unit, float step) throws IOException {
    Path series = folder.resolve("series.nii");
    Path output = folder.resolve("out.nii");
    ArrayFiles.write(series, counting(Shape.of(4, 3, 2, 5)), OBLIQUE);
    change(series, bytes -> bytes.put(123, (byte) (2 | unit)).putFloat(92, step));
    for (String command : List.of("convert", "cabs")) {
      Bartj.run(command, series, output).requireSuccess();
      ByteBuffer header = bytes(output);
      assertThat(header.get(123)).as("millimetres and seconds").isEqualTo((byte) 10);
      assertThat(header.getFloat(92)).isCloseTo(2.5f, within(1e-6f));
      assertThat(header.slice(280, 48)).as("the matrix").isEqualTo(bytes(series).slice(280, 48));
    }
  }

  @Test
  void aCommandKeepsThePlaceOnlyWhileTheVoxelsStay() throws IOException {
    Path series = folder.resolve("series.nii");
    ArrayFiles.write(series, counting(Shape.of(4, 3, 2, 5)), OBLIQUE.withTimeStep(2));
    Geometry mean = geometryAfter("avg", 8, series).orElseThrow();
    assertThat(mean.position(1, 1, 1).plus(-1, OBLIQUE.position(1, 1, 1)).length())
        .isLessThan(1e-5);
    assertThat(mean.timeStep()).isZero();
    assertThat(geometryAfter("avg", 1, series).orElseThrow().oriented()).isFalse();
  }

  private Optional<Geometry> geometryAfter(String command, int axes, Path input)
      throws IOException {
    Bartj.run(command, axes, input, folder.resolve("out.nii")).requireSuccess();
    return ArrayFiles.find(folder.resolve("out.nii"), "").geometry();
  }

  @ParameterizedTest
  @CsvSource({
    "-3, 0, 3, 0, 128, 255",
    "-1, 0, 4, 0, 51, 255",
    "-4, -2, 0, 0, 128, 255",
    "0, 1, 2, 0, 128, 255"
  })
  void aPictureOfRealNumbersShowsTheirSigns(
      float a, float b, float c, int black, int grey, int white) throws IOException {
    Path file = folder.resolve("a.png");
    ArrayFiles.write(file, ComplexArray.ofReal(Shape.of(3), a, b, c));
    assertThat(ImageIO.read(file.toFile()).getRaster().getPixels(0, 0, 1, 3, new int[3]))
        .containsExactly(black, grey, white);
  }
}
