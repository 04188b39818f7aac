package io.github.bartj.quant;

import java.util.DoubleSummaryStatistics;
import java.util.Optional;
import java.util.stream.DoubleStream;

/**
 * One unknown of a {@link SignalModel}.
 *
 * @param name such as "R1". A rate in 1/s whose name starts with R also gives a map of its time,
 *     such as "T1".
 * @param unit such as "1/s"; empty for a pure number and for the data's own units
 * @param start a neutral value
 * @param typical a positive size, about as large as the differences that matter
 * @param lower the least real part, which may be infinite
 * @param upper the largest real part, which may be infinite
 */
public record Parameter(
    String name, String unit, Kind kind, double start, double typical, double lower, double upper) {
  static final String PER_SECOND = "1/s";

  /** What numbers a parameter takes. */
  public enum Kind {
    /** Complex and in the data's units. The signal is linear in the amplitudes. */
    AMPLITUDE,
    /** Real. */
    REAL,
    /** Complex, with a complex derivative. */
    COMPLEX
  }

  /** Checks the numbers. */
  public Parameter {
    if (!(lower < upper && start >= lower && start <= upper && Double.isFinite(start))) {
      throw new IllegalArgumentException(
          "the start "
              + start
              + " of "
              + name
              + " does not lie in a range from "
              + lower
              + " up to "
              + upper);
    }
    if (!(typical > 0 && Double.isFinite(typical))) {
      throw new IllegalArgumentException(
          "the typical size of " + name + " must be positive, but is " + typical);
    }
    if (kind == Kind.AMPLITUDE && (Double.isFinite(lower) || Double.isFinite(upper))) {
      throw new IllegalArgumentException(
          "the amplitude " + name + " is complex and takes no bounds");
    }
  }

  /** Returns a complex factor of the signal, or of one of its terms. */
  public static Parameter amplitude(String name) {
    return new Parameter(
        name, "", Kind.AMPLITUDE, 1, 1, Double.NEGATIVE_INFINITY, Double.POSITIVE_INFINITY);
  }

  /**
   * Returns a real parameter with finite bounds. A fit searches between them, in equal ratios if
   * they are positive.
   */
  public static Parameter real(String name, String unit, double lower, double upper) {
    if (!(lower < upper && Double.isFinite(upper - lower))) {
      throw new IllegalArgumentException(
          name + " needs finite bounds in rising order, not " + lower + " and " + upper);
    }
    double middle = lower > 0 ? Math.sqrt(lower * upper) : (lower + upper) / 2;
    return new Parameter(
        name, unit, Kind.REAL, middle, lower > 0 ? middle : (upper - lower) / 2, lower, upper);
  }

  /** A rate of decay, bounded well outside what samples at these times can tell. */
  static Parameter decay(String name, String unit, double[] times) {
    DoubleSummaryStatistics positive =
        DoubleStream.of(times).filter(t -> t > 0).summaryStatistics();
    // A single echo at time 0 can be simulated, though not fitted.
    positive.accept(positive.getCount() == 0 ? 1 : positive.getMax());
    double typical = 1 / positive.getAverage();
    return new Parameter(
        name, unit, Kind.REAL, typical, typical, 1e-3 / positive.getMax(), 8 / positive.getMin());
  }

  /** Returns whether only the real part counts. */
  public boolean isReal() {
    return kind == Kind.REAL;
  }

  /** Returns this parameter with other bounds. */
  public Parameter within(double least, double most) {
    return new Parameter(
        name, unit, kind, Math.max(least, Math.min(start, most)), typical, least, most);
  }

  /** Returns this parameter with an imaginary part, which turns a rate into a frequency too. */
  public Parameter asComplex() {
    return new Parameter(name, unit, isReal() ? Kind.COMPLEX : kind, start, typical, lower, upper);
  }

  /** A value near the start at which no term vanishes by symmetry, and another for each index. */
  double offStart(int index) {
    double distance = Math.min(typical, upper - lower) / (7 + index);
    return start + distance <= upper ? start + distance : start - distance;
  }

  boolean isAmplitude() {
    return kind == Kind.AMPLITUDE;
  }

  Parameter startingAt(double value) {
    return new Parameter(name, unit, kind, value, typical, lower, upper);
  }

  /** The name of the reciprocal, if this is a rate of relaxation. */
  Optional<String> timeName() {
    return unit.equals(PER_SECOND) && name.startsWith("R")
        ? Optional.of("T" + name.substring(1))
        : Optional.empty();
  }
}
