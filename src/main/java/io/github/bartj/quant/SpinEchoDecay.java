package io.github.bartj.quant;

import java.util.List;

/** Spin echoes with perfect refocusing: M0 exp(−t R2). Its maps include T2. */
public final class SpinEchoDecay {
  private SpinEchoDecay() {}

  /** Returns the model for these echo times in seconds. */
  public static SignalModel of(double... echoTimes) {
    double[] times = Protocol.notNegative("echo time", echoTimes);
    return new SignalModel(
        List.of(Parameter.amplitude("M0"), Parameter.decay("R2", Parameter.PER_SECOND, times)),
        times.length,
        p -> echo -> p[0].times(p[1].times(-times[echo]).exp()));
  }
}
