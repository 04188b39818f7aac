package io.github.bartj.testing;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** Writes Pulseq 1.4 or 1.5. Times are in microseconds, and each method returns its event's ID. */
public final class SequenceWriter {
  private static final List<String> EXTENSIONS = List.of("LABELSET", "LABELINC", "ROTATIONS");

  private final int minor;
  private final String definitions;
  private final Map<String, List<String>> sections = new LinkedHashMap<>();
  private int ids;

  public SequenceWriter(int minor, String... definitions) {
    this.minor = minor;
    this.definitions = String.join("\n", definitions);
    for (String name : List.of("BLOCKS", "RF", "GRADIENTS", "TRAP", "ADC", "EXTENSIONS")) {
      sections.put("[" + name + "]", new ArrayList<>());
    }
    EXTENSIONS.forEach(name -> sections.put(heading(name), new ArrayList<>()));
    sections.put("[SHAPES]", new ArrayList<>());
  }

  /** A rectangular pulse from 100 to 300, which acts at 200. */
  public int pulse(double degrees, double frequency, double phase, char use) {
    double amplitude = degrees / 360 / 200e-6;
    String shapes = shape(2, 1, 1) + " " + shape(2, 0, 0) + " " + shape(2, 0, 200);
    return minor == 4
        ? add("[RF]", amplitude, shapes, 100, frequency, phase)
        : add("[RF]", amplitude, shapes, 100, 100, 0, 0, frequency, phase, use);
  }

  public int trapezoid(double amplitude, int ramp, int flat, int delay) {
    return add("[TRAP]", amplitude, ramp, flat, ramp, delay);
  }

  /** A trapezoid of 400 with this area in 1/m. */
  public int lobe(double area) {
    return trapezoid(area / 300e-6, 100, 200, 0);
  }

  public int shaped(double amplitude, double first, double last, int shape, int times, int delay) {
    return minor == 4
        ? add("[GRADIENTS]", amplitude, shape, times, delay)
        : add("[GRADIENTS]", amplitude, first, last, shape, times, delay);
  }

  public int adc(int samples, int dwell, int delay) {
    return minor == 4
        ? add("[ADC]", samples, 1000 * dwell, delay, 0, 0)
        : add("[ADC]", samples, 1000 * dwell, delay, 0, 0, 0, 0, 0);
  }

  /** The values are compressed unless there are as many as samples. */
  public int shape(int samples, double... values) {
    String lines =
        Arrays.stream(values).mapToObj(String::valueOf).collect(Collectors.joining("\n"));
    rows("[SHAPES]").add("\nshape_id " + ++ids + "\nnum_samples " + samples + "\n" + lines);
    return ids;
  }

  /** Puts a row of LABELSET, LABELINC or ROTATIONS before a chain, or before 0. */
  public int extension(String name, String row, int next) {
    return add("[EXTENSIONS]", EXTENSIONS.indexOf(name) + 1, add(heading(name), row), next);
  }

  public void block(int duration, int pulse, int x, int y, int z, int adc, int extension) {
    add("[BLOCKS]", duration / 10, pulse, x, y, z, adc, extension);
  }

  public String signature() {
    try {
      byte[] text = text().getBytes(ISO_8859_1);
      return HexFormat.of().formatHex(MessageDigest.getInstance("MD5").digest(text));
    } catch (NoSuchAlgorithmException e) {
      throw new IllegalStateException(e);
    }
  }

  public Path write(Path file) throws IOException {
    return Files.writeString(file, text() + "\n[SIGNATURE]\nType md5\nHash " + signature() + "\n");
  }

  /** All but the signature. */
  public String text() {
    StringBuilder text = new StringBuilder("# Secret\n[VERSION]\nmajor 1\nminor " + minor);
    text.append("\nrevision 0\n\n[DEFINITIONS]\nName Secret\nAdcRasterTime 1e-07\n")
        .append("BlockDurationRaster 1e-05\nGradientRasterTime 1e-05\n")
        .append("RadiofrequencyRasterTime 1e-06\n")
        .append(definitions);
    sections.forEach((name, rows) -> text.append("\n\n" + name + "\n" + String.join("\n", rows)));
    return text + "\n";
  }

  private static String heading(String extension) {
    return "extension " + extension + " " + (EXTENSIONS.indexOf(extension) + 1);
  }

  private List<String> rows(String section) {
    return sections.computeIfAbsent(section, _ -> new ArrayList<>());
  }

  private int add(String section, Object... columns) {
    String row = Arrays.stream(columns).map(String::valueOf).collect(Collectors.joining(" "));
    rows(section).add(++ids + " " + row);
    return ids;
  }
}
