package io.github.bartj.raw;

import io.github.bartj.array.Axis;
import io.github.bartj.array.ComplexArray;
import io.github.bartj.internal.memory.Workspace;
import io.github.bartj.linop.Trajectory;
import io.github.bartj.raw.reader.ArrayAxes;
import io.github.bartj.raw.reader.ArraySource;
import io.github.bartj.raw.reader.GivenTrajectory;
import io.github.bartj.raw.reader.WeightedSource;
import io.github.bartj.raw.route.Choices;
import io.github.bartj.raw.route.Stage;
import io.github.bartj.raw.source.Obstacle;
import io.github.bartj.raw.source.Source;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** What the user of a {@link Recon} has said of the samples, which puts them on BART's axes. */
final class Arrangement {
  List<Axis> axes = List.of();
  @Nullable Axis coilAxis;
  @Nullable Trajectory trajectory;
  @Nullable ComplexArray coordinates;
  Trajectory.@Nullable Unit unit;
  @Nullable ComplexArray weights;

  /** Refuses samples that would give a wrong image, and sets the trajectory among the choices. */
  Source apply(Source given, Choices choices, Workspace owner) {
    boolean positioned = trajectory != null || coordinates != null;
    Source source = given instanceof ArraySource array ? named(array) : given;
    requireNone(source.obstacles(), choices, positioned);
    if (positioned) {
      boolean coilsAreKnown = coilAxis != null || !axes.isEmpty();
      GivenTrajectory.Matched matched =
          positions(choices, owner).match(source, coilsAreKnown, choices.matrix, owner);
      choices.trajectory = matched.trajectory();
      source = matched.source();
    } else if (source instanceof ArraySource array && !array.isHollow()) {
      source = array.inspect(() -> tested(array, choices));
    }
    source.shape().require(source.shape().without(Axis.MAPS), "k-space");
    return weights == null || positioned ? source : WeightedSource.of(source, weights, owner);
  }

  private ArraySource named(ArraySource array) {
    if (coilAxis != null && !axes.isEmpty()) {
      throw new IllegalArgumentException("name either the array's axes or its coil axis");
    }
    return coilAxis != null
        ? array.withCoilsFrom(coilAxis)
        : axes.isEmpty() ? array : array.named(axes);
  }

  private Source tested(ArraySource array, Choices choices) {
    boolean guesses = coilAxis == null && axes.isEmpty() && choices.wants(Stage.COIL_AXIS);
    if (!guesses && !choices.method.equals(Choices.AUTO)) {
      return array;
    }
    ArrayAxes found = new ArrayAxes(array);
    requireNone(found.obstacle().stream().toList(), choices, false);
    ArraySource arranged = guesses ? found.arranged() : array;
    return choices.maps == null && choices.wants(Stage.COIL_AXIS)
        ? found.centred(arranged)
        : arranged;
  }

  private GivenTrajectory positions(Choices choices, Workspace owner) {
    // Weights that an estimate only pretends to have cannot go beside real positions.
    ComplexArray known = weights == null || Source.isHollow(weights) ? null : weights;
    if (trajectory == null) {
      return new GivenTrajectory(Objects.requireNonNull(coordinates), unit, known);
    }
    ComplexArray cycles =
        trajectory.cycles(choices.matrix != null ? choices.matrix : trajectory.matrix());
    return new GivenTrajectory(owner.own(cycles), Trajectory.Unit.CYCLES_PER_FIELD_OF_VIEW, known);
  }

  private static void requireNone(List<Obstacle> obstacles, Choices choices, boolean positioned) {
    boolean forced = !choices.method.equals(Choices.AUTO);
    for (Obstacle obstacle : obstacles) {
      List<String> options = obstacle.settledBy();
      if (!(positioned && options.contains(Obstacle.TRAJECTORY))
          && !(forced && options.contains(Obstacle.METHOD))) {
        throw obstacle.refusal();
      }
    }
  }
}
