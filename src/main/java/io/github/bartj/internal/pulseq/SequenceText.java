package io.github.bartj.internal.pulseq;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.github.bartj.internal.files.InputFile;
import java.io.IOException;
import java.nio.file.Path;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.Iterator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.StringTokenizer;

/** A .seq file as sections of rows, which can be read in any order. */
final class SequenceText {
  private static final int MAX_BYTES = 1 << 28;
  private static final int MAX_COLUMNS = 1 << 12;
  private static final Map<String, String> DIGESTS =
      Map.of("md5", "MD5", "sha1", "SHA-1", "sha256", "SHA-256");

  private final Path file;
  private final String text;

  /** Takes the rows of a section in turn. */
  @FunctionalInterface
  interface Rows {
    void accept(Row row) throws IOException;
  }

  SequenceText(Path file) throws IOException {
    this.file = file;
    try (InputFile input = new InputFile(file)) {
      if (input.size() > MAX_BYTES) {
        throw input.failure("is larger than 256 MiB, the limit for a sequence");
      }
      text = new String(input.read(0, (int) input.size(), "its text").array(), ISO_8859_1);
    }
  }

  /** Hands over a section's lines, without comments and blank ones. */
  void read(String section, Rows rows) throws IOException {
    int start = start(section);
    if (start < 0) {
      return;
    }
    int line = 1 + (int) text.chars().limit(start).filter(c -> c == '\n').count();
    Iterator<String> lines = text.substring(start, end(start)).lines().skip(1).iterator();
    while (lines.hasNext()) {
      line++;
      List<String> words = new ArrayList<>();
      StringTokenizer tokens = new StringTokenizer(lines.next());
      while (tokens.hasMoreTokens() && words.size() < MAX_COLUMNS) {
        words.add(tokens.nextToken());
      }
      if (!words.isEmpty() && !words.getFirst().startsWith("#")) {
        rows.accept(new Row(file, line, words));
      }
    }
  }

  /** The rows of a section by their first word. */
  Map<String, Row> keyed(String section) throws IOException {
    Map<String, Row> rows = new HashMap<>();
    read(section, row -> rows.put(row.word(0), row));
    return rows;
  }

  /** The hash that the file gives for itself, if any. A text that belies it is refused. */
  Optional<String> signature() throws IOException {
    Map<String, Row> rows = keyed("SIGNATURE");
    Row hash = rows.get("Hash");
    Row type = rows.get("Type");
    if (hash == null || type == null) {
      return Optional.empty();
    }
    String algorithm = DIGESTS.get(type.word(1).toLowerCase(Locale.ROOT));
    if (algorithm == null) {
      throw type.damaged("names no known kind of hash");
    }
    String stated = hash.word(1).toLowerCase(Locale.ROOT);
    String signed = text.substring(0, start("SIGNATURE"));
    // Windows and Git change the ends of lines after the hash is taken.
    for (String version : List.of(signed.replace("\r\n", "\n"), signed)) {
      if (digest(algorithm, version.substring(0, Math.max(0, version.length() - 1)))
          .equals(stated)) {
        return Optional.of(stated);
      }
    }
    throw failure("is damaged, or was edited after it was signed: its text has another hash");
  }

  IOException failure(String problem) {
    return new IOException(file + ": " + problem);
  }

  private static String digest(String algorithm, String text) {
    try {
      return HexFormat.of()
          .formatHex(MessageDigest.getInstance(algorithm).digest(text.getBytes(ISO_8859_1)));
    } catch (NoSuchAlgorithmException e) {
      throw new IllegalStateException(e);
    }
  }

  private int start(String section) {
    String heading = "[" + section + "]";
    int later = text.indexOf("\n" + heading);
    return text.startsWith(heading) ? 0 : later < 0 ? -1 : later + 1;
  }

  private int end(int start) {
    int next = text.indexOf("\n[", start);
    return next < 0 ? text.length() : next;
  }
}
