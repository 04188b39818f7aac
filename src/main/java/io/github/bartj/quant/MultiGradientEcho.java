package io.github.bartj.quant;

import io.github.bartj.array.Complex;
import io.github.bartj.quant.lanes.Dual;
import io.github.bartj.quant.lanes.Formula;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.DoubleStream;
import org.jspecify.annotations.Nullable;

/**
 * Gradient echoes at times in seconds: (W + F fat(t)) exp(−t R2*) exp(2πi t B0), with B0 in Hz, and
 * its simpler and richer forms. The maps include T2* and the fat fraction |F| / (|W| + |F|).
 */
public final class MultiGradientEcho {
  private final double[] times;
  private final @Nullable FatSpectrum fat;
  private final List<Parameter> parameters = new ArrayList<>();
  private final List<Species> species = new ArrayList<>();

  /** Positions of the parameters. A rate of −1 means that it does not decay. */
  private record Species(int amplitude, boolean isFat, int rate) {}

  private MultiGradientEcho(@Nullable FatSpectrum fat, double[] echoTimes) {
    this.fat = fat;
    times = Protocol.notNegative("echo time", echoTimes);
  }

  /** Returns the model of one species, with M0, R2* and B0. */
  public static SignalModel of(double... echoTimes) {
    return new MultiGradientEcho(null, echoTimes).add("R2*", "M0").model();
  }

  /** Returns the model of a field map, with M0 and B0. */
  public static SignalModel withoutDecay(double... echoTimes) {
    return new MultiGradientEcho(null, echoTimes).add(null, "M0").model();
  }

  /** Returns the model with W, F, R2* and B0. */
  public static SignalModel waterFat(FatSpectrum fat, double... echoTimes) {
    return new MultiGradientEcho(fat, echoTimes).add("R2*", "W", "F").model();
  }

  /** Returns the model with W, F and B0. */
  public static SignalModel waterFatWithoutDecay(FatSpectrum fat, double... echoTimes) {
    return new MultiGradientEcho(fat, echoTimes).add(null, "W", "F").model();
  }

  /** Returns the model with W, R2*W, F, R2*F and B0. */
  public static SignalModel waterFatWithTwoDecays(FatSpectrum fat, double... echoTimes) {
    return new MultiGradientEcho(fat, echoTimes).add("R2*W", "W").add("R2*F", "F").model();
  }

  /** Adds species that share a rate. */
  private MultiGradientEcho add(@Nullable String rate, String... amplitudes) {
    int rateIndex = rate == null ? -1 : parameters.size() + amplitudes.length;
    for (String name : amplitudes) {
      species.add(new Species(parameters.size(), name.equals("F"), rateIndex));
      parameters.add(Parameter.amplitude(name));
    }
    if (rate != null) {
      Parameter decay = Parameter.decay(rate, Parameter.PER_SECOND, times);
      // Gradient echoes usually end well before the signal does.
      parameters.add(decay.startingAt(decay.start() / 5));
    }
    return this;
  }

  private SignalModel model() {
    double[] sorted = DoubleStream.of(times).distinct().sorted().toArray();
    double span = sorted.length > 1 ? sorted[sorted.length - 1] - sorted[0] : 1;
    double spacing = span;
    for (int i = 1; i < sorted.length; i++) {
      spacing = Math.min(spacing, sorted[i] - sorted[i - 1]);
    }
    double shift = fat == null ? 0 : fat.mainShift();
    double reach = Math.max(0.5 / spacing, 1.5 * shift);
    parameters.add(
        new Parameter("B0", "Hz", Parameter.Kind.REAL, 0, 1 / (2 * Math.PI * span), -reach, reach));
    int fatIndex = species.getLast().amplitude();
    Quantity fraction =
        new Quantity("fat fraction", "", p -> p[fatIndex].abs() / (p[0].abs() + p[fatIndex].abs()));
    Complex[] fatSignals =
        DoubleStream.of(times)
            .mapToObj(t -> fat == null ? new Complex(0, 0) : fat.signal(t))
            .toArray(Complex[]::new);
    return new SignalModel(
        parameters,
        new Formula(times.length, p -> curve(p, fatSignals)),
        fat == null ? List.of() : List.of(fraction),
        new SignalModel.Field(span, shift));
  }

  private IntFunction<Dual> curve(Dual[] p, Complex[] fatSignals) {
    return echo -> {
      Dual sum = p[0].zero();
      Dual undecayed = sum;
      for (Species one : species) {
        Dual amplitude = p[one.amplitude()];
        undecayed = undecayed.plus(one.isFat() ? amplitude.times(fatSignals[echo]) : amplitude);
        // A rate follows the last of the amplitudes that share it.
        if (one.rate() == one.amplitude() + 1) {
          sum = sum.plus(undecayed.times(p[one.rate()].times(-times[echo]).exp()));
          undecayed = sum.zero();
        }
      }
      return sum.plus(undecayed).times(p[p.length - 1].turn(2 * Math.PI * times[echo]));
    };
  }
}
