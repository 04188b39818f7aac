package io.github.bartj.cli.support;

import java.io.PrintWriter;

/** The one writer that may be a terminal to draw on. */
public final class StandardError extends PrintWriter {
  public StandardError() {
    super(System.err, true, System.err.charset());
  }
}
