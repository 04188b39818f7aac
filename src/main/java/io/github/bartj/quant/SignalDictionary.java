package io.github.bartj.quant;

import io.github.bartj.array.ArrayMath;
import io.github.bartj.array.Axis;
import io.github.bartj.array.Complex;
import io.github.bartj.array.ComplexArray;
import io.github.bartj.array.Device;
import io.github.bartj.array.Shape;
import io.github.bartj.internal.backend.LinearAlgebra;
import io.github.bartj.internal.backend.LinearAlgebra.Form;
import io.github.bartj.internal.memory.Ledger;
import io.github.bartj.internal.memory.View;
import io.github.bartj.internal.memory.Workspace;
import io.github.bartj.internal.parallel.Pool;
import java.util.List;
import java.util.Optional;
import java.util.stream.DoubleStream;

/**
 * A model's signals on a grid of its parameters: to match voxels with, and to take a basis from.
 *
 * {@snippet :
 * try (SignalDictionary dictionary = SignalDictionary.of(model).range("T1", 0.1, 4).range("T2", 0.01, 1).build()) {
 *   ComplexArray t1 = dictionary.match(images).get("T1");
 * }
 * }
 */
public final class SignalDictionary implements AutoCloseable {
  private final SignalModel model;
  private final ComplexArray entries;
  private final ComplexArray signals;

  private SignalDictionary(SignalModel model, ComplexArray entries) {
    this.model = model;
    signals = model.signals(entries);
    this.entries = entries.share();
  }

  /** Starts a dictionary in which each parameter stays at its start until it is given values. */
  public static Builder of(SignalModel model) {
    return new Builder(model);
  }

  /**
   * The values of the grid. A name is a parameter's, or that of a rate's time, such as "T1". Values
   * of a second amplitude are ratios to the first.
   */
  public static final class Builder {
    private static final double STEP = 1.02;
    private static final int MOST_VALUES = 1 << 20;

    private final SignalModel model;
    private final double[][] values;

    private Builder(SignalModel model) {
      this.model = model;
      values =
          model.parameters().stream().map(p -> new double[] {p.start()}).toArray(double[][]::new);
    }

    /** Covers a positive range in steps of at most 2 %. */
    public Builder range(String name, double from, double to) {
      Protocol.requirePositive("without a count, the least " + name, from);
      Protocol.requirePositive("without a count, the largest " + name, to);
      return range(
          name, from, to, 1 + (int) Math.ceil(Math.abs(Math.log(to / from)) / Math.log(STEP)));
    }

    /**
     * Covers a range with so many values: in equal ratios if it is positive, else in equal steps.
     */
    public Builder range(String name, double from, double to, int count) {
      if (count < 1 || count > MOST_VALUES) {
        throw new IllegalArgumentException(
            name + " takes from 1 to " + MOST_VALUES + " values, not " + count);
      }
      return values(name, Grid.spread(from, to, count));
    }

    /** Takes these values. */
    public Builder values(String name, double... given) {
      double[] copy = Protocol.finite("value of " + name, given);
      List<Parameter> parameters = model.parameters();
      for (int p = 0; p < values.length; p++) {
        if (parameters.get(p).timeName().equals(Optional.of(name))) {
          DoubleStream.of(copy).forEach(time -> Protocol.requirePositive(name, time));
          values[p] = DoubleStream.of(copy).map(time -> 1 / time).toArray();
          return this;
        }
      }
      values[model.indexOf(name)] = copy;
      return this;
    }

    /** Simulates every combination, but for those with T2 above T1. The most is 2²⁴. */
    public SignalDictionary build() {
      List<String> names = model.parameters().stream().map(Parameter::name).toList();
      int r1 = names.indexOf("R1");
      int r2 = names.indexOf("R2");
      try (var _ = Ledger.phase("dictionary", SignalDictionary.class);
          ComplexArray entries = new Grid(values).maps(p -> r1 < 0 || r2 < 0 || p[r2] >= p[r1])) {
        return new SignalDictionary(model, entries);
      }
    }
  }

  /** Returns the number of entries. */
  public int size() {
    return (int) entries.size(Axis.READ);
  }

  /** Returns each entry's parameters along the first axis, for the caller to close. */
  public ParameterMaps entries() {
    try (ComplexArray copy = entries.copy()) {
      return ParameterMaps.of(model, copy);
    }
  }

  /**
   * Returns the orthonormal functions that explain most of the normalised signals, the main one
   * first. They lie along ECHO and COEFFICIENT, as a subspace reconstruction takes them.
   */
  public ComplexArray basis(int functions) {
    int echoes = model.echoes();
    if (functions < 1 || functions > Math.min(echoes, size())) {
      throw new IllegalArgumentException(
          echoes
              + " echoes of "
              + size()
              + " entries give from 1 to "
              + Math.min(echoes, size())
              + " functions, not "
              + functions);
    }
    try (Workspace owner = new Workspace()) {
      ComplexArray unit =
          owner.own(ArrayMath.divide(signals, owner.own(ArrayMath.rss(signals, Axis.ECHO))));
      long curves = View.of(ArrayMath.conjugate(unit, unit)).address();
      long gram = owner.allocate(LinearAlgebra.bytes(echoes, echoes));
      ComplexArray rising =
          owner.own(
              ComplexArray.allocate(
                  Shape.of().with(Axis.ECHO, echoes).with(Axis.COEFFICIENT, functions)));
      LinearAlgebra.THREADED.herk(Form.ADJOINT, echoes, size(), 1, curves, size(), 0, gram, echoes);
      LinearAlgebra.THREADED.largestEigenpairs(
          echoes,
          gram,
          functions,
          owner.allocate((long) echoes * Float.BYTES),
          View.of(rising).address());
      Pool.alone(
          () -> {
            for (int k = 0; k < functions; k++) {
              turnUpright(rising.slice(Axis.COEFFICIENT, k));
            }
          });
      return rising.flip(Axis.COEFFICIENT).copy();
    }
  }

  /**
   * Gives each voxel the entry that correlates best with it, scaled to its size and phase. Images
   * that are real and nowhere negative are matched as magnitudes. A voxel of zeros gets zeros.
   */
  public ParameterMaps match(ComplexArray images) {
    return Matching.run(model, entries, signals, model.requireImages(images, false), true);
  }

  /** Matches coefficients along {@link Axis#COEFFICIENT} in an orthonormal basis. */
  public ParameterMaps match(ComplexArray coefficients, ComplexArray basis) {
    SignalModel projected = model.inBasis(basis);
    ComplexArray images = projected.requireImages(coefficients, true);
    int echoes = model.echoes();
    try (ComplexArray held = signals.share();
        ComplexArray onHost = basis.to(Device.cpu());
        ComplexArray conjugate = ArrayMath.conjugate(onHost.like(basis.shape()), onHost);
        ComplexArray compressed =
            signals.like(signals.shape().with(Axis.ECHO, projected.echoes()))) {
      LinearAlgebra.THREADED.gemm(
          Form.PLAIN,
          Form.PLAIN,
          size(),
          projected.echoes(),
          echoes,
          1,
          View.of(held).address(),
          size(),
          View.of(conjugate).address(),
          echoes,
          0,
          View.of(compressed).address(),
          size());
      return Matching.run(model, entries, compressed, images, false);
    }
  }

  /** Frees the signals. */
  @Override
  public void close() {
    entries.close();
    signals.close();
  }

  /** Makes the largest element positive, since each LAPACK chooses phases of its own. */
  private static void turnUpright(ComplexArray function) {
    float[] parts = function.toFloatArray();
    Complex largest = new Complex(0, 0);
    for (int i = 0; i < parts.length; i += 2) {
      Complex conjugate = new Complex(parts[i], -parts[i + 1]);
      largest = conjugate.abs() > largest.abs() ? conjugate : largest;
    }
    ArrayMath.scale(
        function,
        function,
        new Complex(largest.real() / largest.abs(), largest.imaginary() / largest.abs()));
  }
}
