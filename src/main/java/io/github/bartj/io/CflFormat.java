package io.github.bartj.io;

import static java.nio.ByteOrder.LITTLE_ENDIAN;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.github.bartj.array.ComplexArray;
import io.github.bartj.array.Shape;
import io.github.bartj.internal.files.CflPair;
import io.github.bartj.internal.files.ElementType;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** BART's pair of files: the sizes as text in {@code .hdr}, and complex64 in {@code .cfl}. */
final class CflFormat implements PlainFormat {
  private static final int MAX_HEADER_BYTES = 1 << 20;

  /** BART refuses a header whose command runs past 4096 bytes, and a character takes up to 3. */
  private static final int MAX_COMMAND_LENGTH = 1200;

  private static final Pattern SECTION =
      Pattern.compile("(?im)^\uFEFF?\\h*#\\h*Dimensions\\h*:?([^#]*)");
  private static final Pattern LINE_BREAK = Pattern.compile("[\\v\\x00]");
  private static final Pattern SPECIAL = Pattern.compile("[\\\\'\"$]");

  @Override
  public String name() {
    return "BART";
  }

  @Override
  public List<String> extensions() {
    return CflPair.EXTENSIONS;
  }

  @Override
  public Payload locate(Path name) throws IOException {
    CflPair pair = CflPair.toRead(name);
    Shape shape = readHeader(pair.header());
    Path data = pair.data();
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
  public void write(OutputFiles outputs, Path name, ComplexArray array) throws IOException {
    StringBuilder text = new StringBuilder("# Dimensions\n");
    for (long size : array.shape().sizes()) {
      text.append(size).append(' ');
    }
    if (!outputs.commandWords().isEmpty()) {
      text.append("\n# Command\n").append(commandLine(outputs.commandWords()));
    }
    text.append("\n# Creator\nbartj\n");
    CflPair pair = CflPair.toWrite(name);
    Component.BOTH.write(outputs.open(pair.data()).channel(), array);
    outputs.open(pair.header()).write(UTF_8.encode(text.toString()));
  }

  /** Quotes as BART does, but keeps to one line, so that no word can pass for a section. */
  private static String commandLine(List<String> words) {
    StringBuilder line = new StringBuilder();
    for (String word : words) {
      String text = SPECIAL.matcher(LINE_BREAK.matcher(word).replaceAll(" ")).replaceAll("'$0");
      boolean quoted = text.contains(" ") || text.contains("\t") || text.contains("'");
      line.append(quoted ? '"' + text + '"' : text).append(' ');
    }
    return line.length() > MAX_COMMAND_LENGTH
        ? line.substring(0, MAX_COMMAND_LENGTH) + "..."
        : line.toString();
  }
}
