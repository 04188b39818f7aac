package io.github.bartj.quant;

import io.github.bartj.array.ArrayMath;
import io.github.bartj.array.Axis;
import io.github.bartj.array.ComplexArray;
import io.github.bartj.array.Shape;
import io.github.bartj.internal.memory.View;
import io.github.bartj.quant.lanes.Formula;
import io.github.bartj.quant.lanes.Row;
import io.github.bartj.quant.lanes.Voxels;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The signals of a voxel as a function of its parameters, with the derivatives. It is immutable.
 * {@link InversionRecovery}, {@link LookLocker}, {@link SpinEchoDecay}, {@link MultiGradientEcho},
 * {@link Diffusion}, {@link EchoTrain} and {@link Fingerprinting} make the usual ones, and {@link
 * TapeModel} your own.
 *
 * <p>Parameters lie along {@link Axis#COEFFICIENT} and signals along {@link Axis#ECHO}. All other
 * axes count voxels.
 */
@SuppressWarnings("exports")
public final class SignalModel extends Formula.Holder {
  /**
   * Says that the last parameter is an off-resonance, along which the misfit has many minima.
   *
   * @param span the time from the first echo to the last
   * @param fatShift the distance of the minimum at which water and fat swap; 0 without fat
   */
  record Field(double span, double fatShift) {}

  private final List<Parameter> parameters;
  private final List<Quantity> derived;
  private final @Nullable Field field;

  SignalModel(List<Parameter> parameters, int echoes, Formula.Curve curve, Quantity... derived) {
    this(parameters, new Formula(echoes, curve), List.of(derived), null);
  }

  SignalModel(
      List<Parameter> parameters, Formula formula, List<Quantity> derived, @Nullable Field field) {
    super(formula);
    this.parameters = List.copyOf(parameters);
    this.derived = List.copyOf(derived);
    this.field = field;
  }

  /** Returns the parameters in their order along {@link Axis#COEFFICIENT}. */
  public List<Parameter> parameters() {
    return parameters;
  }

  /** Returns the number of signals of a voxel. */
  public int echoes() {
    return Formula.of(this).echoes();
  }

  /** Returns the position of a parameter. */
  public int indexOf(String name) {
    List<String> names = parameters.stream().map(Parameter::name).toList();
    if (!names.contains(name)) {
      throw new IllegalArgumentException("the model has no parameter " + name + ", only " + names);
    }
    return names.indexOf(name);
  }

  /** Returns a parameter. */
  public Parameter parameter(String name) {
    return parameters.get(indexOf(name));
  }

  /** Returns this model with another parameter in place of the one of that name. */
  public SignalModel with(Parameter parameter) {
    List<Parameter> changed = new ArrayList<>(parameters);
    changed.set(indexOf(parameter.name()), parameter);
    return new SignalModel(changed, Formula.of(this), derived, field);
  }

  /** Returns the signals of these parameter maps, as a new array. */
  public ComplexArray signals(ComplexArray maps) {
    try (ComplexArray signals = maps.like(signalShape(maps))) {
      evaluate(maps, signals);
      return signals.share();
    }
  }

  /** Writes the signals of these parameter maps. */
  public void evaluate(ComplexArray maps, ComplexArray signals) {
    compute(maps, signals, null);
  }

  /**
   * Writes the signals, and their derivatives along both ECHO and COEFFICIENT: a small step d of
   * the maps changes the signals by Σ jacobian d. Of a real parameter only the real part is read.
   */
  public void evaluate(ComplexArray maps, ComplexArray signals, ComplexArray jacobian) {
    jacobian
        .shape()
        .require(signalShape(maps).with(Axis.COEFFICIENT, parameters.size()), "the Jacobian");
    requireApart(jacobian, maps);
    requireApart(jacobian, signals);
    compute(maps, signals, jacobian);
  }

  @Override
  public String toString() {
    return "SignalModel["
        + echoes()
        + " echoes of "
        + parameters.stream().map(Parameter::name).toList()
        + "]";
  }

  /** The model whose signals are this one's coefficients in an orthonormal basis. */
  SignalModel inBasis(ComplexArray basis) {
    return new SignalModel(parameters, Formula.of(this).inBasis(basis), derived, field);
  }

  /** What follows from the parameters: the times of the rates, and the model's own quantities. */
  List<Quantity> quantities() {
    List<Quantity> all = new ArrayList<>();
    for (int p = 0; p < parameters.size(); p++) {
      int index = p;
      parameters
          .get(p)
          .timeName()
          .ifPresent(name -> all.add(new Quantity(name, "s", values -> 1 / values[index].real())));
    }
    all.addAll(derived);
    return all;
  }

  Optional<Field> field() {
    return Optional.ofNullable(field);
  }

  Shape signalShape(ComplexArray maps) {
    Shape grid = Voxels.grid(maps.shape());
    maps.shape()
        .require(grid.with(Axis.COEFFICIENT, parameters.size()), "the array of parameter maps");
    return grid.with(Axis.ECHO, echoes());
  }

  /** Returns the images with their samples along ECHO, as a view, once they fit the model. */
  ComplexArray requireImages(ComplexArray images, boolean coefficients) {
    Axis axis = coefficients ? Axis.COEFFICIENT : Axis.ECHO;
    String name = coefficients ? "the array of coefficients" : "the array of images";
    images.shape().require(Voxels.grid(images.shape()).with(axis, echoes()), name);
    ArrayMath.requireFinite(images, name);
    return images.transpose(Axis.ECHO, axis);
  }

  private static void requireApart(ComplexArray out, ComplexArray other) {
    if (out.isContiguous() && other.isContiguous() && View.of(out).overlaps(View.of(other))) {
      throw new IllegalArgumentException("the maps, the signals and the Jacobian must not overlap");
    }
  }

  private void compute(ComplexArray maps, ComplexArray signals, @Nullable ComplexArray jacobian) {
    signals.shape().require(signalShape(maps), "the array of signals");
    requireApart(signals, maps);
    boolean[] varied = new boolean[jacobian == null ? 0 : parameters.size()];
    Arrays.fill(varied, true);
    try (Voxels in = Voxels.of(maps);
        Voxels out = Voxels.toFill(signals);
        Voxels slopes = jacobian == null ? null : Voxels.toFill(jacobian)) {
      in.forTiles(
          rows -> {
            Row[] values =
                parameters.stream().map(p -> Row.create(!p.isReal())).toArray(Row[]::new);
            return first -> {
              for (int p = 0; p < values.length; p++) {
                in.load(values[p], first, p);
              }
              Formula.of(this)
                  .trace(
                      rows,
                      values,
                      varied,
                      (signal, echo) -> {
                        out.store(signal.value(), first, echo);
                        for (int p = 0; slopes != null && p < values.length; p++) {
                          slopes.store(signal.slope(p), first, echo + p * echoes());
                        }
                      });
            };
          });
      out.deliver(signals);
      if (slopes != null && jacobian != null) {
        slopes.deliver(jacobian);
      }
    }
  }
}
