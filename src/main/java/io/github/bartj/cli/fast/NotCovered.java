package io.github.bartj.cli.fast;

/** Says why a {@link FastPath} leaves a command line to embedded BART. */
public final class NotCovered extends Exception {
  private static final long serialVersionUID = 1;

  /** The reason is shown to users who ask, as in "the option -W is not covered". */
  public NotCovered(String reason) {
    super(reason, null, false, false);
  }

  public String reason() {
    return String.valueOf(getMessage());
  }
}
