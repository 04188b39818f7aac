package io.github.bartj.io;

import java.util.List;
import java.util.stream.DoubleStream;

/**
 * How a scan was measured, as far as an image's header tells it. 0 stands for unknown.
 *
 * @param repetitionTime in milliseconds
 * @param echoTimes in milliseconds, one for each position along the image's echo axis; or none
 * @param flipAngle in degrees
 * @param fieldStrength in tesla
 * @param sliceThickness of a 2D slice, in millimetres; the step between slices may be another
 */
public record ScanParameters(
    double repetitionTime,
    List<Double> echoTimes,
    double flipAngle,
    double fieldStrength,
    double sliceThickness) {
  /** Says nothing. */
  public static final ScanParameters UNKNOWN = new ScanParameters(0, List.of(), 0, 0, 0);

  /** Refuses numbers that are negative or not finite. */
  public ScanParameters {
    echoTimes = List.copyOf(echoTimes);
    if (!DoubleStream.concat(
            DoubleStream.of(repetitionTime, flipAngle, fieldStrength, sliceThickness),
            echoTimes.stream().mapToDouble(time -> time))
        .allMatch(value -> value >= 0 && Double.isFinite(value))) {
      throw new IllegalArgumentException("a scan's parameters must be finite, and 0 or more");
    }
  }

  /** Returns the same with other echo times. */
  public ScanParameters withEchoTimes(List<Double> milliseconds) {
    return new ScanParameters(
        repetitionTime, milliseconds, flipAngle, fieldStrength, sliceThickness);
  }
}
