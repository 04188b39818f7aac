package io.github.bartj.io;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;

import io.github.bartj.array.Complex;
import io.github.bartj.array.ComplexArray;
import io.github.bartj.array.Shape;
import io.github.bartj.testing.SharedData;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HexFormat;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class NpyFormatTest {
  @TempDir Path folder;

  private Path npy(int version, String type, String fortran, String shape, byte[] data)
      throws IOException {
    String text =
        "{'descr': %s, 'fortran_order': %s, 'shape': %s, }".formatted(type, fortran, shape);
    ByteBuffer file = ByteBuffer.allocate(128 + data.length).order(ByteOrder.LITTLE_ENDIAN);
    file.put((byte) 0x93).put("NUMPY".getBytes(ISO_8859_1)).putShort((short) version);
    if (version == 1) {
      file.putShort((short) 118);
    } else {
      file.putInt(116);
    }
    file.put(
        (text + " ".repeat(127 - file.position() - text.length()) + "\n").getBytes(ISO_8859_1));
    return Files.write(folder.resolve("a.npy"), file.put(data).array());
  }

  @ParameterizedTest
  @CsvSource({
    "1, <c8, True",
    "1, <c8, False",
    "2, >c8, False",
    "3, <c16, False",
    "1, >c16, True",
    "1, <f4, False",
    "1, >f8, True"
  })
  void putsEachIndexOnTheSameAxisInAnyLayout(int version, String type, String fortran)
      throws IOException {
    boolean complex = type.charAt(1) == 'c';
    boolean wide = type.endsWith("c16") || type.endsWith("f8");
    ByteBuffer data = ByteBuffer.allocate(24 * Integer.parseInt(type.substring(2)));
    data.order(type.startsWith(">") ? ByteOrder.BIG_ENDIAN : ByteOrder.LITTLE_ENDIAN);
    for (int n = 0; n < 24; n++) {
      int value =
          fortran.equals("True")
              ? n % 2 * 100 + n / 2 % 3 * 10 + n / 6
              : n / 12 * 100 + n / 4 % 3 * 10 + n % 4;
      for (int part : complex ? new int[] {value, 7} : new int[] {value}) {
        if (wide) {
          data.putDouble(part);
        } else {
          data.putFloat(part);
        }
      }
    }
    Path file = npy(version, "'" + type + "'", fortran, "(2, 1, 3, 4)", data.array());
    try (ComplexArray read = ArrayFiles.read(file);
        ComplexArray expected =
            ComplexArray.generate(
                Shape.of(2, 1, 3, 4),
                i -> new Complex(i[0] * 100 + i[2] * 10 + i[3], complex ? 7 : 0))) {
      assertThat(read.shape()).isEqualTo(expected.shape());
      assertThat(read.isContiguous()).isTrue();
      assertThat(read.toFloatArray()).isEqualTo(expected.toFloatArray());
      if (type.equals("<c8")) {
        try (ComplexArray mapped = ArrayFiles.map(file)) {
          assertThat(mapped.toFloatArray()).isEqualTo(expected.toFloatArray());
        }
      } else {
        assertThatIOException()
            .isThrownBy(() -> ArrayFiles.map(file))
            .withMessageContaining("read");
      }
    }
  }

  @ParameterizedTest
  @CsvSource({
    "|b1, 01, 1",
    "|i1, fe, -2",
    "|u1, fe, 254",
    "<i2, feff, -2",
    ">u2, fffe, 65534",
    "<i4, feffffff, -2",
    "<u4, 00000080, 0x1p31",
    ">i8, fffffffffffffffe, -2",
    ">u8, 8000000000000000, 0x1p63",
    ">f2, c100, -2.5"
  })
  void convertsEveryPlainNumber(String type, String hex, double value) throws IOException {
    Path file = npy(1, "'" + type + "'", "False", "()", HexFormat.of().parseHex(hex));
    try (ComplexArray read = ArrayFiles.read(file)) {
      assertThat(read.get()).isEqualTo(new Complex(value, 0));
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      quoteCharacter = '"',
      value = {
        "'|O'; (1,); '|O'",
        "[('re', '<f4')]; (2,); records",
        "'<c8'; (2,); has 8 bytes of data, but the shape 2 takes 16",
        "'<c8'; (0, 3); size 0",
        "'<c8'; (-1,); no valid 'shape'",
        "'<c8'; (99999999999999999999,); too large",
        "'>f8'; (1,); too large for single precision"
      })
  void namesWhatIsWrong(String type, String shape, String cause) throws IOException {
    Path file = npy(1, type, "False", shape, HexFormat.of().parseHex("7fe0000000000000"));
    assertThatIOException().isThrownBy(() -> ArrayFiles.read(file)).withMessageContaining(cause);
  }

  @ParameterizedTest
  @CsvSource({"a.npy", "a.ra"})
  void refusesAFileCutAnywhere(String name) throws IOException {
    Path file = folder.resolve(name);
    try (ComplexArray array = ComplexArray.zeros(2)) {
      ArrayFiles.write(file, array);
    }
    byte[] whole = Files.readAllBytes(file);
    for (int length = 0; length < whole.length; length++) {
      Files.write(file, Arrays.copyOf(whole, length));
      assertThatIOException().isThrownBy(() -> ArrayFiles.read(file)).withMessageContaining(name);
    }
  }

  @Test
  void writesWhatNumPyWrites() throws IOException {
    Path file = folder.resolve("b.npy");
    try (ComplexArray array = ComplexArray.of(Shape.of(1, 2), 1, 0, 0, -2)) {
      ArrayFiles.write(file, array);
    }
    byte[] data = HexFormat.of().parseHex("0000803f0000000000000000000000c0");
    assertThat(file).hasSameBinaryContentAs(npy(1, "'<c8'", "True", "(1, 2, )", data));
  }

  @Test
  void readsAFileThatNumPyWrote() {
    try (ComplexArray kspace = SharedData.read("brain/cartesian_ksp.npy")) {
      assertThat(kspace.shape()).isEqualTo(Shape.of(8, 230, 180));
      assertThat(kspace.get(3, 115, 90))
          .isEqualTo(new Complex(-0.2274550199508667, -4.014074802398682));
    }
  }
}
