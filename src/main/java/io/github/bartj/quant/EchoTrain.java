package io.github.bartj.quant;

import io.github.bartj.quant.lanes.Dual;
import java.util.Arrays;
import java.util.List;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;

/**
 * A CPMG train of spin echoes with its stimulated echoes, by an extended phase graph. Its
 * parameters are M0, R2 and B1, the factor on every flip angle, and its maps include T2. The slice
 * profile is taken as flat.
 */
public final class EchoTrain {
  /** The signal mirrors about 180°, and there a fit would find no slope to leave by. */
  private static final double LARGEST_ANGLE = 179;

  private EchoTrain() {}

  /**
   * Returns the model of a train of 180° pulses, with a T1 of 1 s. The first echo is at one
   * spacing.
   */
  public static SignalModel of(int echoes, double spacing) {
    Protocol.requirePositive("the number of echoes", echoes);
    double[] angles = new double[echoes];
    Arrays.fill(angles, 180);
    return of(angles, spacing, 1);
  }

  /**
   * Returns the model of any train after a 90° pulse.
   *
   * @param refocusingDegrees the nominal angle before each echo
   * @param spacing seconds between echoes
   * @param t1 in seconds. The echoes depend too little on it to tell it.
   */
  public static SignalModel of(double[] refocusingDegrees, double spacing, double t1) {
    double[] angles = Protocol.notNegative("refocusing angle", refocusingDegrees);
    double meanAngle = DoubleStream.of(angles).average().orElseThrow();
    Protocol.requirePositive("the mean refocusing angle", meanAngle);
    Protocol.requirePositive("the echo spacing", spacing);
    Protocol.requireSeconds("the echo spacing", spacing);
    Protocol.requirePositive("T1", t1);
    double[] times =
        IntStream.rangeClosed(1, angles.length).mapToDouble(n -> n * spacing).toArray();
    return new SignalModel(
        List.of(
            Parameter.amplitude("M0"),
            Parameter.decay("R2", Parameter.PER_SECOND, times),
            Parameter.real("B1", "", 0.3, 1.5)
                .startingAt(1)
                .within(0.3, Math.clamp(LARGEST_ANGLE / meanAngle, 0.5, 1.5))),
        angles.length,
        p -> {
          Dual halfway = p[1].times(-spacing / 2).exp();
          Dual e2 = halfway.times(halfway);
          Dual e1 = p[0].zero().plus(Math.exp(-spacing / t1));
          // At a pulse only odd orders reach an echo. About this axis, rephasing states change
          // sign.
          PhaseGraph graph =
              new PhaseGraph(p[2].turn(Math.PI / 2).imaginary().times(halfway), p[0].zero());
          return echo -> {
            Dual turn = p[2].turn(Math.toRadians(angles[echo]));
            Dual signal = graph.afterPulse(turn).rephasing().times(halfway).times(-1);
            graph.pulseAndRelax(turn, e1, e2);
            graph.shift(graph.rephasing(0).times(-1), angles.length - echo);
            return p[0].times(signal);
          };
        });
  }
}
