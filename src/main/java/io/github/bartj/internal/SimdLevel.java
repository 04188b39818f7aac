package io.github.bartj.internal;

import java.io.BufferedReader;
import java.io.FileReader;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;

/** The x86-64 instruction-set levels, oldest first. */
public enum SimdLevel {
  V1("x86-64", 128),
  V2("x86-64-v2", 128, "cx16", "lahf_lm", "popcnt", "pni", "sse4_1", "sse4_2", "ssse3"),
  V3("x86-64-v3", 256, "avx", "avx2", "bmi1", "bmi2", "f16c", "fma", "abm", "movbe", "xsave"),
  V4("x86-64-v4", 512, "avx512f", "avx512bw", "avx512cd", "avx512dq", "avx512vl");

  private static final SimdLevel NEWEST = detect();

  private final String label;
  private final int vectorBits;

  @SuppressWarnings("ImmutableEnumChecker") // List.of is immutable
  private final List<String> addedFlags;

  SimdLevel(String label, int vectorBits, String... addedFlags) {
    this.label = label;
    this.vectorBits = vectorBits;
    this.addedFlags = List.of(addedFlags);
  }

  /** The newest level that this processor runs. */
  public static SimdLevel newest() {
    return NEWEST;
  }

  /** The level with this label, if this processor runs it. */
  public static SimdLevel parse(String label) {
    List<String> choices = new ArrayList<>();
    for (SimdLevel level : values()) {
      if (level.compareTo(NEWEST) <= 0) {
        if (level.label.equals(label)) {
          return level;
        }
        choices.add(level.label);
      }
    }
    throw new IllegalArgumentException(
        "'"
            + label
            + "' is no level that this processor runs; the choices are "
            + String.join(", ", choices));
  }

  public String label() {
    return label;
  }

  public int vectorBits() {
    return vectorBits;
  }

  public boolean hasFma() {
    return compareTo(V3) >= 0;
  }

  private static SimdLevel detect() {
    List<String> flags = processorFlags();
    SimdLevel newest = V1;
    for (SimdLevel level : values()) {
      if (!flags.containsAll(level.addedFlags)) {
        break;
      }
      newest = level;
    }
    return newest;
  }

  private static List<String> processorFlags() {
    try (var lines = new BufferedReader(new FileReader("/proc/cpuinfo", StandardCharsets.UTF_8))) {
      for (String line = lines.readLine(); line != null; line = lines.readLine()) {
        if (line.startsWith("flags")) {
          return List.of(line.split(" ", -1));
        }
      }
      return List.of();
    } catch (IOException e) {
      return List.of(); // The baseline runs everywhere.
    }
  }
}
