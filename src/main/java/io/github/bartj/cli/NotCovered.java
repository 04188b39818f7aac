package io.github.bartj.cli;

/** Says why a {@link FastPath} leaves a command line to embedded BART. */
final class NotCovered extends Exception {
  private static final long serialVersionUID = 1;

  /** The reason is shown to users who ask, as in "the option -W is not covered". */
  NotCovered(String reason) {
    super(reason, null, false, false);
  }

  String reason() {
    return String.valueOf(getMessage());
  }
}
