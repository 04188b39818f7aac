package io.github.bartj.raw.reader;

import io.github.bartj.array.ArrayMath;
import io.github.bartj.array.Axis;
import io.github.bartj.array.Complex;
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
import java.util.function.DoubleUnaryOperator;

/** Measures an array of unknown axes, on a few lines and planes through its peak. */
final class ArraySurvey {
  private static final int MOST_SIDE = 512;
  private static final int MOST_CHANNELS = 32;
  private static final int CORNER = 4;
  private static final List<Integer> WINDOWS = List.of(64, 48, 32, 24, 20);

  /** The least power of the band that is compared, in units of the power in k-space's corner. */
  private static final double LEAST_SIGNAL = 3;

  /** Rounding to whole numbers leaves each coil a few zeros of its own. */
  private static final double ALIKE = 0.9;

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
    /** Measured coils reach 0.84 at 20 pixels, 0.87 at 32 and 0.90 at 48. */
    boolean rulesOutCoils() {
      return value < (side >= 48 ? 0.85 : side >= 32 ? 0.82 : 0.77);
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

  /** The inner products of the images along an axis, scaled to a trace of 1. */
  ComplexArray products(Axis axis) {
    try (ComplexArray near = box(neighbourhood().with(axis, shape.size(axis)));
        ComplexArray gram =
            ComplexArray.allocate(shape.only(axis).with(Axis.BATCH, shape.size(axis)))) {
      ArrayMath.scale(near, near, 1 / ArrayMath.norm(near));
      return ArrayMath.multiplyConjugate(gram, near, near.transpose(axis, Axis.BATCH)).share();
    }
  }

  /** Whether the positions along an axis have their gaps in the same places, as coils do. */
  boolean isSampledAlike(Axis axis) {
    Shape size = Shape.of().with(axis, Math.min(MOST_CHANNELS, shape.size(axis)));
    for (Axis other : longestFirst.stream().filter(one -> one != axis).limit(2).toList()) {
      size = size.with(other, Math.min(WINDOWS.getFirst(), shape.size(other)));
    }
    try (ComplexArray each = box(size);
        ComplexArray any = ArrayMath.rss(each, axis);
        ComplexArray alive = ArrayMath.rss(each, size.without(axis).axes())) {
      return count(each) >= ALIKE * count(any) * count(alive);
    }
  }

  /** Overwrites the values. */
  private static double count(ComplexArray values) {
    ArrayMath.nonZero(values, values);
    return ArrayMath.realDot(values, values);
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
          return agreementOfEdges(band, noise(size, first, second));
        }
      }
    }
    return Optional.empty();
  }

  /** A coil weights an image's edges as it does the smooth image around them. */
  private static Optional<Agreement> agreementOfEdges(ComplexArray centre, double noise) {
    Shape plane = centre.shape().without(Axis.COIL);
    try (ComplexArray band = window(plane, radius -> Math.sin(Math.PI * radius));
        ComplexArray low = window(plane, radius -> Math.cos(Math.PI / 2 * radius));
        ComplexArray edges = ArrayMath.multiply(centre, band);
        ComplexArray smooth = ArrayMath.multiply(centre, low);
        ComplexArray along = ComplexArray.allocate(plane);
        Fft fft = Fft.of(centre.shape(), Axis.READ, Axis.PHASE1).inverse().unitary()) {
      double energy = ArrayMath.realDot(edges, edges);
      double gain = ArrayMath.realDot(band, band) * (double) centre.size(Axis.COIL);
      if (!(energy > LEAST_SIGNAL * noise * gain)) {
        return Optional.empty();
      }
      try (ComplexArray norms = ArrayMath.rss(fft.execute(smooth, smooth), Axis.COIL);
          ComplexArray directions = ArrayMath.divide(smooth, norms)) {
        ArrayMath.multiplyConjugate(along, fft.execute(edges, edges), directions);
        long side = Math.min(plane.size(Axis.READ), plane.size(Axis.PHASE1));
        double across = noise * (gain - ArrayMath.realDot(band, band));
        return Optional.of(
            new Agreement(ArrayMath.realDot(along, along) / (energy - across), side));
      }
    }
  }

  /** The square of a function of the radius, which is 1 at the edge and beyond. */
  private static ComplexArray window(Shape plane, DoubleUnaryOperator root) {
    return ComplexArray.generate(
        plane,
        at -> {
          double x = 2.0 * (double) at[0] / (double) plane.size(0) - 1;
          double y = 2.0 * (double) at[1] / (double) plane.size(1) - 1;
          double value = root.applyAsDouble(Math.min(1, Math.sqrt(x * x + y * y)));
          return new Complex(value * value, 0);
        });
  }

  /** The power of a sample in a corner of k-space. */
  private double noise(Shape size, Axis first, Axis second) {
    Shape corner = size.with(first, CORNER).with(second, CORNER);
    ComplexArray start = array.range(first, 0, CORNER).range(second, 0, CORNER);
    try (ComplexArray samples = view(corner, start).copy()) {
      return ArrayMath.realDot(samples, samples) / (double) corner.elements();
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
