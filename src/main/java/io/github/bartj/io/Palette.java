package io.github.bartj.io;

import io.github.bartj.io.Pictures.Style;
import java.util.Arrays;

/**
 * Gives numbers their colours.
 *
 * @param low with {@code high}, the window: of magnitudes for {@link Style#COMPLEX}
 */
record Palette(Style style, boolean real, double low, double high) {
  private static final double WHITE_QUANTILE = 0.995;
  private static final int QUANTILE_SAMPLES = 1 << 20;

  /** Imaginary parts below this share of the largest real one are what rounding left. */
  private static final double MOST_IMAGINARY = 1e-3;

  /** Chooses the window from an array's interleaved parts. */
  static Palette of(Style style, float[] parts) {
    boolean real = style == Style.SIGNED || style == Style.MAP;
    double imaginary = largest(parts, 1);
    if (real && imaginary > MOST_IMAGINARY * largest(parts, 0)) {
      throw new IllegalArgumentException(
          "the style %s shows real numbers, but these are complex; take their real parts or their magnitudes"
              .formatted(style.label()));
    }
    if (style == Style.PHASE) {
      return new Palette(style, false, -Math.PI, Math.PI);
    }
    real |= style == Style.GREY && imaginary == 0;
    float[] values = (real ? Component.REAL : Component.MAGNITUDE).of(parts);
    double below = reach(values, -1);
    double above = reach(values, 1);
    if (below == 0 && above == 0) {
      above = 1;
    }
    double far = Math.max(below, above);
    return style == Style.SIGNED
        ? new Palette(style, real, -far, far)
        : new Palette(style, real, -below, above);
  }

  Palette within(double least, double most) {
    return new Palette(style, real, least, most);
  }

  boolean isGrey() {
    return style == Style.GREY || style == Style.MAGNITUDE;
  }

  /** What is not a number is black, and so is the phase of zero, which has none. */
  int rgb(double x, double y) {
    double magnitude = Math.sqrt(x * x + y * y);
    if (Double.isNaN(magnitude) || (style == Style.PHASE && magnitude == 0)) {
      return 0;
    }
    return switch (style) {
      case PHASE -> onBar(Math.atan2(y, x));
      case COMPLEX -> ColourMap.CYCLIC.rgb(turn(Math.atan2(y, x)), share(magnitude));
      default -> onBar(real ? x : magnitude);
    };
  }

  /** The colour of a value on the colour bar, which for complex numbers shows the phase. */
  int onBar(double value) {
    return switch (style) {
      case GREY, MAGNITUDE -> 0x010101 * (int) Math.round(255 * share(value));
      case MAP -> ColourMap.RISING.rgb(share(value));
      case SIGNED ->
          ColourMap.DIVERGING.rgb(0.5 + 0.5 * Math.clamp(value, low, high) / Math.max(high, -low));
      case PHASE ->
          high - low < 2 * Math.PI - 0.01
              ? ColourMap.RISING.rgb(share(value)) // A part of the circle has two ends.
              : ColourMap.CYCLIC.rgb(turn(value));
      case COMPLEX -> ColourMap.CYCLIC.rgb(turn(value));
    };
  }

  private double share(double value) {
    return Math.clamp((value - low) / (high - low), 0, 1);
  }

  private static double turn(double angle) {
    double turns = angle / (2 * Math.PI) + 0.5;
    return turns - Math.floor(turns);
  }

  private static double largest(float[] parts, int first) {
    double most = 0;
    for (int i = first; i < parts.length; i += 2) {
      most = Float.isFinite(parts[i]) ? Math.max(most, Math.abs(parts[i])) : most;
    }
    return most;
  }

  /**
   * How far the values of one sign go, or 0 if there are none. Zeros are left out, so that neither
   * a mask nor undersampling shifts the window.
   */
  private static double reach(float[] values, int sign) {
    float[] sample = new float[Math.min(values.length, QUANTILE_SAMPLES)];
    int step = Math.ceilDiv(values.length, sample.length);
    int count = 0;
    for (int first = 0; first < values.length; first += step) {
      for (int i = first; i < Math.min(first + step, values.length); i++) {
        if (sign * values[i] > 0 && Float.isFinite(values[i])) {
          sample[count++] = sign * values[i];
          break;
        }
      }
    }
    Arrays.sort(sample, 0, count);
    return count == 0 ? 0 : sample[(int) (WHITE_QUANTILE * count)];
  }
}
