package io.github.bartj.io;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;

import io.github.bartj.array.Axis;
import io.github.bartj.array.Complex;
import io.github.bartj.array.ComplexArray;
import io.github.bartj.array.Shape;
import io.github.bartj.testing.BartExecutable;
import io.github.bartj.testing.Bartj;
import io.github.bartj.testing.Processes;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class CflFormatTest {
  private static final float[] VALUES = {1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12};

  @TempDir Path folder;

  @BeforeEach
  void writePair() throws IOException {
    ByteBuffer bytes = ByteBuffer.allocate(VALUES.length * Float.BYTES);
    bytes.order(ByteOrder.LITTLE_ENDIAN).asFloatBuffer().put(VALUES);
    Files.write(folder.resolve("a.cfl"), bytes.array());
    header("# Dimensions\n2 1 3\n");
  }

  private Path header(String text) throws IOException {
    return Files.writeString(folder.resolve("a.hdr"), text);
  }

  private static void assertIsTheArray(Path file) throws IOException {
    try (ComplexArray array = ArrayFiles.read(file)) {
      assertThat(array.shape()).isEqualTo(Shape.of(2, 1, 3));
      assertThat(array.toFloatArray()).containsExactly(VALUES);
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "# Dimensions\n2 1 3 1 1 \n",
        "# Dimensions\n2 1 3 1 1 1 1 1 1 1 1 1 1 1 1 1\n",
        "# Dimensions\n2 1 3 1 1 1 1 1 1 1 1 1 1 1 1 1 1 1 1 1\n",
        "# Dimensions\r\n2 1 3\r\n# Command\r\nones 3 2 1 3 a\r\n",
        "# Dimensions\r2 1 3\r",
        "# Dimensions\n2 1 3",
        "# Dimensions  \n\n  2\t1  3   \n\n",
        "\uFEFF#Dimensions\n2 1 3\n",
        "# Command\nzeros 1 7 '# Dimensions'\n# SizesDimensions\n9\n# Dimensions\n2 1 3\n"
      })
  void readsHeadersAsPeopleWriteThem(String text) throws IOException {
    assertIsTheArray(header(text));
  }

  @ParameterizedTest
  @ValueSource(strings = {"a", "a.cfl", "a.hdr"})
  void takesTheNameWithOrWithoutAnExtension(String name) throws IOException {
    assertIsTheArray(folder.resolve(name));
  }

  @ParameterizedTest
  @CsvSource({
    "2 1 3, no line '# Dimensions'",
    "# Dimensions|, axis 0",
    "# Dimensions|2 1.5 3, axis 1",
    "'# Dimensions|2,1,3', spaces between",
    "# Dimensions|2 0 3, axis 1 has size 0",
    "# Dimensions|2 1 3|# Dimensions|6, more than one",
    "# Dimensions|2 1 1 1 1 1 1 1 1 1 1 1 1 1 1 1 3, axis 16",
    "# Dimensions|4294967296 4294967296, 2^56",
    "# Dimensions|2 4, 'has 48 bytes of data, but the shape 2x4 takes 64'",
    "# Dimensions|5, 'has 48 bytes of data, but the shape 5 takes 40'"
  })
  void namesWhatIsWrong(String text, String cause) throws IOException {
    Path file = header(text.replace('|', '\n'));
    assertThatIOException()
        .isThrownBy(() -> ArrayFiles.read(file))
        .withMessageContaining(folder.toString())
        .withMessageContaining(cause);
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "\uFEFF# Dimensions\n2 1 3\n"})
  void bartsCommandsNameAHeaderThatTheyCannotRead(String text) throws IOException {
    assertThat(Bartj.run("show", "-m", header(text)).err()).contains("a.hdr must be plain text");
  }

  @Test
  void namesTheMissingHalf() throws IOException {
    Files.move(folder.resolve("a.cfl"), folder.resolve("b.cfl"));
    assertThatIOException()
        .isThrownBy(() -> ArrayFiles.read(folder.resolve("a")))
        .withMessageContaining("a.cfl: no such file");
    assertThatIOException()
        .isThrownBy(() -> ArrayFiles.read(folder.resolve("b.cfl")))
        .withMessageContaining("b.hdr: no such file");
  }

  @ParameterizedTest
  @CsvSource({"in, out", "in.ra, out.ra", "in, out.cfl", "in, out.png", "l0.01, scan.v2"})
  void exchangesArraysWithBart(String in, String out) throws IOException {
    try (ComplexArray array = ComplexArray.random(Shape.of(300, 1, 500), 1)) {
      ArrayFiles.write(folder.resolve(in), array.flip(Axis.READ));
      String bart = BartExecutable.path().toString();
      Processes.run(new ProcessBuilder(bart, "flip", "1", in, out).directory(folder.toFile()))
          .requireSuccess();
      try (ComplexArray back = ArrayFiles.read(folder.resolve(out))) {
        assertThat(back.shape()).isEqualTo(array.shape());
        assertThat(back.toFloatArray()).isEqualTo(array.toFloatArray());
      }
    }
  }

  @Test
  void mapsMoreElementsThanAnIntCounts() throws IOException {
    header("# Dimensions\n65536 32769\n");
    try (RandomAccessFile sparse = new RandomAccessFile(folder.resolve("a.cfl").toFile(), "rw")) {
      sparse.seek((65536L * 32769 - 1) * 8);
      sparse.writeInt(Integer.reverseBytes(Float.floatToIntBits(3)));
      sparse.writeInt(Integer.reverseBytes(Float.floatToIntBits(-4)));
    }
    try (ComplexArray huge = ArrayFiles.map(folder.resolve("a"))) {
      assertThat(huge.get(65535, 32768)).isEqualTo(new Complex(3, -4));
    }
  }

  @Test
  void leavesAMappedFileUnchanged() throws IOException {
    try (ComplexArray mapped = ArrayFiles.map(folder.resolve("a"))) {
      assertThat(mapped.fill(0, 7).get(1)).isEqualTo(new Complex(0, 7));
    }
    assertIsTheArray(folder.resolve("a"));
  }
}
