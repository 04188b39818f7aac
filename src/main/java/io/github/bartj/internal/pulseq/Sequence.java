package io.github.bartj.internal.pulseq;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.github.bartj.internal.files.InputFile;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;

/** A sequence in the text format of Pulseq 1.4 or 1.5, as the ADC events that it plays. */
public final class Sequence {
  public static final int MAX_ACQUISITIONS = 1 << 22;

  private static final int HEAD_BYTES = 1 << 12;
  private static final String BINARY = "\u0001pulseq\u0002";

  private final Path file;
  private final String version;
  private final Optional<String> signature;
  private final double[] field = new double[3];
  private final List<Acquisition> acquisitions;
  private final double duration;
  private final int shots;

  private Sequence(Path file) throws IOException {
    this.file = file;
    SequenceText text = new SequenceText(file);
    Map<String, Row> numbers = text.keyed("VERSION");
    if (numbers.isEmpty()) {
      throw text.failure("is not a Pulseq sequence in the text format: it has no [VERSION]");
    }
    int major = required(text, numbers, "major").whole(1);
    int minor = required(text, numbers, "minor").whole(1);
    version = major + "." + minor;
    if (major != 1 || minor < 4 || minor > 5) {
      throw text.failure("is Pulseq " + version + ", but only 1.4 and 1.5 are read");
    }
    signature = text.signature();
    Map<String, Row> definitions = text.keyed("DEFINITIONS");
    Row needed = definitions.get("RequiredExtensions");
    if (needed != null && !needed.words().stream().skip(1).allMatch(Extensions.KNOWN::contains)) {
      throw text.failure("requires an unknown extension in line " + needed.line());
    }
    Row lengths = definitions.get("FOV");
    for (int axis = 0; lengths != null && axis < Math.min(3, lengths.words().size() - 1); axis++) {
      field[axis] = Math.max(0, lengths.number(axis + 1));
    }
    // The specification asks for metres, but older scripts give millimetres.
    double unit = Arrays.stream(field).anyMatch(length -> length > 2) ? 1e-3 : 1;
    Arrays.setAll(field, axis -> unit * field[axis]);
    Events events =
        new Events(
            text,
            minor == 5,
            required(text, definitions, "RadiofrequencyRasterTime").time(1, 1),
            required(text, definitions, "GradientRasterTime").time(1, 1));
    double raster = required(text, definitions, "BlockDurationRaster").time(1, 1);
    Playback playback = new Playback(events, new Extensions(text), raster);
    text.read(
        "BLOCKS",
        block -> {
          playback.play(block);
          if (playback.acquisitions.size() > MAX_ACQUISITIONS) {
            throw text.failure("exceeds the limit of 2^22 ADC events");
          }
        });
    acquisitions = List.copyOf(playback.acquisitions);
    duration = playback.duration();
    shots = playback.shots();
  }

  public static Sequence read(Path file) throws IOException {
    return new Sequence(file);
  }

  /** Whether a file starts as a sequence does, in any version. */
  public static boolean recognises(Path file) throws IOException {
    if (!Files.isRegularFile(file)) {
      return false;
    }
    try (InputFile input = new InputFile(file)) {
      int bytes = (int) Math.min(HEAD_BYTES, input.size());
      String head = new String(input.read(0, bytes, "its start").array(), ISO_8859_1);
      return head.startsWith(BINARY) || (head.contains("[VERSION]") && head.contains("major"));
    }
  }

  /** The files in a folder that end with a signature, in the order of their names. */
  public static List<Path> signed(Path folder, String signature) throws IOException {
    List<Path> found = new ArrayList<>();
    try (var files = Files.newDirectoryStream(folder)) {
      for (Path file : files) {
        if (Files.isRegularFile(file) && Files.isReadable(file)) {
          try (InputFile input = new InputFile(file)) {
            int bytes = (int) Math.min(HEAD_BYTES, input.size());
            byte[] end = input.read(input.size() - bytes, bytes, "its end").array();
            String tail = new String(end, ISO_8859_1);
            if (tail.contains("[SIGNATURE]") && tail.contains(signature)) {
              found.add(file);
            }
          }
        }
      }
    }
    return found.stream().sorted().toList();
  }

  public Path file() {
    return file;
  }

  public String version() {
    return version;
  }

  /** The hash of the text, in lower case, if the file is signed. */
  public Optional<String> signature() {
    return signature;
  }

  /** The stated field of view along x, y or z, or 0. */
  public double field(int axis) {
    return field[axis];
  }

  public double duration() {
    return duration;
  }

  /** The ADC events of one run. */
  public List<Acquisition> acquisitions() {
    return acquisitions;
  }

  /**
   * The ADC events of as many runs as give so many samples, or none if no number of runs does. A
   * scanner can repeat a sequence, and plays the parts labelled ONCE only first or last.
   */
  public List<Acquisition> acquisitionsFor(long samples, Predicate<Acquisition> counted) {
    List<Acquisition> events = acquisitions.stream().filter(counted).toList();
    long single = events.stream().mapToLong(Acquisition::samples).sum();
    List<Acquisition> repeated = events.stream().filter(one -> one.label(Label.ONCE) == 0).toList();
    long each = repeated.stream().mapToLong(Acquisition::samples).sum();
    long runs = 1 + (each == 0 ? 0 : (samples - single) / each);
    if (runs < 1
        || single + (runs - 1) * each != samples
        || runs * repeated.size() > MAX_ACQUISITIONS) {
      return List.of();
    }
    List<Acquisition> all = new ArrayList<>();
    for (int run = 0; run < runs; run++) {
      for (Acquisition one : events) {
        int once = one.label(Label.ONCE);
        if (once == 0 || run == (once == 1 ? 0 : runs - 1)) {
          all.add(run == 0 ? one : one.later(run * shots));
        }
      }
    }
    return all;
  }

  private static Row required(SequenceText text, Map<String, Row> rows, String key)
      throws IOException {
    Row row = rows.get(key);
    if (row == null) {
      throw text.failure("is cut short or damaged: it does not define " + key);
    }
    return row;
  }
}
