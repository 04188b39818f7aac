package io.github.bartj.raw.reader;

import io.github.bartj.raw.reader.Readout.Kind;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.StringJoiner;
import java.util.TreeMap;
import java.util.function.ToIntFunction;
import java.util.stream.Collectors;

/** Gives each readout of a measurement its use, or the reason why it has none. */
final class Census {
  private final Map<Kind, List<Readout>> used = new EnumMap<>(Kind.class);
  private final Map<String, Integer> unused = new TreeMap<>();
  private final Kind main;
  private final int coils;
  private final int samples;
  private final int noiseSamples;

  /** The frames that the usual coils measured, if there are image lines from fewer coils too. */
  private final Set<String> frames;

  Census(Path file, List<Readout> readouts) throws IOException {
    main =
        List.of(Kind.IMAGE, Kind.CALIBRATION, Kind.NOISE).stream()
            .filter(kind -> readouts.stream().anyMatch(one -> one.use() == kind))
            .findFirst()
            .orElseThrow(
                () ->
                    new IOException(
                        file + ": the measurement has no image, calibration or noise readouts"));
    List<Readout> found = readouts.stream().filter(one -> one.use() == main).toList();
    coils = usual(found, Readout::coils);
    List<Readout> alike = found.stream().filter(one -> one.coils() == coils).toList();
    samples = usual(alike, Readout::samples);
    frames =
        alike.size() == found.size()
            ? Set.of()
            : alike.stream().map(Readout::frame).collect(Collectors.toSet());
    List<Readout> noise =
        readouts.stream().filter(one -> one.use() == Kind.NOISE && one.coils() == coils).toList();
    noiseSamples = noise.isEmpty() ? 0 : usual(noise, Readout::samples);
    boolean mixed = found.stream().anyMatch(this::isFrameOfFewerCoils);
    for (Readout readout : readouts) {
      String reason = reasonToLeaveOut(readout, mixed);
      if (reason.isEmpty()) {
        used.computeIfAbsent(readout.use(), _ -> new ArrayList<>()).add(readout);
      } else {
        unused.merge(reason, 1, Integer::sum);
      }
    }
  }

  /** The value of a property that most samples have. */
  static int usual(List<Readout> readouts, ToIntFunction<Readout> property) {
    Map<Integer, Long> counts = new TreeMap<>();
    for (Readout one : readouts) {
      counts.merge(property.applyAsInt(one), (long) one.samples() * one.coils(), Long::sum);
    }
    return counts.entrySet().stream().max(Map.Entry.comparingByValue()).orElseThrow().getKey();
  }

  static boolean lacksNoise(List<Readout> readouts) {
    return !readouts.isEmpty() && readouts.stream().noneMatch(one -> one.kind() == Kind.NOISE);
  }

  /** The noise is usually measured once, by the coil adjustment that comes first in a file. */
  static void borrowNoise(List<Readout> readouts, List<Readout> earlier) {
    int coils = usual(readouts, Readout::coils);
    earlier.stream()
        .filter(one -> one.kind() == Kind.NOISE && one.coils() == coils)
        .forEach(readouts::add);
  }

  /** The image lines, or what a measurement without any has instead. */
  List<Readout> main() {
    return of(main);
  }

  List<Readout> calibration() {
    return main == Kind.CALIBRATION ? List.of() : of(Kind.CALIBRATION);
  }

  List<Readout> of(Kind kind) {
    return used.getOrDefault(kind, List.of());
  }

  /** Counts the readouts by their use, and those without one by the reason. */
  @Override
  public String toString() {
    StringJoiner text = new StringJoiner(", ");
    used.forEach((kind, readouts) -> text.add(readouts.size() + " " + kind.label));
    if (!unused.isEmpty()) {
      int count = unused.values().stream().mapToInt(Integer::intValue).sum();
      text.add(
          unused.entrySet().stream()
              .map(reason -> reason.getValue() + " " + reason.getKey())
              .collect(Collectors.joining("; ", count + " unused (", ")")));
    }
    return text.toString();
  }

  private boolean isFrameOfFewerCoils(Readout readout) {
    return readout.use() == Kind.IMAGE
        && readout.coils() < coils
        && readout.samples() == samples
        && !frames.contains(readout.frame());
  }

  private String reasonToLeaveOut(Readout readout, boolean mixed) {
    if (!readout.kind().hasUse()) {
      return readout.kind().label;
    }
    if (readout.coils() != coils && !isFrameOfFewerCoils(readout)) {
      return "from " + readout.coils() + " coils and not " + coils;
    }
    if (readout.use() == Kind.NOISE) {
      return mixed
          ? "noise of only one of the sets of coils"
          : readout.samples() == noiseSamples ? "" : "noise of another length";
    }
    return readout.use() == main && 4 * readout.samples() <= samples ? "too short" : "";
  }
}
