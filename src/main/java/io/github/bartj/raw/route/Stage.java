package io.github.bartj.raw.route;

/** The lines of a run's summary, each of which is the public step of the same name. */
public enum Stage {
  READOUTS,
  COIL_AXIS,
  REGRID,
  GHOSTS,
  DELAYS,
  AVERAGE,
  WHITEN,
  OVERSAMPLING,
  COMPRESS,
  CALIBRATE,
  SOLVE,
  CHECK,
  PARTIAL_FOURIER,
  CROP
}
