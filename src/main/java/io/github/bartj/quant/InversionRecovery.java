package io.github.bartj.quant;

import java.util.List;

/**
 * Undisturbed recovery after an inversion: M0 (1 − exp(c − t R1)). A perfect inversion has c = ln
 * 2, and a saturation c = 0. Its maps include T1, and the efficiency exp(c) − 1.
 */
public final class InversionRecovery {
  private InversionRecovery() {}

  /** Returns the model for these inversion times in seconds. */
  public static SignalModel of(double... inversionTimes) {
    double[] times = Protocol.notNegative("inversion time", inversionTimes);
    return new SignalModel(
        List.of(
            Parameter.amplitude("M0"),
            Parameter.decay("R1", Parameter.PER_SECOND, times),
            Parameter.real("c", "", -0.5, 1.5).startingAt(Math.log(2))),
        times.length,
        p -> echo -> p[0].times(p[2].minus(p[1].times(times[echo])).exp().times(-1).plus(1)),
        new Quantity("efficiency", "", p -> p[0].abs() > 0 ? Math.expm1(p[2].real()) : 0));
  }
}
