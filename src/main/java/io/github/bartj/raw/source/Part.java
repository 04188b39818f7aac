package io.github.bartj.raw.source;

/** The kinds of readout that a source keeps apart, each of which is the public part of its name. */
public enum Part {
  KSPACE,
  IMAGE,
  CALIBRATION,
  PHASE_CORRECTION,
  CALIBRATION_PHASE_CORRECTION,
  NOISE
}
