package io.github.bartj.newton;

import io.github.bartj.array.ArrayMath;
import io.github.bartj.array.Axis;
import io.github.bartj.array.ComplexArray;
import io.github.bartj.array.Shape;
import io.github.bartj.internal.memory.Workspace;
import io.github.bartj.linop.LinearOperator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * The unknowns are maps of a signal's parameters along {@link Axis#COEFFICIENT}. They fill a grid
 * in whose centre the images lie, and a prior may spread them beyond that.
 */
public final class SignalImages implements ImageModel {
  /**
   * A signal along {@link Axis#ECHO}, and its derivative by each parameter, voxel by voxel. The
   * coefficients of a basis count as echoes.
   */
  public interface Signal {
    void evaluate(ComplexArray maps, ComplexArray signals, ComplexArray jacobian);
  }

  /**
   * How one parameter is solved for.
   *
   * @param scale the parameter's value when its unknown is 1
   * @param real whether the derivative is by the real part alone
   * @param lower its bounds; with a finite one, the imaginary part is dropped when they are applied
   * @param smoothness if present, the centre of its unknowns holds the coefficients of its band
   */
  public record Unknown(
      double scale, boolean real, double lower, double upper, @Nullable Smoothness smoothness) {
    /** Returns one without bounds. */
    public static Unknown free(double scale, boolean real) {
      return new Unknown(scale, real, Double.NEGATIVE_INFINITY, Double.POSITIVE_INFINITY, null);
    }

    /** Returns this one as a smooth map, which starts at 0. */
    public Unknown smooth(Smoothness weights) {
      return new Unknown(scale, real, lower, upper, weights);
    }
  }

  private final Signal signal;
  private final List<Unknown> parameters;
  private final ComplexArray images;
  private final ComplexArray first;
  private final ComplexArray scales;
  private final ComplexArray one;
  private final ComplexArray maps;
  private final ComplexArray jacobian;
  private final Map<Integer, LinearOperator> smooth = new TreeMap<>();
  private final Workspace owner;

  private SignalImages(
      Signal signal,
      List<Unknown> parameters,
      ComplexArray first,
      ComplexArray example,
      Workspace owner) {
    this.signal = signal;
    this.parameters = parameters;
    this.first = first;
    Shape along = Shape.of().with(Axis.COEFFICIENT, parameters.size());
    double[] factors = parameters.stream().mapToDouble(Unknown::scale).toArray();
    scales = owner.own(owner.own(ComplexArray.ofReal(along, factors)).to(example.device()));
    one = owner.own(example.like(Shape.of())).fill(1, 0);
    Shape all = example.shape();
    images = example;
    Shape signals =
        all.without(Axis.COEFFICIENT)
            .with(Axis.ECHO, all.only(Axis.ECHO, Axis.COEFFICIENT).elements());
    jacobian = owner.own(example.like(signals.broadcast(along)));
    maps = owner.own(example.like(jacobian.shape().without(Axis.ECHO)));
    this.owner = owner;
    for (int index = 0; index < parameters.size(); index++) {
      if (parameters.get(index).smoothness() != null) {
        smooth.put(index, expansion(index, maps.shape().only(Axis.spatial())));
      }
    }
  }

  /** Returns the model that starts at these maps, which have the grid's sizes and stay open. */
  public static Kind of(Signal signal, List<Unknown> parameters, ComplexArray first) {
    return (example, owner) -> new SignalImages(signal, parameters, first, example, owner);
  }

  @Override
  public Room room() {
    return new Room(images, maps, jacobian);
  }

  @Override
  public long unknowns() {
    return first.shape().elements();
  }

  @Override
  public void start(ComplexArray unknowns) {
    try (ComplexArray scaled = ArrayMath.divide(first, scales)) {
      onGrid(unknowns).copyFrom(scaled);
    }
  }

  @Override
  public void moveTo(ComplexArray unknowns) {
    ComplexArray signals = images.reshape(jacobian.shape().without(Axis.COEFFICIENT));
    expand(unknowns);
    signal.evaluate(ArrayMath.multiply(maps, maps, scales), signals, jacobian);
    ArrayMath.multiply(jacobian, jacobian, scales);
  }

  @Override
  public void derive(ComplexArray step) {
    expand(step);
    keepReal();
  }

  @Override
  public void adjoint(ComplexArray step) {
    if (maps.nbytes() < step.nbytes()) {
      step.fill(0, 0);
    }
    keepReal();
    inside(step).copyFrom(maps);
    smooth.forEach(
        (index, toMap) -> {
          onGrid(step).slice(Axis.COEFFICIENT, index).fill(0, 0);
          toMap.applyAdjoint(maps.slice(Axis.COEFFICIENT, index), band(step, index, toMap));
        });
  }

  @Override
  public void bound(ComplexArray unknowns) {
    for (int index = 0; index < parameters.size(); index++) {
      Unknown parameter = parameters.get(index);
      ComplexArray map = onGrid(unknowns).slice(Axis.COEFFICIENT, index);
      clamp(map, parameter.lower() / parameter.scale(), 1);
      clamp(map, parameter.upper() / parameter.scale(), -1);
    }
  }

  @Override
  public ComplexArray result(ComplexArray unknowns, Shape sizes) {
    Shape wanted = sizes.broadcast(first.shape().without(Axis.spatial()));
    try (ComplexArray values = onGrid(unknowns).centre(wanted).copy()) {
      for (int index : smooth.keySet()) {
        LinearOperator toMap = expansion(index, sizes);
        toMap.apply(band(unknowns, index, toMap), values.slice(Axis.COEFFICIENT, index));
      }
      return ArrayMath.multiply(values, scales);
    }
  }

  private LinearOperator expansion(int index, Shape centre) {
    Smoothness weights = Objects.requireNonNull(parameters.get(index).smoothness());
    return weights.toMaps(weights.band(), weights.period(), centre, maps.device(), owner);
  }

  /** Sets the maps to those of the unknowns, apart from their scales. */
  private void expand(ComplexArray unknowns) {
    maps.copyFrom(inside(unknowns));
    smooth.forEach(
        (index, toMap) ->
            toMap.apply(band(unknowns, index, toMap), maps.slice(Axis.COEFFICIENT, index)));
  }

  private ComplexArray band(ComplexArray unknowns, int index, LinearOperator toMap) {
    return onGrid(unknowns).slice(Axis.COEFFICIENT, index).centre(toMap.inputShape());
  }

  /** Keeps the map on one side of a limit: above it for 1, below it for −1. */
  private void clamp(ComplexArray map, double limit, int side) {
    if (!Double.isFinite(limit)) {
      return;
    }
    boolean shifted = limit != 0 || side < 0;
    if (shifted) {
      ArrayMath.combine(map, side, map, -side * limit, one);
    }
    ArrayMath.positive(map, ArrayMath.real(map, map));
    if (shifted) {
      ArrayMath.combine(map, side, map, limit, one);
    }
  }

  private void keepReal() {
    for (int index = 0; index < parameters.size(); index++) {
      if (parameters.get(index).real()) {
        ComplexArray map = maps.slice(Axis.COEFFICIENT, index);
        ArrayMath.real(map, map);
      }
    }
  }

  private ComplexArray onGrid(ComplexArray unknowns) {
    return unknowns.reshape(first.shape());
  }

  private ComplexArray inside(ComplexArray unknowns) {
    return onGrid(unknowns).centre(maps.shape());
  }
}
