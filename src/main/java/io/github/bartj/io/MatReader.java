package io.github.bartj.io;

import static java.nio.ByteOrder.BIG_ENDIAN;
import static java.nio.ByteOrder.LITTLE_ENDIAN;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.github.bartj.array.ComplexArray;
import io.github.bartj.array.Shape;
import io.github.bartj.internal.files.ElementType;
import io.github.bartj.internal.files.Hdf5;
import io.github.bartj.internal.files.InputFile;
import io.github.bartj.internal.files.Numbers;
import io.github.bartj.internal.memory.View;
import java.io.BufferedInputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.Channels;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.zip.Inflater;
import java.util.zip.InflaterInputStream;
import java.util.zip.ZipException;
import org.jspecify.annotations.Nullable;

/**
 * Walks one variable of a MAT-file as a stream. The libraries for this format load whole files, and
 * allocate whatever a damaged header claims.
 */
final class MatReader {
  static final int INT8 = 1;
  static final int INT32 = 5;
  static final int UINT32 = 6;
  static final int SINGLE = 7;
  static final int MATRIX = 14;
  static final int COMPLEX = 0x800;

  private static final int COMPRESSED = 15;
  private static final int HEADER_BYTES = 128;
  private static final int CELL_CLASS = 1;
  private static final int STRUCT_CLASS = 2;
  private static final int FIRST_NUMERIC_CLASS = 6;
  private static final List<String> NUMERIC_CLASSES =
      List.of(
          "double", "single", "int8", "uint8", "int16", "uint16", "int32", "uint32", "int64",
          "uint64");
  private static final Map<Integer, ElementType> TYPES =
      Map.of(
          INT8,
          ElementType.INT8,
          2,
          ElementType.UINT8,
          3,
          ElementType.INT16,
          4,
          ElementType.UINT16,
          INT32,
          ElementType.INT32,
          UINT32,
          ElementType.UINT32,
          SINGLE,
          ElementType.FLOAT32,
          9,
          ElementType.FLOAT64,
          12,
          ElementType.INT64,
          13,
          ElementType.UINT64);
  private static final int MAX_DEPTH = 32;
  private static final int MAX_ARRAYS = 100_000;
  private static final int MAX_FIELD_BYTES = 1 << 20;

  private final InputFile input;
  private final ByteOrder order;
  private final InputStream stream;
  private final List<ArrayFiles.Entry> entries;
  private final @Nullable String wanted;
  private long position;

  /** An element's type and length, and where the next one starts. */
  private record Tag(int type, long bytes, long end) {}

  private MatReader(
      InputFile input,
      ByteOrder order,
      InputStream stream,
      List<ArrayFiles.Entry> entries,
      @Nullable String wanted) {
    this.input = input;
    this.order = order;
    this.stream = stream;
    this.entries = entries;
    this.wanted = wanted;
  }

  static long padded(long bytes) {
    return (bytes + 7) & -8;
  }

  /** Adds the numeric arrays to the list, up to the wanted one, which it reads. */
  static @Nullable ComplexArray walk(
      Path file, List<ArrayFiles.Entry> entries, @Nullable String wanted) throws IOException {
    try (InputFile input = new InputFile(file)) {
      ByteOrder order = byteOrder(input);
      for (long start = HEADER_BYTES; start < input.size(); ) {
        ByteBuffer tag = input.read(start, 8, "a variable").order(order);
        boolean packed = tag.getInt() == COMPRESSED;
        long bytes = Integer.toUnsignedLong(tag.getInt());
        input.require(start + 8, bytes, "a variable");
        InputStream plain =
            Channels.newInputStream(input.channel().position(packed ? start + 8 : start));
        try (Inflater inflater = new Inflater()) {
          InputStream stream =
              new BufferedInputStream(
                  packed ? new InflaterInputStream(plain, inflater, 1 << 14) : plain);
          long limit = packed ? bytes * Numbers.MOST_COMPRESSION : padded(8 + bytes);
          ComplexArray found =
              new MatReader(input, order, stream, entries, wanted).variable(limit, packed);
          if (found != null) {
            return found;
          }
        }
        start += 8 + (packed ? bytes : padded(bytes));
      }
      return null;
    } catch (ZipException | EOFException e) {
      throw new IOException(file + ": a variable's data is cut short or damaged", e);
    }
  }

  private static ByteOrder byteOrder(InputFile input) throws IOException {
    int mark = input.size() < HEADER_BYTES ? 0 : input.read(124, 4, "its header").getInt();
    return switch (mark) {
      case 0x4d490100 -> LITTLE_ENDIAN;
      case 0x494d0001 -> BIG_ENDIAN;
      default ->
          throw input.failure(
              "not a MAT-file of version 5 to 7.3, or cut short; save it with the option -v7");
    };
  }

  private @Nullable ComplexArray variable(long limit, boolean packed) throws IOException {
    Tag whole = tag(limit);
    try (ComplexArray found = matrix(whole, null, 0)) {
      if (found != null && packed) {
        // Only at its end does the stream compare its checksum.
        stream.transferTo(OutputStream.nullOutputStream());
      }
      return found == null ? null : found.share();
    }
  }

  /** A member of a cell or a structure gets its name from there. */
  private @Nullable ComplexArray matrix(Tag whole, @Nullable String member, int depth)
      throws IOException {
    if (whole.type() != MATRIX) {
      throw damaged("an element of type " + whole.type() + " stands where an array should");
    }
    if (depth > MAX_DEPTH || entries.size() > MAX_ARRAYS) {
      throw input.failure("has more than " + MAX_DEPTH + " levels or " + MAX_ARRAYS + " arrays");
    }
    if (whole.bytes() == 0) {
      return null;
    }
    int flags = field(whole, 8).getInt();
    int kind = flags & 0xff;
    int numeric = kind - FIRST_NUMERIC_CLASS;
    boolean container = kind == CELL_CLASS || kind == STRUCT_CLASS;
    if (!container && (numeric < 0 || numeric >= NUMERIC_CLASSES.size())) {
      return null;
    }
    ByteBuffer dimensions = field(whole, 8);
    long[] sizes = new long[dimensions.remaining() / Integer.BYTES];
    Arrays.setAll(sizes, axis -> dimensions.getInt(axis * Integer.BYTES));
    String own = text(field(whole, 0));
    String name = member == null ? own : member;
    // The variable without a name holds MATLAB's own records of objects.
    if (name.isEmpty() || Arrays.stream(sizes).anyMatch(size -> size == 0)) {
      return null;
    }
    Shape shape = Payload.shapeOf(input.path(), sizes);
    if (container) {
      return members(whole, name, kind == STRUCT_CLASS, shape.elements(), depth);
    }
    boolean complex = (flags & COMPLEX) != 0;
    String type = (complex ? "complex " : "") + NUMERIC_CLASSES.get(numeric);
    Tag real = numbersTag(whole, shape);
    entries.add(new ArrayFiles.Entry(name, shape, type, Optional.empty()));
    if (!name.equals(wanted)) {
      return null;
    }
    try (ComplexArray array = ComplexArray.allocate(shape)) {
      readNumbers(real, Numbers.Role.WHOLE, array);
      if (complex) {
        skipTo(real.end());
        readNumbers(numbersTag(whole, shape), Numbers.Role.IMAGINARY_PARTS, array);
      }
      return array.share();
    }
  }

  private @Nullable ComplexArray members(
      Tag whole, String name, boolean structure, long count, int depth) throws IOException {
    int width = structure ? field(whole, Integer.BYTES).getInt() : 0;
    ByteBuffer names = structure ? field(whole, 0) : ByteBuffer.allocate(0);
    int fields = structure ? names.remaining() / Math.max(width, 1) : 1;
    if (structure && width < 1 && fields > 0) {
      throw damaged("the field names of " + name + " have no length");
    }
    for (long element = 1; element <= count && fields > 0; element++) {
      for (int field = 0; field < fields; field++) {
        String path =
            structure
                ? (count > 1 ? "(" + element + ")." : ".") + text(names.slice(field * width, width))
                : "{" + element + "}";
        Tag inner = tag(whole.end());
        ComplexArray found = matrix(inner, name + path, depth + 1);
        if (found != null) {
          return found;
        }
        skipTo(inner.end());
      }
    }
    return null;
  }

  /** MATLAB stores numbers in the smallest type that holds them, whatever their class. */
  private Tag numbersTag(Tag whole, Shape shape) throws IOException {
    Tag tag = tag(whole.end());
    ElementType type = TYPES.get(tag.type());
    if (type == null || tag.bytes() != shape.elements() * type.bytes()) {
      throw damaged(
          "an array of " + shape + " has " + tag.bytes() + " bytes of type " + tag.type());
    }
    return tag;
  }

  private void readNumbers(Tag tag, Numbers.Role role, ComplexArray array) throws IOException {
    new Numbers(TYPES.getOrDefault(tag.type(), ElementType.UINT8), order, role)
        .read(
            input.path(),
            Channels.newChannel(stream),
            View.of(array).address(),
            array.shape().elements());
    position += tag.bytes();
  }

  private Tag tag(long limit) throws IOException {
    int first = take(Integer.BYTES).getInt();
    // Up to four bytes of data share eight with their type and length.
    boolean small = first >>> 16 != 0;
    long bytes = small ? first >>> 16 : Integer.toUnsignedLong(take(Integer.BYTES).getInt());
    if (small ? bytes > Integer.BYTES : bytes > limit - position) {
      throw damaged("an element claims " + bytes + " bytes, more than there is room for");
    }
    return new Tag(first & 0xffff, bytes, position + (small ? Integer.BYTES : padded(bytes)));
  }

  /** Reads the next element of an array's own header. */
  private ByteBuffer field(Tag whole, int leastBytes) throws IOException {
    Tag tag = tag(whole.end());
    if (tag.bytes() < leastBytes || tag.bytes() > MAX_FIELD_BYTES) {
      throw damaged("a field of an array's header has " + tag.bytes() + " bytes");
    }
    ByteBuffer bytes = take((int) tag.bytes());
    skipTo(tag.end());
    return bytes;
  }

  private ByteBuffer take(int count) throws IOException {
    byte[] bytes = stream.readNBytes(count);
    if (bytes.length < count) {
      throw new EOFException();
    }
    position += count;
    return ByteBuffer.wrap(bytes).order(order);
  }

  private void skipTo(long target) throws IOException {
    stream.skipNBytes(target - position);
    position = target;
  }

  private static String text(ByteBuffer bytes) {
    return Hdf5.printable(UTF_8.decode(bytes).toString().split("\0", 2)[0]);
  }

  private IOException damaged(String problem) {
    return input.failure("is damaged: " + problem);
  }
}
