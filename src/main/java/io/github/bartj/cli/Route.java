package io.github.bartj.cli;

/**
 * Where a command line ran.
 *
 * @param command the command's name
 * @param engine what ran it
 * @param reason why the Java engine left it to BART; empty if it did not
 */
public record Route(String command, Engine engine, String reason) {
  /** What runs command lines. */
  public enum Engine {
    /** A fast path of the Java engine. */
    JAVA,
    /** BART itself, inside this process. */
    BART
  }

  /** Returns a sentence such as {@code pics ran in the Java engine}. */
  @Override
  public String toString() {
    return engine == Engine.JAVA
        ? command + " ran in the Java engine"
        : command + " ran in embedded BART: " + reason;
  }
}
