package io.github.bartj.quant;

import io.github.bartj.array.Complex;
import io.github.bartj.quant.lanes.Dual;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.DoubleStream;
import java.util.stream.Stream;

/** Diffusion weighting: S0 exp(−Σ b D), with b in s/mm² and D in mm²/s. */
public final class Diffusion {
  private static final String UNIT = "mm²/s";
  private static final String[] TENSOR = {"Dxx", "Dyy", "Dzz", "Dxy", "Dxz", "Dyz"};

  private Diffusion() {}

  /** Returns the model with S0 and the apparent diffusion coefficient ADC. */
  public static SignalModel of(double... bValues) {
    double[] b = Protocol.notNegative("b-value", bValues);
    return model(
        List.of(Parameter.decay("ADC", UNIT, b)),
        DoubleStream.of(b).mapToObj(value -> new double[] {value}).toArray(double[][]::new));
  }

  /**
   * Returns the model with S0, Dxx, Dyy, Dzz, Dxy, Dxz and Dyz. Its maps include the mean
   * diffusivity MD and the fractional anisotropy FA.
   *
   * @param directions x, y and z for each b-value, of any length; all zeros only where b is 0
   */
  public static SignalModel tensor(double[] bValues, double[][] directions) {
    double[] b = Protocol.notNegative("b-value", bValues);
    if (directions.length != b.length) {
      throw new IllegalArgumentException(
          "there are " + b.length + " b-values but " + directions.length + " directions");
    }
    double[][] weights = new double[b.length][];
    for (int i = 0; i < b.length; i++) {
      double[] g = directions[i];
      double square = DoubleStream.of(g).map(part -> part * part).sum();
      if (g.length != 3 || !Double.isFinite(square) || (square == 0 && b[i] > 0)) {
        throw new IllegalArgumentException(
            "direction " + i + " is not a vector of three numbers with a length");
      }
      double factor = b[i] > 0 ? b[i] / square : 0;
      weights[i] =
          DoubleStream.of(
                  g[0] * g[0],
                  g[1] * g[1],
                  g[2] * g[2],
                  2 * g[0] * g[1],
                  2 * g[0] * g[2],
                  2 * g[1] * g[2])
              .map(product -> factor * product)
              .toArray();
    }
    double typical = Parameter.decay("D", UNIT, b).typical();
    List<Parameter> entries = new ArrayList<>();
    for (String name : TENSOR) {
      Parameter entry = unbounded(name, typical);
      entries.add(entries.size() < 3 ? entry.startingAt(typical).within(0, entry.upper()) : entry);
    }
    return model(
        entries,
        weights,
        new Quantity("MD", UNIT, Diffusion::mean),
        new Quantity("FA", "", Diffusion::anisotropy));
  }

  /**
   * Returns the model with S0 and unbounded D0, D1 and so on.
   *
   * @param weights for each image, the factor of each D
   */
  public static SignalModel ofWeights(double[][] weights) {
    double[][] rows =
        Stream.of(weights).map(row -> Protocol.finite("weight", row)).toArray(double[][]::new);
    if (Stream.of(rows).mapToInt(row -> row.length).distinct().count() != 1) {
      throw new IllegalArgumentException("each image needs the same number of weights");
    }
    List<Parameter> entries = new ArrayList<>();
    for (int k = 0; k < rows[0].length; k++) {
      int column = k;
      double[] sizes = Stream.of(rows).mapToDouble(row -> Math.abs(row[column])).toArray();
      entries.add(unbounded("D" + k, Parameter.decay("D", UNIT, sizes).typical()));
    }
    return model(entries, rows);
  }

  private static Parameter unbounded(String name, double typical) {
    return new Parameter(
        name,
        UNIT,
        Parameter.Kind.REAL,
        0,
        typical,
        Double.NEGATIVE_INFINITY,
        Double.POSITIVE_INFINITY);
  }

  private static SignalModel model(
      List<Parameter> entries, double[][] weights, Quantity... derived) {
    return new SignalModel(
        Stream.concat(Stream.of(Parameter.amplitude("S0")), entries.stream()).toList(),
        weights.length,
        p ->
            image -> {
              Dual exponent = p[0].zero();
              for (int k = 1; k < p.length; k++) {
                exponent = exponent.plus(p[k].times(-weights[image][k - 1]));
              }
              return p[0].times(exponent.exp());
            },
        derived);
  }

  private static double mean(Complex[] p) {
    return (p[1].real() + p[2].real() + p[3].real()) / 3;
  }

  /** The sum of the squared eigenvalues is that of the entries, so none is computed. */
  private static double anisotropy(Complex[] p) {
    double squares = 0;
    for (int k = 1; k < p.length; k++) {
      squares += (k <= 3 ? 1 : 2) * p[k].real() * p[k].real();
    }
    return Math.min(1, Math.sqrt(1.5 * Math.max(0, 1 - 3 * mean(p) * mean(p) / squares)));
  }
}
