package io.github.bartj.raw.reader;

import static io.github.bartj.raw.source.Obstacle.AXES;
import static io.github.bartj.raw.source.Obstacle.METHOD;
import static io.github.bartj.raw.source.Obstacle.TRAJECTORY;

import io.github.bartj.array.ArrayMath;
import io.github.bartj.array.Axis;
import io.github.bartj.array.ComplexArray;
import io.github.bartj.array.Shape;
import io.github.bartj.raw.reader.ArraySurvey.Agreement;
import io.github.bartj.raw.source.Obstacle;
import io.github.bartj.raw.source.Region;
import io.github.bartj.raw.source.Source;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * What the samples of an array say about its axes. Energy peaks sharply along those of k-space, and
 * coils show one image where slices show several.
 */
public final class ArrayAxes {
  private static final int MOST_COILS = 128;
  private static final int LONG = 16;
  private static final int FEW = 6;

  /** Of two axes, that of the coils must agree so much better. */
  private static final double LEAST_LEAD = 0.1;

  private static final double SURE_AGREEMENT = 0.95;
  private static final double FLAT = 1.05;

  private final ArraySource array;
  private final Shape shape;
  private final ArraySurvey survey;
  private final List<Axis> frequencies = new ArrayList<>();
  private final List<Axis> others = new ArrayList<>();
  private boolean mayBeSlab;

  /** Reads a few lines and planes of the array. */
  public ArrayAxes(ArraySource array) {
    this.array = array;
    this.shape = array.shape();
    this.survey = new ArraySurvey(array.kspace());
    for (Axis axis : shape.axes()) {
      (isFrequency(axis) ? frequencies : others).add(axis);
    }
    if (shape.rank() == 3 && frequencies.size() + others.size() == 3) {
      weighShortestAxis();
    }
  }

  /** The few partitions of one coil's slab are hard to tell from a few coils. */
  private void weighShortestAxis() {
    List<Axis> axes = survey.longestFirst();
    Axis shortest = axes.getLast();
    Profile profile = survey.profile(shortest);
    if (profile.size() > LONG || !frequencies.containsAll(axes.subList(0, 2))) {
      return;
    }
    boolean humped = profile.isSymmetric() && profile.fall() > 3;
    if (others.isEmpty()) {
      // One coil in the middle may be much the strongest.
      Optional<Agreement> agreement = survey.agreement(shortest, axes.get(0), axes.get(1));
      boolean likeCoils = agreement.map(found -> found.value() > SURE_AGREEMENT).orElse(false);
      boolean last = shortest == Axis.PHASE2;
      if (last ? !humped && likeCoils && profile.fall() < 20 : !humped || profile.size() <= FEW) {
        others.add(shortest);
        mayBeSlab = last || humped;
      }
    } else if (shortest == Axis.PHASE2) {
      try (ComplexArray products = survey.products(shortest);
          ComplexArray real = ArrayMath.real(products.like(products.shape()), products)) {
        // The planes of a thin slab share their phase, or are even multiples of each other.
        double proportion = ArrayMath.norm(products);
        boolean inPhase = ArrayMath.nrmse(products, real) < 0.1;
        if (profile.range() < FLAT && proportion > 0.99) {
          others.clear();
        }
        boolean central = profile.peak() == profile.size() / 2 && profile.range() > FLAT;
        mayBeSlab = humped || proportion > 0.98 || (central && (inPhase || profile.fall() > 6));
      }
    }
    frequencies.clear();
    frequencies.addAll(List.of(shape.without(others.toArray(new Axis[0])).axes()));
  }

  /** Why the array is no Cartesian k-space, whatever its axes are. Noise says nothing. */
  public Optional<Obstacle> obstacle() {
    String subject = "the array (" + shape + ") ";
    if (survey.looksLikeImage()) {
      return Optional.of(
          Obstacle.of(
              subject
                  + "holds images, since its Fourier transform peaks as k-space does;"
                  + " give a method if it is k-space",
              METHOD));
    }
    List<Axis> peaked = survey.longestFirst().stream().filter(this::peaksSomewhere).toList();
    if (peaked.size() >= 2 && peaked.stream().allMatch(this::peaksAtEnd)) {
      return Optional.of(
          Obstacle.of(
              subject
                  + "peaks in a corner, and k-space must peak in the middle; apply fftshift,"
                  + " or give a method to take it as it is",
              METHOD));
    }
    boolean hasReadouts =
        others.stream()
            .anyMatch(axis -> axis.index() < Axis.COIL.index() && !peaked.contains(axis));
    if (peaked.size() == 1 && hasReadouts && peaked.containsAll(frequencies)) {
      return Optional.of(
          Obstacle.of(
              subject
                  + "peaks along only one axis, as spokes and spirals do;"
                  + " give the trajectory, or a method if it is Cartesian",
              TRAJECTORY,
              METHOD));
    }
    return Optional.empty();
  }

  /** The array on BART's axes. It is refused if the samples belie those and give no others. */
  public ArraySource arranged() {
    if (frequencies.size() < 2 || fitsBartsAxes()) {
      return array;
    }
    if (mayBeSlab || frequencies.size() > 3 || others.size() > 2) {
      throw unclear();
    }
    List<Axis> from = new ArrayList<>(frequencies);
    List<Axis> to = new ArrayList<>(List.of(Axis.spatial()).subList(0, from.size()));
    if (others.isEmpty()) {
      return array.with(from, to);
    }
    Axis coils = coilAxis().orElseThrow(this::unclear);
    if (others.size() == 1 && shape.rank() <= 4) {
      return array.withCoilsFrom(coils);
    }
    // Between the lines and the coils may lie slices, or the partitions of a thin object.
    if (coils == Axis.COIL && others.contains(Axis.PHASE2)) {
      throw unclear();
    }
    from.addAll(others);
    others.forEach(axis -> to.add(axis == coils ? Axis.COIL : Axis.SLICE));
    return array.with(from, to);
  }

  /**
   * Takes this array on BART's axes, and adds the zeros that partial Fourier was stored without.
   */
  public Source centred(ArraySource arranged) {
    if (frequencies.stream().noneMatch(this::isOffCentre)) {
      return arranged;
    }
    ArrayAxes moved = new ArrayAxes(arranged);
    Shape padded = arranged.shape();
    long[] start = Region.whole(padded).start();
    for (Axis axis : padded.only(Axis.spatial()).axes()) {
      if (moved.isOffCentre(axis)) {
        int peak = moved.survey.profile(axis).peak();
        long half = Math.max(peak, padded.size(axis) - peak);
        start[axis.index()] = half - peak;
        padded = padded.with(axis, 2 * half);
      }
    }
    return new PaddedSource(arranged, padded, new Region(start, arranged.shape()));
  }

  private boolean isOffCentre(Axis axis) {
    Profile profile = survey.profile(axis);
    return frequencies.contains(axis)
        && profile.size() > LONG
        && profile.hasPlainPeak()
        && 10 * Math.abs(profile.peak() - profile.size() / 2) > Math.max(30, profile.size());
  }

  /** A small object has a broad peak, which is enough along the two longest axes. */
  private boolean isFrequency(Axis axis) {
    Profile profile = survey.profile(axis);
    int size = profile.size();
    int offset = Math.abs(profile.peak() - size / 2);
    boolean main = size >= 8 && survey.longestFirst().indexOf(axis) < 2;
    boolean central = offset <= size / (main ? 6 : 8);
    boolean sharp =
        main
            ? profile.fall() > 5
            : profile.fall() > 10 && (size <= LONG || profile.width() <= size / 2.5);
    // Partial Fourier without its zeros has the peak to one side.
    return (central && sharp)
        || (size >= 2 * LONG && profile.hasPlainPeak() && profile.margin() > 2);
  }

  private boolean peaksSomewhere(Axis axis) {
    return shape.size(axis) >= LONG
        && (frequencies.contains(axis)
            || (axis != Axis.COIL && survey.profile(axis).contrast() > 30 && peaksAtEnd(axis)));
  }

  private boolean peaksAtEnd(Axis axis) {
    Profile profile = survey.profile(axis);
    return profile.margin() <= profile.size() / LONG;
  }

  /** With coils in their place, a weak peak is enough for the short axis of a slab. */
  private boolean fitsBartsAxes() {
    for (Axis axis : shape.only(Axis.spatial()).axes()) {
      Profile profile = survey.profile(axis);
      int size = profile.size();
      boolean central = Math.abs(profile.peak() - size / 2) <= size / 8;
      boolean weak = central && (size < 8 ? profile.fall() > 1.5 : profile.width() < 0.55 * size);
      // An object that fills a single partition has none.
      boolean thin = axis == Axis.PHASE2 && ((central && size < 4) || profile.range() < FLAT);
      boolean slab = shape.rank() > Axis.COIL.index() && (weak || thin);
      if (others.contains(axis) && !(slab && hasCoils())) {
        return false;
      }
    }
    return frequencies.stream().filter(axis -> axis.index() < Axis.COIL.index()).count() >= 2;
  }

  /** Whether nothing speaks against coils on their own axis. */
  private boolean hasCoils() {
    return others.size() != 2 || coilAxis().orElse(Axis.COIL) == Axis.COIL;
  }

  /** A single axis that is not of k-space holds coils unless its images disagree. */
  private Optional<Axis> coilAxis() {
    Axis best = others.getFirst();
    if (others.size() == 2) {
      double lead = score(best) - score(others.getLast());
      // Frames and echoes agree as well as coils do, so the other axis must be ruled out.
      if (!(Math.abs(lead) > LEAST_LEAD) || mayBeCoils(lead > 0 ? others.getLast() : best)) {
        return Optional.empty();
      }
      best = lead > 0 ? best : others.getLast();
    }
    long count = shape.size(best);
    boolean few =
        count <= MOST_COILS
            && (count <= 2 * LONG
                || frequencies.stream().anyMatch(axis -> shape.size(axis) >= count));
    return few && mayBeCoils(best) ? Optional.of(best) : Optional.empty();
  }

  private boolean mayBeCoils(Axis axis) {
    return survey.isSampledAlike(axis)
        && agreement(axis).filter(Agreement::rulesOutCoils).isEmpty();
  }

  private double score(Axis axis) {
    return agreement(axis).map(Agreement::value).orElse(Double.NaN);
  }

  /** A plane of a volume's k-space mixes its depths, and so shows nothing. */
  private Optional<Agreement> agreement(Axis axis) {
    return frequencies.size() == 2
        ? survey.agreement(axis, frequencies.get(0), frequencies.get(1))
        : Optional.empty();
  }

  private IllegalArgumentException unclear() {
    return Obstacle.of(
            "the array (%s) has k-space along the axes %s, but its samples do not show which others"
                    .formatted(shape, frequencies.stream().map(Axis::index).toList())
                + " hold coils, slices, partitions or frames; name its axes",
            AXES)
        .refusal();
  }
}
