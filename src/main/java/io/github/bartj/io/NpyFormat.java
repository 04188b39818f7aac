package io.github.bartj.io;

import static java.nio.ByteOrder.BIG_ENDIAN;
import static java.nio.ByteOrder.LITTLE_ENDIAN;
import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.github.bartj.array.ComplexArray;
import io.github.bartj.array.Shape;
import io.github.bartj.internal.files.ElementType;
import io.github.bartj.internal.files.PendingFile;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** NumPy's files. NumPy's axis i is axis i here, in either memory order, as in BART's wrapper. */
final class NpyFormat implements PlainFormat {
  private static final String MAGIC = "\u0093NUMPY";
  static final int MAX_HEADER_BYTES = 1 << 16;
  private static final int ALIGNMENT = 64;

  /** A valid file that holds text, objects or nothing. */
  static final class NotNumbers extends IOException {
    private static final long serialVersionUID = 1;

    NotNumbers(String message) {
      super(message);
    }
  }

  @Override
  public String name() {
    return "NumPy";
  }

  @Override
  public boolean recognises(String start) {
    return start.startsWith(MAGIC);
  }

  @Override
  public List<String> extensions() {
    return List.of(".npy");
  }

  @Override
  public Payload locate(Path file) throws IOException {
    return parse(file, Payload.start(file, MAX_HEADER_BYTES));
  }

  /** Takes the first bytes of the file, or of a member of an archive. */
  static Payload parse(Path file, ByteBuffer bytes) throws IOException {
    bytes.order(LITTLE_ENDIAN);
    String start = ISO_8859_1.decode(bytes.duplicate().clear()).toString();
    if (start.length() < MAGIC.length() + 6 || !start.startsWith(MAGIC)) {
      throw new IOException(file + ": not a NumPy .npy file");
    }
    int version = bytes.position(MAGIC.length() + 2).get(MAGIC.length());
    if (version < 1 || version > 3) {
      throw new IOException(file + ": version " + version + " of the .npy format is unknown");
    }
    int length = version == 1 ? Short.toUnsignedInt(bytes.getShort()) : bytes.getInt();
    if (length < 0 || length > bytes.remaining()) {
      throw new IOException(file + ": the header is cut short, or longer than 64 KiB");
    }
    int offset = bytes.position() + length;
    String header = start.substring(bytes.position(), offset);

    String description = field(file, header, "descr", "(\\[|['\"][^'\"]*)").substring(1);
    ElementType type = typeOf(file, description);
    boolean rowMajor = field(file, header, "fortran_order", "(True|False)").equals("False");
    Shape shape = shapeOf(file, field(file, header, "shape", "\\(([0-9L,\\s]*)\\)"));
    return new Payload(
        file,
        offset,
        shape,
        type,
        description.startsWith(">") ? BIG_ENDIAN : LITTLE_ENDIAN,
        rowMajor && shape.axes().length > 1);
  }

  private static String field(Path file, String header, String key, String value)
      throws IOException {
    Matcher matcher = Pattern.compile("['\"]" + key + "['\"]\\s*:\\s*" + value).matcher(header);
    if (!matcher.find()) {
      throw new IOException(file + ": the header has no valid '" + key + "'");
    }
    return matcher.group(1);
  }

  private static ElementType typeOf(Path file, String description) throws IOException {
    Matcher parts = Pattern.compile("[<>|=]?([a-z])([0-9]{1,2})").matcher(description);
    Optional<ElementType> type =
        parts.matches()
            ? ElementType.of(parts.group(1).charAt(0), Integer.parseInt(parts.group(2)))
            : Optional.empty();
    String found = description.isEmpty() ? "records" : "'" + description + "'";
    return type.orElseThrow(
        () ->
            new NotNumbers(
                file + ": holds " + found + ", not plain numbers; save it as np.complex64"));
  }

  private static Shape shapeOf(Path file, String tuple) throws IOException {
    if (tuple.matches("(?s).*\\b0L?\\b.*")) {
      throw new NotNumbers(file + ": the shape (" + tuple + ") has an axis of size 0");
    }
    try {
      return Payload.shapeOf(
          file,
          Pattern.compile("[0-9]+")
              .matcher(tuple)
              .results()
              .mapToLong(size -> Long.parseLong(size.group()))
              .toArray());
    } catch (NumberFormatException e) {
      throw new IOException(file + ": the shape (" + tuple + ") is too large", e);
    }
  }

  @Override
  public void write(OutputFiles outputs, Path file, ComplexArray array) throws IOException {
    PendingFile output = outputs.open(file);
    output.write(header(array.shape()));
    Component.BOTH.write(output.channel(), array);
  }

  static ByteBuffer header(Shape shape) {
    StringBuilder text = new StringBuilder("{'descr': '<c8', 'fortran_order': True, 'shape': (");
    for (int axis = 0; axis < shape.rank(); axis++) {
      text.append(shape.size(axis)).append(", ");
    }
    text.append("), }");
    int preamble = MAGIC.length() + 4;
    text.repeat(' ', Math.floorMod(-(preamble + text.length() + 1), ALIGNMENT)).append('\n');

    ByteBuffer header = ByteBuffer.allocate(preamble + text.length()).order(LITTLE_ENDIAN);
    header.put(MAGIC.getBytes(ISO_8859_1)).put((byte) 1).put((byte) 0);
    header.putShort((short) text.length()).put(text.toString().getBytes(ISO_8859_1));
    return header.flip();
  }
}
