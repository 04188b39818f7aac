package io.github.bartj.internal.pulseq;

/** The counters and flags of the label extension that bear on the image, by their names there. */
public enum Label {
  LIN,
  PAR,
  SLC,
  REP,
  AVG,
  SET,
  ECO,
  PHS,
  NAV,
  REF,
  IMA,
  SMS,
  NOISE,
  ONCE
}
