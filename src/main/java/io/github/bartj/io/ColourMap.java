package io.github.bartj.io;

import java.util.function.DoubleFunction;

/**
 * Colours for the numbers from 0 to 1. Each map is a path through Ottosson's colour space Oklab,
 * walked at an even pace, so that equal steps in value look equally large.
 */
enum ColourMap {
  /** From dark violet through teal to yellow, with lightness rising throughout. */
  RISING(t -> Colour.of(0.28 + 0.65 * t, 0.125 - 0.04 * Math.sin(Math.PI * t), 310 - 205 * t)),
  /** From blue through white to red, as light on either side. */
  DIVERGING(
      t -> {
        double far = Math.abs(2 * t - 1);
        return Colour.of(0.98 - 0.5 * far, 0.16 * far, t < 0.5 ? 262 : 28);
      }),
  /** A circle of hues of one lightness, so that a wrap of the phase shows no edge. */
  CYCLIC(t -> Colour.of(0.75, 0.125, 205 + 360 * t));

  /** Odd, so that one level is the middle; and a GIF's palette has room left for text. */
  private static final int LEVELS = 223;

  private static final int FINE_STEPS = 4096;

  private record Colour(double lightness, double a, double b) {
    static Colour of(double lightness, double chroma, double degrees) {
      double hue = Math.toRadians(degrees);
      return new Colour(lightness, chroma * Math.cos(hue), chroma * Math.sin(hue));
    }

    double distance(Colour other) {
      return Math.hypot(lightness - other.lightness, Math.hypot(a - other.a, b - other.b));
    }

    /** In sRGB. Scaling all three coordinates darkens a colour and keeps its hue. */
    int rgb(double brightness) {
      double l = cube(brightness * (lightness + 0.3963377774 * a + 0.2158037573 * b));
      double m = cube(brightness * (lightness - 0.1055613458 * a - 0.0638541728 * b));
      double s = cube(brightness * (lightness - 0.0894841775 * a - 1.2914855480 * b));
      return encoded(4.0767416621 * l - 3.3077115913 * m + 0.2309699292 * s) << 16
          | encoded(-1.2684380046 * l + 2.6097574011 * m - 0.3413193965 * s) << 8
          | encoded(-0.0041960863 * l - 0.7034186147 * m + 1.7076147010 * s);
    }

    private static double cube(double x) {
      return x * x * x;
    }

    private static int encoded(double linear) {
      double value =
          linear > 0.0031308 ? 1.055 * Math.pow(linear, 1 / 2.4) - 0.055 : 12.92 * linear;
      return Math.clamp(Math.round(255 * value), 0, 255);
    }
  }

  @SuppressWarnings("ImmutableEnumChecker")
  private final Colour[] colours = new Colour[LEVELS];

  @SuppressWarnings("ImmutableEnumChecker")
  private final int[] bright = new int[LEVELS];

  ColourMap(DoubleFunction<Colour> path) {
    double[] walked = new double[FINE_STEPS + 1];
    for (int i = 1; i <= FINE_STEPS; i++) {
      Colour here = path.apply((double) i / FINE_STEPS);
      walked[i] = walked[i - 1] + here.distance(path.apply((i - 1.0) / FINE_STEPS));
    }
    for (int level = 0, i = 0; level < LEVELS; level++) {
      while (i < FINE_STEPS && walked[i] < walked[FINE_STEPS] * level / (LEVELS - 1)) {
        i++;
      }
      colours[level] = path.apply((double) i / FINE_STEPS);
      bright[level] = colours[level].rgb(1);
    }
  }

  int rgb(double position) {
    return bright[level(position)];
  }

  /** The colour at a brightness from 0 to 1. */
  int rgb(double position, double brightness) {
    return colours[level(position)].rgb(brightness);
  }

  private static int level(double position) {
    return Math.clamp(Math.round(position * (LEVELS - 1)), 0, LEVELS - 1);
  }
}
