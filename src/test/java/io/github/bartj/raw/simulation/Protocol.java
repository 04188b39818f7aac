package io.github.bartj.raw.simulation;

import io.github.bartj.array.Axis;
import io.github.bartj.array.Shape;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.TreeSet;

/**
 * What a simulated scan measures, and what may be asked of its image.
 *
 * @param matrix the image, with the partitions of a slab
 * @param acceleration the factor by which lines or readouts are left out
 * @param central the adjacent central lines, in the scan or apart from it
 * @param noise the noise of a fully sampled, ideally combined image, relative to the object's norm
 */
record Protocol(
    long seed,
    Path path,
    Container container,
    Shape matrix,
    int slices,
    int frames,
    int coils,
    int acceleration,
    Maps maps,
    int central,
    double noise,
    Set<Trait> traits) {

  enum Path {
    LINES,
    /** The lines move on from one partition to the next. */
    SHIFTED_LINES,
    RANDOM_LINES,
    SPOKES,
    SPIRAL;

    boolean isCartesian() {
      return this != SPOKES && this != SPIRAL;
    }
  }

  enum Container {
    ARRAY,
    MRD,
    TWIX
  }

  /** Where the coil maps are to come from. */
  enum Maps {
    EMBEDDED,
    SEPARATE,
    FEW_LINES,
    TURNS,
    GIVEN,
    NONE
  }

  enum Trait {
    PARTIAL_FOURIER,
    ASYMMETRIC_ECHO,
    BIPOLAR,
    OVERSAMPLED,
    /** The object is wider than the image: lines fold it over, and spokes cover it. */
    WIDE,
    EMPTY_SLICE,
    /** Contrast and phase change from frame to frame. */
    CHANGING,
    NOISE_SCAN
  }

  /** Draws a protocol, the same for each seed. */
  static Protocol draw(long seed) {
    SplittableRandom random = new SplittableRandom(seed).split();
    Path path = Path.values()[pick(random, 0, 0, 0, 0, 0, 0, 1, 2, 3, 3, 4)];
    Container container = Container.values()[random.nextInt(3)];
    boolean slab = path == Path.SHIFTED_LINES || random.nextInt(5) == 0;
    int side = slab ? random.nextInt(32, 37) : random.nextInt(32, 65);
    int partitions = slab ? pick(random, 2, 3, 4, 5, 6, 8, 9, 12, path.isCartesian() ? 24 : 7) : 1;
    int lines = path.isCartesian() ? random.nextInt(32, slab ? 45 : 65) : side;
    int slices = slab ? 1 : pick(random, 1, 1, 1, 2, 3);
    int frames = slab || slices > 1 ? pick(random, 1, 1, 1, 1, 1, 2) : pick(random, 1, 1, 1, 2, 4);
    int coils =
        slab || slices * frames > 2
            ? pick(random, 1, 2, 4, 4, 5, 6, 8, 8)
            : pick(random, 1, 2, 3, 4, 4, 6, 7, 8, 8, 8, 12, 16, 32);
    int acceleration =
        path.isCartesian() ? pick(random, 1, 2, 2, 2, 2, 3, 3, 4) : pick(random, 1, 1, 2, 3);
    Maps maps =
        path == Path.LINES && acceleration > 1
            ? Maps.values()[pick(random, 0, 0, 0, 0, 0, 0, 1, 1, 1, 2, 2, 3, 3, 4, 5)]
            : Maps.EMBEDDED;
    maps = maps == Maps.SEPARATE && container == Container.ARRAY ? Maps.EMBEDDED : maps;
    frames =
        maps == Maps.TURNS
            ? acceleration * (slab || slices > 1 ? 1 : pick(random, 1, 2, 3))
            : frames;
    int central =
        switch (maps) {
          case EMBEDDED, SEPARATE -> random.nextInt(12, 25);
          case FEW_LINES -> random.nextInt(4, 9);
          case TURNS, GIVEN, NONE -> 0;
        };
    Set<Trait> traits = new TreeSet<>();
    for (Trait trait : Trait.values()) {
      boolean possible =
          switch (trait) {
            case PARTIAL_FOURIER, ASYMMETRIC_ECHO -> path.isCartesian();
            case BIPOLAR ->
                path.isCartesian()
                    && frames > 1
                    && container != Container.ARRAY
                    && !(container == Container.TWIX && traits.contains(Trait.ASYMMETRIC_ECHO));
            case OVERSAMPLED -> path.isCartesian() && container != Container.ARRAY;
            case WIDE -> maps != Maps.GIVEN && path != Path.SPIRAL;
            case EMPTY_SLICE -> slices > 1;
            case CHANGING -> frames > 1;
            case NOISE_SCAN -> container != Container.ARRAY;
          };
      boolean rare = trait == Trait.WIDE || trait.compareTo(Trait.BIPOLAR) < 0;
      if (random.nextInt(rare ? 6 : 2) == 0 && possible) {
        traits.add(trait);
      }
    }
    if (container == Container.TWIX && path.isCartesian()) {
      traits.add(Trait.OVERSAMPLED);
    }
    double noise = 0.002 * Math.pow(25, random.nextDouble());
    Shape matrix = Shape.of(side, lines, partitions);
    return new Protocol(
        seed,
        path,
        container,
        matrix,
        slices,
        frames,
        coils,
        acceleration,
        maps,
        central,
        noise,
        traits);
  }

  boolean has(Trait trait) {
    return traits.contains(trait);
  }

  /**
   * Whether the samples determine the image: there are two coils for each voxel that folds onto
   * one, and their maps can be known.
   */
  boolean isWellPosed() {
    int folded = has(Trait.WIDE) ? acceleration + 1 : acceleration;
    return acceleration == 1
        || (coils >= 2 * folded
            && maps != Maps.NONE
            && !(maps == Maps.TURNS && (has(Trait.CHANGING) || has(Trait.WIDE)))
            && !(maps == Maps.FEW_LINES && has(Trait.WIDE)));
  }

  /** The most error, beside zero filling's. A scan that is not well posed has only that one. */
  double bound() {
    if (!isWellPosed()) {
      return Double.POSITIVE_INFINITY;
    }
    double model = 0.03 + 0.03 * (acceleration - 1);
    model += has(Trait.PARTIAL_FOURIER) || has(Trait.ASYMMETRIC_ECHO) ? 0.03 : 0;
    model += has(Trait.WIDE) ? 0.03 : 0;
    model += maps == Maps.FEW_LINES || maps == Maps.TURNS || path == Path.RANDOM_LINES ? 0.04 : 0;
    model += path.isCartesian() ? 0 : 0.03;
    // A root sum of squares gathers every coil's noise, and unfolding amplifies one coil's worth.
    return model + noise * Math.max(1.2 * Math.sqrt(coils), 1.5 * acceleration);
  }

  /** The shape of the image. */
  Shape image() {
    return matrix.with(frameAxis(), frames).with(Axis.SLICE, slices);
  }

  Axis frameAxis() {
    return has(Trait.BIPOLAR) ? Axis.ECHO : Axis.TIME;
  }

  private static int pick(SplittableRandom random, int... choices) {
    return choices[random.nextInt(choices.length)];
  }
}
