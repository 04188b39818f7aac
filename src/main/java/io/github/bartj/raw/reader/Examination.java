package io.github.bartj.raw.reader;

import io.github.bartj.io.ImageHeader;
import io.github.bartj.io.Label;
import io.github.bartj.io.ScanParameters;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntToDoubleFunction;
import java.util.stream.IntStream;

/** What a scan's header says that only an image's header repeats. 0 stands for unknown. */
final class Examination {
  private static final int MOST_ECHOES = 128;
  private static final double MOST_MILLISECONDS = 1e6;

  private final Map<Label, String> labels = new EnumMap<>(Label.class);
  private List<Double> echoTimes = List.of();
  private double repetitionTime;
  private double flipAngle;
  private double fieldStrength;

  /** Takes milliseconds, with the echo times by their counter, and degrees. */
  void time(double repetition, IntToDoubleFunction echo, double flip) {
    repetitionTime = plausible(repetition, MOST_MILLISECONDS);
    echoTimes =
        IntStream.range(0, MOST_ECHOES)
            .mapToDouble(counter -> plausible(echo.applyAsDouble(counter), MOST_MILLISECONDS))
            .takeWhile(time -> time > 0)
            .boxed()
            .toList();
    flipAngle = plausible(flip, 360);
  }

  void field(double tesla) {
    fieldStrength = plausible(tesla, 30);
  }

  /** Leaves out what has not the label's form, such as a date that an anonymiser crossed out. */
  void name(Label label, String text) {
    if (!text.isEmpty() && label.accepts(text)) {
      labels.put(label, text);
    }
  }

  /** Takes the counters of the echoes that were measured. */
  ImageHeader header(List<Integer> echoes, double thickness) {
    List<Double> times =
        echoes.stream().allMatch(counter -> counter < echoTimes.size())
            ? echoes.stream().map(echoTimes::get).toList()
            : List.of();
    return ImageHeader.of(null)
        .with(new ScanParameters(repetitionTime, times, flipAngle, fieldStrength, thickness))
        .with(labels);
  }

  private static double plausible(double value, double most) {
    return value > 0 && value < most ? value : 0;
  }
}
