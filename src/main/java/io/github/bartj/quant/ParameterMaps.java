package io.github.bartj.quant;

import io.github.bartj.array.Axis;
import io.github.bartj.array.Complex;
import io.github.bartj.array.ComplexArray;
import io.github.bartj.internal.memory.Raw;
import io.github.bartj.quant.lanes.Rows;
import io.github.bartj.quant.lanes.Voxels;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** The parameters of a model in every voxel, and what follows from them, by name. */
public final class ParameterMaps implements AutoCloseable {
  private final SignalModel model;
  private final ComplexArray values;

  private ParameterMaps(SignalModel model, ComplexArray values) {
    this.model = model;
    this.values = values;
  }

  /** Names the maps that lie along {@link Axis#COEFFICIENT}. The array is shared, not copied. */
  public static ParameterMaps of(SignalModel model, ComplexArray values) {
    var _ = model.signalShape(values);
    return new ParameterMaps(model, values.share());
  }

  /** Returns the model. */
  public SignalModel model() {
    return model;
  }

  /**
   * Returns the parameters as {@link SignalModel#signals} takes them. They end with this object.
   */
  public ComplexArray values() {
    return values;
  }

  /** Returns the names of the parameters, then those of the maps that follow from them. */
  public List<String> names() {
    return Stream.concat(
            model.parameters().stream().map(Parameter::name),
            model.quantities().stream().map(Quantity::name))
        .toList();
  }

  /** Returns the unit of a map; it is empty for a pure number and for the data's own units. */
  public String unit(String name) {
    return derived(name).map(Quantity::unit).orElseGet(() -> model.parameter(name).unit());
  }

  /** Returns a map as a new array. It is 0 where it is undefined, as where there is no signal. */
  public ComplexArray get(String name) {
    return derived(name)
        .map(this::compute)
        .orElseGet(() -> values.slice(Axis.COEFFICIENT, model.indexOf(name)).copy());
  }

  /** Frees the parameters. */
  @Override
  public void close() {
    values.close();
  }

  @Override
  public String toString() {
    return "ParameterMaps[" + Voxels.grid(values.shape()) + " of " + names() + "]";
  }

  /** Empty for a parameter. */
  private Optional<Quantity> derived(String name) {
    int index = names().indexOf(name);
    if (index < 0) {
      throw new IllegalArgumentException("there is no map " + name + ", only " + names());
    }
    index -= model.parameters().size();
    return index < 0 ? Optional.empty() : Optional.of(model.quantities().get(index));
  }

  private ComplexArray compute(Quantity quantity) {
    try (Voxels in = Voxels.of(values);
        Voxels out = Voxels.allocate(Voxels.grid(values.shape()))) {
      in.forTiles(
          _ ->
              first -> {
                Complex[] parameters = new Complex[in.channels()];
                for (long voxel = first;
                    voxel < Math.min(first + Rows.WIDTH, in.count());
                    voxel++) {
                  for (int p = 0; p < parameters.length; p++) {
                    long at = in.at(voxel, p);
                    parameters[p] = new Complex(Raw.getFloat(at), Raw.getFloat(at + Float.BYTES));
                  }
                  float value = (float) quantity.rule().applyAsDouble(parameters);
                  Raw.setComplex(out.at(voxel, 0), Float.isFinite(value) ? value : 0, 0);
                }
              });
      return out.array().to(values.device());
    }
  }
}
