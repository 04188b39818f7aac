package io.github.bartj.io;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.catchThrowable;

import io.github.bartj.array.Axis;
import io.github.bartj.array.ComplexArray;
import io.github.bartj.array.Shape;
import io.github.bartj.testing.Limits;
import java.awt.image.Raster;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import javax.imageio.ImageIO;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ArrayFilesTest {
  @TempDir Path folder;

  @ParameterizedTest
  @ValueSource(strings = {"Schädel 1.cfl", "Schädel 1.npy", "SCAN.NPY", "tête.ra"})
  void keepsNamesAndNumbersUnderAGermanLocale(String name) throws IOException {
    Locale before = Locale.getDefault();
    Locale.setDefault(Locale.GERMANY);
    try (ComplexArray array = ComplexArray.random(Shape.of(1200, 1, 3), 2)) {
      ArrayFiles.write(folder.resolve(name), array);
      try (ComplexArray read = ArrayFiles.read(folder.resolve(name));
          ComplexArray mapped = ArrayFiles.map(folder.resolve(name))) {
        assertThat(read.shape()).isEqualTo(array.shape());
        assertThat(read.toFloatArray()).isEqualTo(array.toFloatArray());
        assertThat(mapped.toFloatArray()).isEqualTo(array.toFloatArray());
      }
    } finally {
      Locale.setDefault(before);
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"a.cfl", "a.npy", "a.ra", "a.png"})
  void leavesTheOldFileWhenWritingFails(String name) throws IOException {
    Path file = Files.writeString(folder.resolve(name), "old");
    ComplexArray closed = ComplexArray.zeros(4, 4);
    closed.close();
    assertThatIllegalStateException().isThrownBy(() -> ArrayFiles.write(file, closed));
    assertThat(file).hasContent("old");
    assertThat(folder.toFile().list()).containsExactly(name);
  }

  @Test
  void writesThroughALinkAndKeepsAFilePrivate() throws IOException {
    Path file = Files.writeString(folder.resolve("a.npy"), "old");
    Files.setPosixFilePermissions(file, PosixFilePermissions.fromString("rw-------"));
    Path link = Files.createSymbolicLink(folder.resolve("link.npy"), file);
    try (ComplexArray array = ComplexArray.zeros(3)) {
      ArrayFiles.write(link, array);
    }
    assertThat(link).isSymbolicLink();
    assertThat(file).hasSize(128 + 24);
    assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(file)))
        .isEqualTo("rw-------");
  }

  @ParameterizedTest
  @CsvSource({"a.jpg, '.cfl, .hdr'", "absent/a.npy, no folder", "taken, not a plain file"})
  void refusesNamesBeforeAnyWork(String name, String cause) throws IOException {
    Files.createDirectory(folder.resolve("taken.cfl"));
    assertThatIOException()
        .isThrownBy(() -> ArrayFiles.requireWritable(folder.resolve(name)))
        .withMessageContaining(cause);
  }

  @Test
  void listsTheFormatsForAnUnknownFile() throws IOException {
    Path file = Files.writeString(folder.resolve("a.txt"), "1 2 3");
    assertThatIOException().isThrownBy(() -> ArrayFiles.read(file)).withMessageContaining(".npy");
  }

  @Test
  void drawsAStackAsAMontageWithTheFirstAxisDownwards() throws IOException {
    Path file = folder.resolve("stack.png");
    double[] values = {
      1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17, 18, 255, Double.NaN
    };
    try (ComplexArray stack = ComplexArray.ofReal(Shape.of(1, 2, 2, 5), values)) {
      ArrayFiles.write(file, stack);
    }
    Raster pixels = ImageIO.read(file.toFile()).getRaster();
    assertThat(pixels.getWidth()).isEqualTo(6);
    assertThat(pixels.getHeight()).isEqualTo(4);
    assertThat(pixels.getPixels(0, 0, 6, 4, new int[24]))
        .containsExactly(
            1, 3, 5, 7, 9, 11, 2, 4, 6, 8, 10, 12, 13, 15, 17, 255, 0, 0, 14, 16, 18, 0, 0, 0);
  }

  @Test
  void keepsOneBrightPixelFromDarkeningThePicture() {
    double[] values = new double[1000];
    Arrays.fill(values, 2e-6);
    values[0] = 1;
    values[1] = 0.4e-6;
    try (ComplexArray line = ComplexArray.ofReal(Shape.of(1000), values)) {
      assertThat(Pictures.magnitude(line).getRaster().getPixels(0, 0, 1, 3, new int[3]))
          .containsExactly(255, 51, 255);
      assertThat(Pictures.magnitude(line, 0.5, 3).getRaster().getPixels(0, 0, 1, 2, new int[2]))
          .containsExactly(51, 0);
    }
  }

  @Test
  void aViewIsWrittenWithoutRoomForItsCopy() throws IOException {
    try (ComplexArray array = ComplexArray.random(Shape.of(3, 301, 257), 1)) {
      ComplexArray view = array.transpose(Axis.READ, Axis.PHASE2);
      for (String name : List.of("view.npy", "view.mat", "view.nii")) {
        Path file = folder.resolve(name);
        assertThat(
                Limits.withRoom(
                    array.nbytes() / 4, () -> catchThrowable(() -> ArrayFiles.write(file, view))))
            .isNull();
        try (ComplexArray found = ArrayFiles.read(file)) {
          assertThat(found.toFloatArray()).isEqualTo(view.toFloatArray());
        }
      }
    }
  }
}
