package io.github.bartj.internal;

/** A solver has run away, which is the fault of its step or its data, and no defect. */
public final class Divergence extends ArithmeticException {
  private static final long serialVersionUID = 1;

  public Divergence(String message) {
    super(message);
  }
}
