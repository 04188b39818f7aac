package io.github.bartj.raw.reader;

import io.github.bartj.raw.source.Obstacle;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Twix's raw-data correction factors. A scanner records the central lines at a lower gain and marks
 * them, and each coil's complex factor gives them the others' gain.
 */
final class CoilGains {
  private static final String PAIR = "\\s*+\\{([^{}<]*+)}\\s*+\\{([^{}<]*+)}\\s*+}";
  private static final Pattern BY_CHANNEL = Pattern.compile("\\s*+\\{" + PAIR);

  /** A coil's name and the scale of its Fourier transform come first. */
  private static final Pattern BY_ELEMENT =
      Pattern.compile("\\s*+\\{\\s*+\\{\\s*+\"[^\"]*+\"\\s*+}\\s*+\\{[^{}]*+}" + PAIR);

  /** The list follows the description of its entries within so many characters. */
  private static final int REACH = 2000;

  private final String text;
  private final Map<Integer, Optional<float[]>> byCoils = new HashMap<>();
  private int requests;

  CoilGains(String text) {
    this.text = text;
  }

  /** The real and imaginary parts for a marked readout, if the protocol has them. */
  float @Nullable [] request(int coils) {
    requests++;
    return byCoils.computeIfAbsent(coils, this::find).orElse(null);
  }

  void describe(List<Readout> readouts, Protocol protocol) {
    long applied = readouts.stream().filter(one -> one.gains() != null).count();
    if (applied > 0) {
      protocol.facts.put("gain", "corrected in " + applied + " readouts");
    }
    // A gain that all lines share only weights the coils.
    long lines = readouts.stream().filter(one -> one.use() == Readout.Kind.IMAGE).count();
    if (applied < requests && requests < lines) {
      protocol.obstacles.add(
          Obstacle.of(
              "some lines were recorded at another gain, but the header lacks their raw-data"
                  + " correction factors; give a method to take them as they are",
              Obstacle.METHOD));
    }
  }

  private Optional<float[]> find(int coils) {
    return Stream.of(
            list("\"axRawDataCorrectionFactor\">", BY_CHANNEL, coils),
            list("\"dRawDataCorrectionFactorIm\">", BY_ELEMENT, coils))
        .flatMap(Optional::stream)
        .findFirst();
  }

  /** The first list after the key that has a factor for each coil. */
  private Optional<float[]> list(String key, Pattern entry, int coils) {
    Matcher matcher = entry.matcher(text);
    for (int at = text.indexOf(key); at >= 0; at = text.indexOf(key, at + 1)) {
      List<Double> parts = new ArrayList<>();
      boolean more = matcher.region(at, Math.min(text.length(), at + REACH)).find();
      for (; more; more = matcher.region(matcher.end(), text.length()).lookingAt()) {
        double real = Protocol.number(matcher.group(1).strip());
        double imaginary = Protocol.number(matcher.group(2).strip());
        if (Math.hypot(real, imaginary) > 0) {
          parts.addAll(List.of(real, imaginary));
        }
      }
      if (parts.size() == 2 * coils) {
        float[] gains = new float[parts.size()];
        for (int i = 0; i < gains.length; i++) {
          gains[i] = parts.get(i).floatValue();
        }
        return Optional.of(gains);
      }
    }
    return Optional.empty();
  }
}
