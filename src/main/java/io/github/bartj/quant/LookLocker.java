package io.github.bartj.quant;

import io.github.bartj.array.Complex;
import io.github.bartj.quant.lanes.Dual;
import java.util.List;
import java.util.function.ToDoubleFunction;

/**
 * Recovery after an inversion under a train of small pulses: Mss − (Mss + M0) exp(−t R1*). Its maps
 * include T1* and T1 = T1* M0 / Mss, which holds for a perfect inversion and TR far below T1*.
 */
public final class LookLocker {
  private LookLocker() {}

  /** Returns the model for these times after the inversion, in seconds. */
  public static SignalModel of(double... inversionTimes) {
    return model(inversionTimes, p -> p[1].abs() / (p[0].abs() * p[2].real()));
  }

  /** Returns the model whose T1 is exact for any time between the pulses. */
  public static SignalModel withRepetitionTime(double repetitionTime, double[] inversionTimes) {
    Protocol.requirePositive("the repetition time", repetitionTime);
    return model(
        inversionTimes,
        p ->
            -repetitionTime
                / Math.log1p(p[0].abs() / p[1].abs() * Math.expm1(-repetitionTime * p[2].real())));
  }

  private static SignalModel model(double[] inversionTimes, ToDoubleFunction<Complex[]> t1) {
    double[] times = Protocol.notNegative("inversion time", inversionTimes);
    return new SignalModel(
        List.of(
            Parameter.amplitude("Mss"),
            Parameter.amplitude("M0"),
            Parameter.decay("R1*", Parameter.PER_SECOND, times)),
        times.length,
        p -> {
          Dual swing = p[0].plus(p[1]);
          return echo -> p[0].minus(swing.times(p[2].times(-times[echo]).exp()));
        },
        new Quantity("T1", "s", t1));
  }
}
