package io.github.bartj.quant;

import io.github.bartj.quant.lanes.Dual;
import java.util.List;

/**
 * Recovery after an inversion under a train of small pulses: Mss − (Mss + M0) exp(−t R1*). Its maps
 * include T1* and T1 = T1* M0 / Mss, which holds for a perfect inversion and TR far below T1*.
 */
public final class LookLocker {
  private LookLocker() {}

  /** Returns the model for these times after the inversion, in seconds. */
  public static SignalModel of(double... inversionTimes) {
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
        new Quantity("T1", "s", p -> p[1].abs() / (p[0].abs() * p[2].real())));
  }
}
