package io.github.bartj.cli.fast;

import static io.github.bartj.cli.fast.InversionOptions.count;
import static io.github.bartj.cli.fast.InversionOptions.require;

import io.github.bartj.array.ArrayMath;
import io.github.bartj.array.Axis;
import io.github.bartj.array.ComplexArray;
import io.github.bartj.array.Device;
import io.github.bartj.array.Shape;
import io.github.bartj.newton.SignalImages.Unknown;
import io.github.bartj.newton.Smoothness;
import io.github.bartj.quant.FatSpectrum;
import io.github.bartj.quant.LookLocker;
import io.github.bartj.quant.MultiGradientEcho;
import io.github.bartj.quant.Parameter;
import io.github.bartj.quant.SignalModel;
import io.github.bartj.quant.SpinEchoDecay;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.stream.Stream;

/**
 * The signal that a line of {@code moba} chooses, and how its parameters are solved for.
 *
 * @param first the value of each unknown at the start
 * @param factors what each parameter is multiplied by when it is written
 */
record MobaModel(SignalModel signal, List<Unknown> unknowns, double[] first, double[] factors) {
  /** {@code -G} has times in ms, so that its rates are in kHz. */
  private static final double KILO = 1000;

  private static final double TESLA = 3;

  /** For {@code -L} and {@code -T}, whose last parameter is a rate with a lower bound. */
  static MobaModel relaxation(BartOptions options, double[] times) throws NotCovered {
    boolean decay = options.has("T");
    SignalModel signal = decay ? SpinEchoDecay.of(times) : LookLocker.of(times);
    int count = signal.parameters().size();
    double[] first = new double[count];
    double[] factors = new double[count];
    Arrays.fill(first, 1);
    Arrays.fill(factors, 1);
    for (String value : options.values("other")) {
      for (String setting : value.split(",", -1)) {
        if (isPlainVariation(options, setting)) {
          continue;
        }
        String[] parts = setting.split("=", -1);
        require(parts.length == 2 && parts[0].matches("pinit|pscale"), "--other " + setting);
        read(parts[1], parts[0].equals("pinit") ? first : factors);
      }
    }
    Arrays.setAll(factors, i -> factors[i] == 0 ? 1 : factors[i]);
    Arrays.setAll(first, i -> first[i] / factors[i]);
    require(first[count - 1] >= 0, "a negative rate to start from");
    List<Unknown> unknowns =
        new ArrayList<>(Collections.nCopies(count - 1, Unknown.free(1, false)));
    // BART differentiates by a complex R2, and leaves it to the bound to make that real.
    double lower = options.has("r") ? Double.NEGATIVE_INFINITY : options.real("B", 0);
    unknowns.add(new Unknown(1, !decay, lower, Double.POSITIVE_INFINITY, null));
    return new MobaModel(signal, unknowns, first, factors);
  }

  /** For {@code -G}, whose last parameter is a smooth field map. */
  static MobaModel gradientEchoes(BartOptions options, double[] times, Shape grid)
      throws NotCovered {
    double tesla = TESLA / KILO;
    FatSpectrum fat =
        options.has("fat_spec_0") ? FatSpectrum.peanutOil(tesla) : FatSpectrum.liver(tesla);
    SignalModel signal =
        switch (options.integer("m", 1)) {
          case 0 -> MultiGradientEcho.waterFatWithoutDecay(fat, times);
          case 1 -> MultiGradientEcho.waterFat(fat, times);
          case 2 -> MultiGradientEcho.waterFatWithTwoDecays(fat, times);
          case 3 -> MultiGradientEcho.of(times);

          default -> throw new NotCovered("the Java engine does not have this model");
        };
    String given = options.value("b").orElse("222:1");
    double[] field = new double[2];
    require(read(given, field) == field.length && field[0] >= 0 && field[1] > 0, "-b " + given);
    require(!options.has("other"), "--other with -G");
    // On an odd grid, BART's weights make the field complex.
    require(
        Stream.of(grid.axes()).allMatch(axis -> grid.size(axis) % 2 == 0), "an odd grid with -G");
    List<Parameter> parameters = signal.parameters();
    List<Unknown> unknowns = new ArrayList<>();
    for (Parameter parameter : parameters.subList(0, parameters.size() - 1)) {
      unknowns.add(Unknown.free(1, parameter.isReal()));
    }
    Unknown last = Unknown.free(field[1], true);
    unknowns.add(
        field[0] > 0 ? last.smooth(Smoothness.of(field[0], Smoothness.USUAL_B, grid)) : last);
    return new MobaModel(
        signal,
        unknowns,
        parameters.stream().mapToDouble(parameter -> parameter.isReal() ? 0 : 0.1).toArray(),
        parameters.stream().mapToDouble(_ -> KILO).toArray());
  }

  /** Returns the first maps: the same values all over the support, and 0 around it. */
  ComplexArray start(Shape grid, Shape support, Device device) {
    ComplexArray maps = device.allocate(grid.with(Axis.COEFFICIENT, first.length)).fill(0, 0);
    for (int index = 0; index < first.length; index++) {
      maps.slice(Axis.COEFFICIENT, index).centre(support).fill(first[index], 0);
    }
    return maps;
  }

  /** Scales estimated maps for writing. */
  ComplexArray finish(ComplexArray maps) {
    for (int index = 0; index < factors.length; index++) {
      ComplexArray map = maps.slice(Axis.COEFFICIENT, index);
      ArrayMath.scale(map, map, factors[index]);
    }
    return maps;
  }

  /** Whether a setting scales both differences of a total variation in a plane by 1. */
  private static boolean isPlainVariation(BartOptions options, String setting) {
    return setting.matches("tvscale=(1\\.?0*:){2}0\\.?0*:0\\.?0*")
        && options.values("r").stream().allMatch(term -> term.matches("T:[356]:.*"));
  }

  /** Reads numbers with colons between them over the first values, and returns their count. */
  private static int read(String list, double[] values) throws NotCovered {
    String[] fields = list.split(":", -1);
    require(fields.length <= 8, "so many values");
    for (int i = 0; i < fields.length; i++) {
      float value = BartOptions.parseReal(fields[i]);
      require(Float.isFinite(value), fields[i]);
      if (i < values.length) {
        values[i] = value;
      }
    }
    return fields.length;
  }
}
