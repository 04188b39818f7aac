package io.github.bartj.quant;

import io.github.bartj.array.ArrayMath;
import io.github.bartj.array.Axis;
import io.github.bartj.array.Complex;
import io.github.bartj.array.ComplexArray;
import io.github.bartj.array.Shape;
import io.github.bartj.grad.Tape;
import io.github.bartj.grad.Variable;
import io.github.bartj.internal.memory.Workspace;
import io.github.bartj.internal.parallel.Pool;
import io.github.bartj.quant.lanes.Dual;
import io.github.bartj.quant.lanes.Row;
import io.github.bartj.quant.lanes.Rows;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.IntStream;

/**
 * A signal model of your own, written on a {@link Tape}, which supplies the derivatives.
 *
 * {@snippet :
 * TapeModel.of(
 *     List.of(Parameter.amplitude("M0"), Parameter.real("R2", "1/s", 1, 200)),
 *     echoes,
 *     (tape, p) -> p.get(0).times(p.get(1).times(tape.constant(times)).times(-1).exp()));
 * }
 */
public final class TapeModel {
  private static final Shape BATCH = Shape.of(Rows.WIDTH);
  private static final double ROUNDING = 1e-4;

  /** The formula. Several threads may call it at once, each with a tape of its own. */
  @FunctionalInterface
  public interface Signal {
    /**
     * Returns the signals along {@link Axis#ECHO}. Each parameter holds a batch of unrelated voxels
     * along {@link Axis#READ}, and may be repeated along ECHO. A complex one must enter with a
     * complex derivative, and an amplitude linearly.
     */
    Variable of(Tape tape, List<Variable> parameters);
  }

  private final Signal signal;
  private final int echoes;
  private final Shape result;

  /** Whether each echo has a copy of the parameters to itself, so that one pass serves all. */
  private boolean apart = true;

  private TapeModel(Signal signal, int echoes) {
    this.signal = signal;
    this.echoes = echoes;
    result = BATCH.with(Axis.ECHO, echoes);
  }

  /** Returns the model. It tries the formula at once, so that a mistake shows here. */
  public static SignalModel of(List<Parameter> parameters, int echoes, Signal signal) {
    Protocol.requirePositive("the number of echoes", echoes);
    if (parameters.stream().noneMatch(Parameter::isAmplitude)) {
      throw new IllegalArgumentException(
          "a model needs an amplitude, since images come in arbitrary units");
    }
    if (parameters.stream().map(Parameter::name).distinct().count() < parameters.size()) {
      throw new IllegalArgumentException("two parameters have the same name");
    }
    TapeModel model = new TapeModel(signal, echoes);
    Pool.alone(() -> model.examine(parameters));
    return new SignalModel(parameters, echoes, model::curve);
  }

  private void examine(List<Parameter> parameters) {
    try (Workspace owner = new Workspace()) {
      Tape tape = owner.own(new Tape());
      List<Variable> once = trial(tape, owner, parameters, 1);
      List<Variable> twice = trial(tape, owner, parameters, 2);
      Variable signals = signals(tape, once);
      ArrayMath.requireFinite(signals.value(), "the signal near the parameters' starts");
      ComplexArray doubled = signals.times(2).value();
      if (differ(doubled, signals(tape, twice).value())) {
        throw new IllegalArgumentException(
            "the signal is not proportional to the amplitudes; make the others real parameters");
      }
      // If no echo depends on another's copy, weights on the echoes pass straight through.
      ComplexArray weights = owner.own(ComplexArray.random(result, 1));
      ArrayMath.real(weights, weights);
      for (Complex part : List.of(new Complex(1, 0), new Complex(0, -1))) {
        Variable turned = signals.times(part);
        List<ComplexArray> plain = gradients(tape, turned, once, owner);
        List<ComplexArray> weighted =
            gradients(tape, turned.times(tape.constant(weights)), once, owner);
        for (int p = 0; p < plain.size(); p++) {
          apart &=
              !differ(ArrayMath.multiply(plain.get(p), plain.get(p), weights), weighted.get(p));
        }
      }
    }
  }

  private static boolean differ(ComplexArray x, ComplexArray y) {
    try (ComplexArray difference = ArrayMath.subtract(x, y)) {
      return ArrayMath.norm(difference) > ROUNDING * ArrayMath.norm(x);
    }
  }

  private List<Variable> trial(
      Tape tape, Workspace owner, List<Parameter> parameters, double amplitudes) {
    return IntStream.range(0, parameters.size())
        .mapToObj(
            p -> {
              Parameter one = parameters.get(p);
              double value = one.offStart(p);
              double factor = one.isAmplitude() ? amplitudes : 1;
              return tape.variable(
                  owner.own(ComplexArray.allocate(result)).fill(factor * value, 0));
            })
        .toList();
  }

  private Variable signals(Tape tape, List<Variable> parameters) {
    Variable signals = signal.of(tape, parameters);
    signals.shape().require(result, "the result of the model's formula");
    return signals;
  }

  private static List<ComplexArray> gradients(
      Tape tape, Variable terms, List<Variable> by, Workspace owner) {
    return tape.gradients(terms.sum(Axis.READ, Axis.ECHO), by.toArray(Variable[]::new)).stream()
        .map(owner::own)
        .toList();
  }

  private IntFunction<Dual> curve(Dual[] parameters) {
    int count = parameters.length;
    float[][] slopes = new float[parameters[0].hasSlopes() ? count : 0][2 * Rows.WIDTH * echoes];
    float[] values;
    try (Workspace owner = new Workspace()) {
      Tape tape = owner.own(new Tape());
      List<Variable> inputs =
          IntStream.range(0, count)
              .mapToObj(p -> owner.own(array(parameters[p].value())))
              .map(
                  array -> tape.variable(apart ? owner.own(array.broadcast(result).copy()) : array))
              .toList();
      Variable signals = signals(tape, inputs);
      values = signals.value().toFloatArray();
      for (int part = 0; part < 2 && slopes.length > 0; part++) {
        Variable turned = part == 0 ? signals : signals.times(new Complex(0, -1));
        for (int echo = 0; echo < (apart ? 1 : echoes); echo++) {
          List<ComplexArray> found =
              gradients(tape, apart ? turned : turned.slice(Axis.ECHO, echo), inputs, owner);
          for (int p = 0; p < count; p++) {
            float[] gradient = found.get(p).toFloatArray();
            for (int i = 0; i < gradient.length; i += 2) {
              slopes[p][2 * Rows.WIDTH * echo + i + part] = gradient[i];
            }
          }
        }
      }
    }
    Rows rows = parameters[0].rows();
    return echo -> parameters[0].with(row(rows, values, echo), p -> row(rows, slopes[p], echo));
  }

  private static ComplexArray array(Row row) {
    float[] parts = new float[2 * Rows.WIDTH];
    for (int lane = 0; lane < Rows.WIDTH; lane++) {
      parts[2 * lane] = row.real()[lane];
      parts[2 * lane + 1] = row.imaginary()[lane];
    }
    return ComplexArray.of(BATCH, parts);
  }

  private static Row row(Rows rows, float[] parts, int echo) {
    Row row = new Row(rows.take(), rows.take());
    for (int lane = 0, at = 2 * Rows.WIDTH * echo; lane < Rows.WIDTH; lane++, at += 2) {
      row.real()[lane] = parts[at];
      row.imaginary()[lane] = parts[at + 1];
    }
    return row;
  }
}
