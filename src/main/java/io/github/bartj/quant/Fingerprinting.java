package io.github.bartj.quant;

import io.github.bartj.quant.lanes.Dual;
import java.util.List;
import java.util.function.UnaryOperator;

/**
 * A train of pulses of constant phase with an unbalanced gradient after each echo (FISP), by an
 * extended phase graph. Its parameters are M0, R1, R2 and B1, the factor on every flip angle, and
 * its maps include T1 and T2. The slice profile is taken as flat.
 */
public final class Fingerprinting {
  private Fingerprinting() {}

  /**
   * Returns the model of a train that starts from equilibrium. Times are in seconds.
   *
   * @param repetitionTimes from each pulse to the next; one time stands for all
   */
  public static SignalModel of(double[] flipDegrees, double[] repetitionTimes, double echoTime) {
    return model(flipDegrees, repetitionTimes, echoTime, r1 -> r1.zero().plus(1));
  }

  /** Returns the model of a train that starts this long after a perfect inversion. */
  public static SignalModel afterInversion(
      double inversionTime, double[] flipDegrees, double[] repetitionTimes, double echoTime) {
    var _ = Protocol.notNegative("inversion time", inversionTime);
    return model(
        flipDegrees,
        repetitionTimes,
        echoTime,
        r1 -> r1.times(-inversionTime).exp().times(-2).plus(1));
  }

  private static SignalModel model(
      double[] flipDegrees,
      double[] repetitionTimes,
      double echoTime,
      UnaryOperator<Dual> prepared) {
    double[] angles = Protocol.finite("flip angle", flipDegrees);
    double[] gaps = Protocol.notNegative("repetition time", repetitionTimes);
    if (gaps.length != 1 && gaps.length != angles.length) {
      throw new IllegalArgumentException(
          "there are " + angles.length + " flip angles but " + gaps.length + " repetition times");
    }
    Protocol.requireSeconds("the echo time", echoTime);
    for (double gap : gaps) {
      if (!(echoTime >= 0 && echoTime <= gap)) {
        throw new IllegalArgumentException(
            "the echo time " + echoTime + " does not lie within the repetition time " + gap);
      }
    }
    return new SignalModel(
        List.of(
            Parameter.amplitude("M0"),
            Parameter.real("R1", Parameter.PER_SECOND, 0.1, 50),
            Parameter.real("R2", Parameter.PER_SECOND, 0.2, 500),
            Parameter.real("B1", "", 0.5, 1.5).startingAt(1)),
        angles.length,
        p -> {
          Dual toEcho = p[0].times(p[2].times(-echoTime).exp());
          PhaseGraph graph = new PhaseGraph(p[0].zero(), prepared.apply(p[1]));
          return echo -> {
            Dual turn = p[3].turn(Math.toRadians(angles[echo]));
            Dual signal = graph.afterPulse(turn).dephasing().times(toEcho);
            double gap = gaps[echo % gaps.length];
            Dual e1 = p[1].times(-gap).exp();
            graph.pulseAndRelax(turn, e1, p[2].times(-gap).exp());
            graph.recover(e1.times(-1).plus(1));
            graph.shift(graph.rephasing(1), angles.length - echo);
            return signal;
          };
        });
  }
}
