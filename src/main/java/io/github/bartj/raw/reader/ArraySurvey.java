package io.github.bartj.raw.reader;

import io.github.bartj.array.ArrayMath;
import io.github.bartj.array.Axis;
import io.github.bartj.array.ComplexArray;
import io.github.bartj.array.Device;
import io.github.bartj.array.Shape;
import io.github.bartj.fft.Fft;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;

/** Measures an array of unknown axes, on a few lines and planes through its peak. */
final class ArraySurvey {
  private static final int MOST_SIDE = 512;
  private static final int MOST_CHANNELS = 32;
  private static final int PATCH = 2;
  private static final List<Integer> WINDOWS = List.of(64, 48, 32, 24, 20);

  /** The least power of the band that is compared, in units of the power at k-space's edge. */
  private static final double LEAST_SIGNAL = 5;

  private final ComplexArray array;
  private final Shape shape;
  private final List<Axis> longestFirst;
  private final long[] focus;
  private final Map<Axis, Profile> profiles = new EnumMap<>(Axis.class);

  /**
   * How nearly the images along an axis are one image times smooth factors, as those of coils are
   * and those of slices are not. It is 1 if they are.
   *
   * @param side the size of the images that were compared
   */
  record Agreement(double value, long side) {
    /**
     * Measured coils reach 0.94 at 32 pixels and 0.90 at 20; measured slices at most 0.91 at 32.
     */
    boolean rulesOutCoils() {
      return value < (side >= 32 ? 0.92 : 0.85);
    }
  }

  ArraySurvey(ComplexArray array) {
    this.array = array;
    this.shape = array.shape();
    this.focus = Arrays.stream(shape.sizes()).map(size -> size / 2).toArray();
    this.longestFirst =
        Arrays.stream(shape.axes())
            .sorted(Comparator.comparingLong(axis -> -shape.size(axis)))
            .toList();
    focusOnCornerIfBrighter();
    for (Axis axis : longestFirst) {
      Profile profile = measure(axis);
      profiles.put(axis, profile);
      if (profile.contrast() > 4) {
        focus[axis.index()] = profile.peak();
      }
    }
  }

  Profile profile(Axis axis) {
    return Objects.requireNonNull(profiles.get(axis));
  }

  List<Axis> longestFirst() {
    return longestFirst;
  }

  /** Whether the largest plane is spread out and its Fourier transform has a central peak. */
  boolean looksLikeImage() {
    if (longestFirst.size() < 2 || shape.size(longestFirst.get(1)) < 8) {
      return false;
    }
    Axis[] axes = longestFirst.subList(0, 2).toArray(new Axis[0]);
    Shape size = Shape.of();
    for (Axis axis : axes) {
      if (profile(axis).width() < Math.max(4, profile(axis).size() / 16)) {
        return false;
      }
      size = size.with(axis, Math.min(shape.size(axis), MOST_SIDE));
    }
    try (ComplexArray plane = box(size);
        Fft fft = Fft.of(size, axes).centred().unitary()) {
      boolean hasContrast = energies(plane).width() < 0.9 * (double) size.elements();
      List<Profile> stored = marginals(plane);
      List<Profile> transformed = marginals(fft.execute(plane, plane));
      for (int i = 0; i < axes.length; i++) {
        // An image from an FFT without shifts alternates in sign, which moves the peak to the edge.
        Profile found = transformed.get(i);
        int half = found.size() / 2;
        int distance = Math.abs(found.peak() - half);
        if (8 * Math.min(distance, half - distance) > half
            || !(stored.get(i).width() > 2 * found.width())) {
          return false;
        }
      }
      return hasContrast;
    }
  }

  private static List<Profile> marginals(ComplexArray plane) {
    List<Profile> profiles = new ArrayList<>();
    for (Axis across : plane.shape().axes()) {
      try (ComplexArray norms = ArrayMath.rss(plane, across)) {
        profiles.add(energies(norms));
      }
    }
    return profiles;
  }

  /** It is unknown without a full and clean centre of k-space. */
  Optional<Agreement> agreement(Axis channels, Axis first, Axis second) {
    for (int window : WINDOWS) {
      Shape size =
          Shape.of()
              .with(first, Math.min(window, shape.size(first)))
              .with(second, Math.min(window, shape.size(second)))
              .with(channels, Math.min(MOST_CHANNELS, shape.size(channels)));
      try (ComplexArray centre = box(size);
          ComplexArray band =
              ArraySource.moved(
                      centre,
                      List.of(first, second, channels),
                      List.of(Axis.READ, Axis.PHASE1, Axis.COIL))
                  .copy();
          ComplexArray sampled = ArrayMath.rss(band, Axis.COIL)) {
        if (Math.min(band.size(Axis.READ), band.size(Axis.PHASE1)) >= WINDOWS.getLast()
            && energies(sampled).isComplete()) {
          return agreementOfEdges(band, noise(size, first));
        }
      }
    }
    return Optional.empty();
  }

  /** Overwrites central k-space. Only edges tell slices apart, so the lowest frequencies go. */
  private static Optional<Agreement> agreementOfEdges(ComplexArray band, double noise) {
    int width = (int) band.size(Axis.READ);
    int height = (int) band.size(Axis.PHASE1);
    double[] filter = new double[width * height];
    for (int i = 0; i < filter.length; i++) {
      int row = i / width;
      double radius = Math.hypot(2.0 * (i % width) / width - 1, 2.0 * row / height - 1);
      filter[i] = Math.pow(Math.sin(Math.PI * Math.min(radius, 1)), 2);
    }
    try (ComplexArray weights = ComplexArray.ofReal(Shape.of(width, height), filter);
        Fft fft = Fft.of(band.shape(), Axis.READ, Axis.PHASE1).inverse()) {
      double norm = ArrayMath.norm(ArrayMath.multiply(band, band, weights));
      double gain = ArrayMath.realDot(weights, weights) * (double) band.size(Axis.COIL);
      if (!(norm * norm > LEAST_SIGNAL * noise * gain)) {
        return Optional.empty();
      }
      float[] images = fft.execute(band, ArrayMath.scale(band, band, 1 / norm)).toFloatArray();
      double[] sums = new double[2];
      for (int y = 0; y + PATCH <= height; y += PATCH) {
        for (int x = 0; x + PATCH <= width; x += PATCH) {
          addPatch(images, y * width + x, width, filter.length, sums);
        }
      }
      return Optional.of(new Agreement(sums[0] / sums[1], Math.min(width, height)));
    }
  }

  /** Adds the norm and the trace of the pixels' Gram matrix, which are equal at rank 1. */
  private static void addPatch(float[] images, int corner, int width, int plane, double[] sums) {
    double squares = 0;
    for (int p = 0; p < PATCH * PATCH; p++) {
      for (int q = 0; q < PATCH * PATCH; q++) {
        double real = 0;
        double imaginary = 0;
        int i = 2 * (corner + p / PATCH * width + p % PATCH);
        int j = 2 * (corner + q / PATCH * width + q % PATCH);
        for (; i < images.length; i += 2 * plane, j += 2 * plane) {
          real += images[i] * images[j] + images[i + 1] * images[j + 1];
          imaginary += images[i] * images[j + 1] - images[i + 1] * images[j];
        }
        squares += real * real + imaginary * imaginary;
        sums[1] += p == q ? real : 0;
      }
    }
    sums[0] += Math.sqrt(squares);
  }

  /** The power of a sample at the start of one frequency axis. */
  private double noise(Shape size, Axis axis) {
    Shape edge = size.with(axis, 1);
    try (ComplexArray samples = view(edge, array.slice(axis, 0)).copy()) {
      return Math.pow(ArrayMath.norm(samples), 2) / (double) edge.elements();
    }
  }

  /** K-space from an FFT without shifts has nothing but noise about its middle. */
  private void focusOnCornerIfBrighter() {
    long[] middle = focus.clone();
    double before = brightness();
    longestFirst.stream().limit(2).forEach(axis -> focus[axis.index()] = 0);
    if (!(brightness() > 10 * before)) {
      System.arraycopy(middle, 0, focus, 0, middle.length);
    }
  }

  private double brightness() {
    try (ComplexArray near = box(neighbourhood())) {
      return ArrayMath.norm(near);
    }
  }

  private Shape neighbourhood() {
    int side = longestFirst.size() <= 4 ? 12 : longestFirst.size() <= 6 ? 4 : 2;
    return Shape.of(Arrays.stream(shape.sizes()).map(whole -> Math.min(whole, side)).toArray());
  }

  private Profile measure(Axis axis) {
    Shape size = neighbourhood();
    try (ComplexArray lines = box(size.with(axis, shape.size(axis)));
        ComplexArray norms = ArrayMath.rss(lines, size.without(axis).axes())) {
      return energies(norms);
    }
  }

  private static Profile energies(ComplexArray values) {
    float[] magnitudes = values.magnitudes();
    double[] energy = new double[magnitudes.length];
    Arrays.setAll(energy, i -> (double) magnitudes[i] * magnitudes[i]);
    return new Profile(energy);
  }

  /** A copy on the host of the box about the peak. */
  private ComplexArray box(Shape size) {
    try (ComplexArray copy = view(size, array).copy()) {
      return copy.to(Device.cpu());
    }
  }

  private ComplexArray view(Shape size, ComplexArray whole) {
    ComplexArray view = whole;
    for (Axis axis : whole.shape().axes()) {
      long length = size.size(axis);
      long start = Math.clamp(focus[axis.index()] - length / 2, 0, whole.size(axis) - length);
      view = view.range(axis, start, start + length);
    }
    return view;
  }
}
