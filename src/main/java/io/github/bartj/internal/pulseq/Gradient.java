package io.github.bartj.internal.pulseq;

/** A gradient event, in Hz/m. Times count from the start of its block. */
record Gradient(double amplitude, double delay, Waveform shape) {
  static final Gradient NONE = new Gradient(0, 0, Waveform.through(new double[1], new double[1]));

  double value(double time) {
    return amplitude * shape.value(time - delay);
  }

  double area(double time) {
    return amplitude * shape.area(time - delay);
  }

  double end() {
    return delay + shape.end();
  }
}
