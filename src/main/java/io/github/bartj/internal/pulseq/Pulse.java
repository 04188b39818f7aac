package io.github.bartj.internal.pulseq;

/**
 * What an RF event does to the position in k-space.
 *
 * @param centre when it acts, from the start of its block
 * @param flip its angle in degrees
 * @param frequency its offset in Hz, without the part that grows with the field
 * @param phase likewise, in radians
 * @param use the initial of its stated purpose, or {@link #UNDEFINED}
 */
record Pulse(double centre, double end, double flip, double frequency, double phase, char use) {
  static final char EXCITATION = 'e';
  static final char REFOCUSING = 'r';
  static final char UNDEFINED = 'u';

  /**
   * A pulse's shape, from its own start.
   *
   * @param peak the middle of the samples at which it is strongest
   * @param area the magnitude of its integral
   */
  record Envelope(double peak, double end, double area) {
    /** Takes the phases in turns. The pulse reaches a margin beyond its outer samples. */
    static Envelope of(double[] magnitudes, double[] phases, double[] times, double margin) {
      int count = magnitudes.length;
      double most = 0;
      double real = 0;
      double imaginary = 0;
      for (int i = 0; i < count; i++) {
        double from = i == 0 ? times[0] - margin : (times[i - 1] + times[i]) / 2;
        double to = i == count - 1 ? times[i] + margin : (times[i] + times[i + 1]) / 2;
        real += magnitudes[i] * (to - from) * Math.cos(2 * Math.PI * phases[i]);
        imaginary += magnitudes[i] * (to - from) * Math.sin(2 * Math.PI * phases[i]);
        most = Math.max(most, Math.abs(magnitudes[i]));
      }
      int first = count;
      int last = 0;
      for (int i = 0; i < count; i++) {
        if (Math.abs(magnitudes[i]) >= 0.99999 * most) {
          first = Math.min(first, i);
          last = i;
        }
      }
      return new Envelope(
          (times[first] + times[last]) / 2, times[count - 1] + margin, Math.hypot(real, imaginary));
    }
  }
}
