package io.github.bartj.raw.reader;

import io.github.bartj.array.ArrayMath;
import io.github.bartj.array.Axis;
import io.github.bartj.array.ComplexArray;
import io.github.bartj.array.Shape;
import io.github.bartj.internal.Unsettled;
import io.github.bartj.internal.memory.Workspace;
import io.github.bartj.linop.Trajectory;
import io.github.bartj.linop.Trajectory.Unit;
import io.github.bartj.raw.source.Obstacle;
import io.github.bartj.raw.source.Source;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A trajectory from outside the scan, matched to its samples by their sizes. Where several matches
 * have the sizes, it is the one that puts the samples' energy in the centre of k-space.
 *
 * @param unit null if it is to be found
 */
public record GivenTrajectory(
    ComplexArray coordinates, @Nullable Unit unit, @Nullable ComplexArray weights) {
  /** A later match must be this much better, since noise prefers none. */
  private static final double BETTER = 0.7;

  private static final double UNIT_TOLERANCE = 0.12;

  /** The samples and their positions, both on BART's axes. */
  public record Matched(Source source, Trajectory trajectory) {}

  /** The axes of an array that hold the points. */
  private record Match(Points points, List<Axis> axes) {}

  /**
   * Returns views and arrays that the owner holds.
   *
   * @param coilsAreKnown whether an array's coils are on their axis for certain
   */
  public Matched match(
      Source source, boolean coilsAreKnown, @Nullable Shape matrix, Workspace owner) {
    // Positions are needed even by an estimate, unless it only pretends to have them.
    return new ArraySource(coordinates)
        .inspect(
            () -> {
              try (Workspace work = new Workspace()) {
                Points points = Points.of(coordinates, weights, work);
                Source samples;
                if (source instanceof ArraySource array) {
                  Match match = best(array, matches(array.shape(), points, coilsAreKnown, work));
                  samples = arranged(array, match, owner);
                  points = match.points();
                } else {
                  samples = source.asReadouts();
                }
                return matched(samples, onAxesOf(samples.shape(), points, work), matrix, owner);
              }
            });
  }

  private Matched matched(Source samples, Points points, @Nullable Shape matrix, Workspace owner)
      throws IOException {
    ComplexArray positions = points.coordinates();
    Unit found = unit == null ? Unit.CYCLES_PER_FIELD_OF_VIEW : unit;
    double reach = points.reach();
    if (found == Unit.CYCLES_PER_FIELD_OF_VIEW && matrix != null && isTiny(reach, matrix)) {
      found = isAbout(reach, Math.PI) ? Unit.RADIANS_PER_VOXEL : Unit.CYCLES_PER_VOXEL;
      if (unit != null || Stream.of(0.5, 1.0, Math.PI).noneMatch(edge -> isAbout(reach, edge))) {
        throw new Unsettled(
            String.format(
                Locale.ROOT,
                "the trajectory reaches ±%.3g, which in cycles per field of view is next to nothing"
                    + " of the matrix %s; give its true unit",
                reach,
                matrix),
            "traj-unit");
      }
      ArrayMath.scale(positions, positions, isAbout(reach, 1) ? 0.5 : 1);
    }
    ComplexArray density = points.weights();
    return new Matched(
        density == null ? samples : new WeightedSource(samples, owner.own(density.copy())),
        owner.own(Trajectory.of(positions, found)));
  }

  private static boolean isTiny(double reach, Shape matrix) {
    return reach > 0 && reach < 4 && 5 * reach < (double) Math.max(matrix.size(0), matrix.size(1));
  }

  private static boolean isAbout(double value, double edge) {
    return Math.abs(value / edge - 1) < UNIT_TOLERANCE;
  }

  private static List<Match> matches(
      Shape data, Points stored, boolean coilsAreKnown, Workspace work) {
    List<Axis> free = Points.leadingAxes(coilsAreKnown ? data.without(Axis.COIL) : data);
    List<Match> matches = new ArrayList<>();
    boolean square = data.size(Axis.PHASE1) == data.size(Axis.PHASE2);
    if (data.size(Axis.READ) == 1
        && !square
        && stored.sizes().equals(Points.sizes(data, stored.axes()))) {
      return List.of(new Match(stored, stored.axes()));
    }
    Points points = stored.samplesFirst();
    addMatches(data, points, free, new ArrayList<>(), matches);
    long count = points.sizes().stream().reduce(1L, Math::multiplyExact);
    if (!matches.isEmpty()) {
      return matches;
    }
    for (Axis first : free) {
      if (data.size(first) == count) {
        matches.add(new Match(points.reshaped(work, count, 1), List.of(first)));
        matches.add(new Match(points.reversed().reshaped(work, count, 1), List.of(first)));
      }
      for (Axis second : free) {
        if (points.axes().size() == 1
            && first != second
            && data.size(first) * data.size(second) == count) {
          Points split = points.reshaped(work, data.size(first), data.size(second));
          matches.add(new Match(split, List.of(first, second)));
        }
      }
    }
    if (matches.isEmpty()) {
      throw new IllegalArgumentException(
          "k-space (%s) has no axes for the trajectory's %s points"
              .formatted(data, points.sizes()));
    }
    return matches;
  }

  private static void addMatches(
      Shape data, Points points, List<Axis> free, List<Axis> taken, List<Match> matches) {
    if (taken.size() == points.sizes().size()) {
      matches.add(new Match(points, List.copyOf(taken)));
      return;
    }
    for (Axis axis : free) {
      if (!taken.contains(axis) && data.size(axis) == points.sizes().get(taken.size())) {
        taken.add(axis);
        addMatches(data, points, free, taken, matches);
        taken.removeLast();
      }
    }
  }

  private static Match best(ArraySource array, List<Match> matches) {
    Match best = matches.getFirst();
    if (matches.size() == 1 || array.isHollow()) {
      return best;
    }
    double least = Double.POSITIVE_INFINITY;
    for (Match match : matches) {
      ComplexArray one = array.kspace();
      for (Axis axis : array.shape().axes()) {
        one = match.axes().contains(axis) ? one : one.slice(axis, one.size(axis) / 2);
      }
      double spread =
          match.points().spread(ArraySource.moved(one, match.axes(), match.points().axes()));
      if (spread < BETTER * least) {
        best = match;
        least = spread;
      }
    }
    return best;
  }

  /** A third axis of the points holds frames, or further readouts if they fill a volume. */
  private static ArraySource arranged(ArraySource array, Match match, Workspace owner) {
    List<Axis> from = new ArrayList<>(match.axes());
    List<Axis> rest = Points.leadingAxes(array.shape().without(from.toArray(new Axis[0])));
    boolean third = from.size() == 3;
    if (rest.size() > 1 || (third && array.shape().size(Axis.TIME) > 1)) {
      throw Obstacle.of(
              "k-space (%s) has more than coils beside the trajectory's %s points; name its axes,"
                      .formatted(array.shape(), match.points().sizes())
                  + " such as sample, readout, coil, slice and frame",
              Obstacle.AXES)
          .refusal();
    }
    boolean stack = third && !match.points().isPlanar();
    List<Axis> places =
        stack ? List.of(Axis.spatial()) : List.of(Axis.PHASE1, Axis.PHASE2, Axis.TIME);
    List<Axis> to = new ArrayList<>(places.subList(0, from.size()));
    from.addAll(rest);
    rest.forEach(_ -> to.add(Axis.COIL));
    ArraySource moved =
        array.with(
            from,
            to,
            stack ? List.of("sample", "readout", "readout") : List.of("", "sample", "readout"));
    if (!stack) {
      return moved;
    }
    Shape shape = moved.shape();
    Shape listed =
        shape
            .without(Axis.READ)
            .with(Axis.PHASE1, shape.size(Axis.READ))
            .with(Axis.PHASE2, shape.size(Axis.PHASE1) * shape.size(Axis.PHASE2));
    ComplexArray packed =
        array.isHollow() ? array.kspace() : owner.own(moved.kspace().contiguous());
    return new ArraySource(packed.reshape(listed), moved.facts());
  }

  /** Leaves points that do not fit as they are, for the reconstruction to refuse. */
  private static Points onAxesOf(Shape kspace, Points given, Workspace work) {
    long samples = kspace.size(Axis.PHASE1);
    long readouts = kspace.size(Axis.PHASE2);
    Points points =
        given.sizes().equals(List.of(readouts, samples)) && readouts != samples
            ? given.reversed()
            : given;
    return points.sizes().stream().reduce(1L, Math::multiplyExact) == samples * readouts
        ? points.reshaped(work, samples, readouts)
        : new Points(points.values().transpose(Axis.COIL, Axis.TIME));
  }
}
