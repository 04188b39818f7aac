package io.github.bartj.raw.reader;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.github.bartj.internal.files.InputFile;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.DoubleStream;

/**
 * The files acqp and method of a ParaVision scan. Each entry is {@code ##$Name=value}; an array has
 * its sizes there, and its elements on the following lines.
 */
final class BrukerParameters {
  private static final int MAX_BYTES = 1 << 26;
  private static final Pattern COMMENT = Pattern.compile("(?m)^\\$\\$.*+$");
  private static final Pattern SIZES = Pattern.compile("\\( [\\d, ]++\\)\\h*+\\R");

  /** A number, or a run of one as in {@code @12*(0.5)}. */
  private static final Pattern ELEMENT =
      Pattern.compile("@(\\d{1,9})\\*\\(\\s*+([^\\s)]++)\\s*+\\)|[^\\s(),]++");

  private final Path folder;
  private final Map<String, String> values = new HashMap<>();

  BrukerParameters(Path data) throws IOException {
    folder = data.toAbsolutePath().resolveSibling("").normalize();
    for (String name : List.of("acqp", "method")) {
      if (!Files.exists(data.resolveSibling(name))) {
        throw new IOException(data + ": a Bruker scan needs the file " + name + " beside it");
      }
      read(data.resolveSibling(name));
    }
  }

  boolean has(String name) {
    return values.containsKey(name);
  }

  /** A value as it stands, or "" if there is none. */
  String text(String name) {
    return values.getOrDefault(name, "");
  }

  /** The elements of an array, which is empty if there is no such entry. */
  double[] numbers(String name) throws IOException {
    DoubleStream.Builder numbers = DoubleStream.builder();
    Matcher element = ELEMENT.matcher(text(name));
    for (long count = 0; element.find(); ) {
      boolean run = element.group(1) != null;
      int repeats = run ? Integer.parseInt(element.group(1)) : 1;
      double value = parsed(name, element.group(run ? 2 : 0));
      count += repeats;
      if (count > Readout.MAX_COUNT) {
        throw damaged(name + " has more than 2^24 elements");
      }
      DoubleStream.generate(() -> value).limit(repeats).forEach(numbers);
    }
    return numbers.build().toArray();
  }

  /** The elements of an array that must have so many. */
  double[] numbers(String name, int count) throws IOException {
    double[] numbers = numbers(name);
    if (numbers.length != count) {
      throw damaged(name + " has " + numbers.length + " elements, not " + count);
    }
    return numbers;
  }

  /** The first element of an entry, or a default if there is none. */
  double number(String name, double otherwise) throws IOException {
    Matcher element = ELEMENT.matcher(text(name));
    return element.find()
        ? parsed(name, element.group(element.group(1) != null ? 2 : 0))
        : otherwise;
  }

  /** An entry that counts something, and is 1 if it is absent. */
  int count(String name) throws IOException {
    return counted(name, number(name, 1));
  }

  int counted(String name, double value) throws IOException {
    if (value < 1 || value > Character.MAX_VALUE || value != Math.rint(value)) {
      throw damaged(name + " has " + value + ", which is no count from 1 to 65535");
    }
    return (int) value;
  }

  IOException damaged(String problem) {
    return new IOException(folder + ": its acqp or method is damaged: " + problem);
  }

  private double parsed(String name, String word) throws IOException {
    try {
      double value = Double.parseDouble(word);
      if (Double.isFinite(value)) {
        return value;
      }
    } catch (NumberFormatException _) {
      // Refused below, without the word, which may be anybody's name.
    }
    throw damaged(name + " holds something other than numbers");
  }

  private void read(Path file) throws IOException {
    try (InputFile input = new InputFile(file)) {
      if (input.size() > MAX_BYTES) {
        throw input.failure("is larger than 64 MiB, the limit for a list of parameters");
      }
      String text = new String(input.read(0, (int) input.size(), "its text").array(), ISO_8859_1);
      if (!text.contains("\n##END=")) {
        throw input.failure("is cut short, or is not ParaVision's: it has no ##END");
      }
      for (String entry : COMMENT.matcher(text).replaceAll("").split("\n##", -1)) {
        int equals = entry.indexOf('=');
        if (entry.startsWith("$") && equals > 0) {
          Matcher sizes = SIZES.matcher(entry).region(equals + 1, entry.length());
          int start = sizes.lookingAt() ? sizes.end() : equals + 1;
          values.put(entry.substring(1, equals), entry.substring(start).strip());
        }
      }
    }
  }
}
