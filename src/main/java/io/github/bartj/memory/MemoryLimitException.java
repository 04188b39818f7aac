package io.github.bartj.memory;

/**
 * Says that a job or an allocation does not fit into the {@linkplain Memory#limit limit}. Nothing
 * is lost.
 */
public final class MemoryLimitException extends IllegalStateException {
  private static final long serialVersionUID = 1;

  /** Makes one with a message that says what was needed. */
  public MemoryLimitException(String message) {
    super(message);
  }
}
