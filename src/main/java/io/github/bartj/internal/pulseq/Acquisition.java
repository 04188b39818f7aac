package io.github.bartj.internal.pulseq;

import io.github.bartj.internal.pulseq.Events.Window;

/** One ADC event as the sequence plays it. */
public final class Acquisition {
  final Window window;
  final Gradients gradients;
  final Shot shot;

  /** The position to which the block's own gradients add. */
  private final double[] origin;

  private final int[] labels;

  /**
   * An excitation.
   *
   * @param number counts them from 0, and is -1 before the first
   * @param slice where it acts along x, y and z
   * @param phase its pulse's, or NaN once another has refocused it
   */
  record Shot(int number, double[] slice, double phase) {
    static final Shot NONE = new Shot(-1, new double[3], 0);
  }

  Acquisition(Window window, Gradients gradients, Shot shot, double[] origin, int[] labels) {
    this.window = window;
    this.gradients = gradients;
    this.shot = shot;
    this.origin = origin;
    this.labels = labels;
  }

  public int samples() {
    return window.samples();
  }

  /** The position of a sample, or of a moment between two, along x, y and z in 1/m. */
  public double[] position(double sample) {
    double[] k = gradients.area(window.time(sample));
    for (int axis = 0; axis < k.length; axis++) {
      k[axis] += origin[axis];
    }
    return k;
  }

  public int label(Label label) {
    return labels[label.ordinal()];
  }

  /** Whether nothing has been excited yet, or a label says that there is no signal. */
  public boolean isNoise() {
    return shot.number() < 0 || label(Label.NOISE) != 0;
  }

  /** Whether it belongs to an image, as far as the labels tell. */
  boolean isImaging() {
    return !isNoise() && label(Label.NAV) == 0;
  }

  /** The same event in a later run of the sequence, after so many more excitations. */
  Acquisition later(int shots) {
    Shot moved =
        shot.number() < 0 ? shot : new Shot(shot.number() + shots, shot.slice(), shot.phase());
    return new Acquisition(window, gradients, moved, origin, labels);
  }
}
