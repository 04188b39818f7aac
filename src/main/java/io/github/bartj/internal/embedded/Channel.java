package io.github.bartj.internal.embedded;

import io.github.bartj.internal.bindings.bartj_h;

/** Where a piece of BART's text comes from: a message at some level, or a plain stream. */
public enum Channel {
  ERROR,
  WARNING,
  INFO,
  DEBUG,
  STDOUT,
  STDERR;

  /** Takes a command's text in pieces, which need not be whole lines. */
  public interface Sink {
    void accept(Channel channel, byte[] text);
  }

  static Channel of(int number) {
    if (number == bartj_h.BARTJ_STDOUT()) {
      return STDOUT;
    }
    if (number == bartj_h.BARTJ_STDERR()) {
      return STDERR;
    }
    return values()[Math.clamp(number, 0, DEBUG.ordinal())];
  }
}
