package io.github.bartj.testing;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;

/** Writes models of one operation, in the protocol buffers of onnx.proto. */
public final class OnnxWriter {
  private OnnxWriter() {}

  /** A negative size is free. The output declares no shape. */
  public static Path write(Path folder, String operation, int... sizes) throws IOException {
    byte[][] dimensions = new byte[sizes.length][];
    Arrays.setAll(dimensions, i -> field(1, sizes[i] < 0 ? text(2, "n" + i) : number(1, sizes[i])));
    byte[] float32 = number(1, 1);
    byte[] graph =
        field(
            7,
            field(1, text(1, "x"), text(2, "y"), text(4, operation)),
            text(2, "model"),
            field(11, text(1, "x"), field(2, field(1, float32, field(2, dimensions)))),
            field(12, text(1, "y"), field(2, field(1, float32))));
    return Files.write(
        folder.resolve(operation + ".onnx"), join(number(1, 8), graph, field(8, number(2, 13))));
  }

  private static byte[] number(int tag, int value) {
    return join(varint(tag << 3), varint(value));
  }

  private static byte[] text(int tag, String value) {
    return field(tag, value.getBytes(UTF_8));
  }

  private static byte[] field(int tag, byte[]... parts) {
    return join(varint(tag << 3 | 2), varint(join(parts).length), join(parts));
  }

  private static byte[] varint(int value) {
    return value < 128
        ? new byte[] {(byte) value}
        : join(new byte[] {(byte) (value | 128)}, varint(value >> 7));
  }

  private static byte[] join(byte[]... parts) {
    ByteArrayOutputStream all = new ByteArrayOutputStream();
    Arrays.stream(parts).forEach(all::writeBytes);
    return all.toByteArray();
  }
}
