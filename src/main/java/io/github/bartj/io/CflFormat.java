package io.github.bartj.io;

import static java.nio.ByteOrder.LITTLE_ENDIAN;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.github.bartj.array.ComplexArray;
import io.github.bartj.array.Shape;
import io.github.bartj.internal.files.ElementType;
import io.github.bartj.internal.files.PendingFile;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** BART's pair of files: the sizes as text in {@code .hdr}, and complex64 in {@code .cfl}. */
final class CflFormat implements PlainFormat {
  private static final String HEADER = ".hdr";
  private static final String DATA = ".cfl";
  private static final int MAX_HEADER_BYTES = 1 << 20;
  private static final Pattern SECTION =
      Pattern.compile("(?im)^\uFEFF?\\h*#\\h*Dimensions\\h*:?([^#]*)");

  @Override
  public String name() {
    return "BART";
  }

  @Override
  public List<String> extensions() {
    return List.of(DATA, HEADER);
  }

  /** Whether there is a header for exactly this name, as BART would look for it. */
  static boolean exists(Path name) {
    return Files.exists(Path.of(name + HEADER));
  }

  static Path dataFile(Path name) {
    return Path.of(stem(name) + DATA);
  }

  private static String stem(Path name) {
    String text = name.toString();
    String lower = text.toLowerCase(Locale.ROOT);
    boolean extended = lower.endsWith(DATA) || lower.endsWith(HEADER);
    return extended ? text.substring(0, text.length() - DATA.length()) : text;
  }

  @Override
  public Payload locate(Path name) throws IOException {
    String stem = exists(name) && !Files.exists(name) ? name.toString() : stem(name);
    Shape shape = readHeader(Path.of(stem + HEADER));
    Path data = Path.of(stem + DATA);
    if (!Files.isRegularFile(data)) {
      throw new IOException(data + ": no such file, although its header exists");
    }
    return new Payload(data, 0, shape, ElementType.COMPLEX64, LITTLE_ENDIAN, false);
  }

  private static Shape readHeader(Path header) throws IOException {
    ByteBuffer bytes = Payload.start(header, MAX_HEADER_BYTES + 1);
    if (bytes.remaining() > MAX_HEADER_BYTES) {
      throw new IOException(header + ": a header may have at most " + MAX_HEADER_BYTES + " bytes");
    }
    Matcher section = SECTION.matcher(UTF_8.decode(bytes));
    if (!section.find()) {
      throw new IOException(header + ": there is no line '# Dimensions' in ASCII or UTF-8");
    }
    String text = section.group(1).strip();
    if (section.find()) {
      throw new IOException(header + ": there is more than one line '# Dimensions'");
    }
    String[] words = text.split("[\\s\\h]+", -1);
    long[] sizes = new long[words.length];
    for (int axis = 0; axis < words.length; axis++) {
      try {
        sizes[axis] = Long.parseLong(words[axis]);
      } catch (NumberFormatException e) {
        throw new IOException(
            header
                + ": '# Dimensions' must be followed by whole numbers with spaces between them,"
                + " but the size of axis "
                + axis
                + " is not one",
            e);
      }
    }
    return Payload.shapeOf(header, sizes);
  }

  @Override
  public void write(Path name, ComplexArray array) throws IOException {
    StringBuilder text = new StringBuilder("# Dimensions\n");
    for (long size : array.shape().sizes()) {
      text.append(size).append(' ');
    }
    text.append("\n# Creator\nbartj\n");
    try (PendingFile data = new PendingFile(dataFile(name));
        PendingFile header = new PendingFile(Path.of(stem(name) + HEADER))) {
      Component.BOTH.write(data.channel(), array);
      header.write(UTF_8.encode(text.toString()));
      PendingFile.commit(data, header);
    }
  }
}
