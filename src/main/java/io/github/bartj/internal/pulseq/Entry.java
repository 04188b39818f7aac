package io.github.bartj.internal.pulseq;

import io.github.bartj.internal.pulseq.Grid.Line;
import org.jspecify.annotations.Nullable;

/** An ADC event with its place in the scan, which its {@link Schedule} fills in. */
public final class Entry {
  /** What its samples are for. */
  public enum Role {
    IMAGE,
    IMAGE_AND_CALIBRATION,
    CALIBRATION,
    NAVIGATOR,
    NOISE
  }

  final Acquisition acquisition;
  Role role;
  @Nullable Line line;
  int slice;
  int echo;
  int repetition;
  double strayPhase;

  /** The same for readouts that sample the same positions. */
  long path;

  /** Tells a spoke from its opposite, which is an echo of it but no repetition. */
  boolean opposite;

  Entry(Acquisition acquisition) {
    this.acquisition = acquisition;
    boolean alsoImage = acquisition.label(Label.IMA) != 0;
    if (!acquisition.isImaging()) {
      role = acquisition.isNoise() ? Role.NOISE : Role.NAVIGATOR;
    } else if (acquisition.label(Label.REF) != 0 || alsoImage) {
      role = alsoImage ? Role.IMAGE_AND_CALIBRATION : Role.CALIBRATION;
    } else {
      role = Role.IMAGE;
    }
  }

  public Acquisition acquisition() {
    return acquisition;
  }

  public Role role() {
    return role;
  }

  /** Its place on the scan's grid, if the scan has one and this is a line of it. */
  public @Nullable Line line() {
    return line;
  }

  public int slice() {
    return slice;
  }

  public int echo() {
    return echo;
  }

  public int repetition() {
    return repetition;
  }

  /** What its pulse's phase adds to the samples', beyond the first pulse of its slice. */
  public double strayPhase() {
    return strayPhase;
  }

  public boolean isImaging() {
    return role != Role.NAVIGATOR && role != Role.NOISE;
  }
}
