package io.github.bartj.bart;

/** A BART command failed. Its inputs are unchanged, and the next command is not affected. */
public final class BartException extends RuntimeException {
  private static final long serialVersionUID = 1;

  private final int status;

  /** Takes BART's account of the failure, and the exit status that the executable would give. */
  public BartException(String message, int status) {
    super(message);
    this.status = status;
  }

  /** Returns the exit status that the {@code bart} executable would give; never 0. */
  public int status() {
    return status;
  }
}
