package io.github.bartj.internal.pulseq;

import io.github.bartj.internal.pulseq.Acquisition.Shot;
import io.github.bartj.internal.pulseq.Events.Window;
import io.github.bartj.internal.pulseq.Extensions.Effect;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * Follows the position in k-space from block to block. An excitation sets it to 0, and a refocusing
 * pulse mirrors it.
 */
final class Playback {
  /** Rounding carries a right angle a little past 90 degrees. */
  private static final double RIGHT_ANGLE = 90.5;

  private static final double TIME_TOLERANCE = 1e-6;

  final List<Acquisition> acquisitions = new ArrayList<>();

  private final Events events;
  private final Extensions extensions;
  private final double raster;

  /** Of the pulses that state no use, those up to this angle excite and the others refocus. */
  private final double mostExciting;

  private double[] position = new double[3];
  private int[] labels = new int[Label.values().length];
  private Shot shot = Shot.NONE;
  private double time;

  Playback(Events events, Extensions extensions, double raster) {
    this.events = events;
    this.extensions = extensions;
    this.raster = raster;
    double smallest = events.pulses.values().stream().mapToDouble(Pulse::flip).min().orElse(0);
    mostExciting = Math.max(RIGHT_ANGLE, 1.01 * smallest);
  }

  double duration() {
    return time;
  }

  int shots() {
    return shot.number() + 1;
  }

  void play(Row block) throws IOException {
    double duration = block.withColumns(8).time(1, raster);
    Effect effect = extensions.of(block, 7);
    labels = effect.appliedTo(labels);
    Gradients gradients =
        new Gradients(
            List.of(
                block.named(3, events.gradients, "gradient"),
                block.named(4, events.gradients, "gradient"),
                block.named(5, events.gradients, "gradient")),
            effect.rotation());
    Pulse pulse = block.whole(2) == 0 ? null : block.named(2, events.pulses, "pulse");
    Window window = block.whole(6) == 0 ? null : block.named(6, events.windows, "ADC");
    double end = Math.max(pulse == null ? 0 : pulse.end(), window == null ? 0 : window.end());
    for (Gradient gradient : gradients.channels()) {
      end = Math.max(end, gradient.end());
    }
    if (end > duration + TIME_TOLERANCE) {
      throw block.damaged("has a block that ends before its events");
    }
    boolean pulseFirst = pulse != null && (window == null || pulse.centre() <= window.time(0));
    if (pulse != null && pulseFirst) {
      apply(pulse, gradients);
    }
    if (window != null) {
      acquisitions.add(new Acquisition(window, gradients, shot, position, labels));
    }
    if (pulse != null && !pulseFirst) {
      apply(pulse, gradients);
    }
    position = combined(1, position, 1, gradients.area(Double.POSITIVE_INFINITY));
    time += duration;
  }

  /** Leaves the position to which the whole block's gradients are still to be added. */
  private void apply(Pulse pulse, Gradients gradients) {
    char use = pulse.use();
    if (use == Pulse.UNDEFINED) {
      use = pulse.flip() <= mostExciting ? Pulse.EXCITATION : Pulse.REFOCUSING;
    }
    double[] before = gradients.area(pulse.centre());
    if (use == Pulse.EXCITATION) {
      position = combined(0, position, -1, before);
      double[] selecting = gradients.value(pulse.centre());
      double square = Arrays.stream(selecting).map(part -> part * part).sum();
      double[] slice = combined(square > 0 ? pulse.frequency() / square : 0, selecting, 0, before);
      shot = new Shot(shot.number() + 1, slice, pulse.phase());
    } else if (use == Pulse.REFOCUSING) {
      position = combined(-1, position, -2, before);
      shot = new Shot(shot.number(), shot.slice(), Double.NaN);
    }
  }

  private static double[] combined(double a, double[] x, double b, double[] y) {
    return new double[] {a * x[0] + b * y[0], a * x[1] + b * y[1], a * x[2] + b * y[2]};
  }
}
