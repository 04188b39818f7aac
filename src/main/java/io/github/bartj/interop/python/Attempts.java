package io.github.bartj.interop.python;

import io.github.bartj.array.ComplexArray;
import io.github.bartj.bart.CommandRunner;
import java.util.List;

/** Hands failures to Python as values. JPype never frees the traceback of one that is thrown. */
public final class Attempts {
  private Attempts() {}

  /** Returns the command's result, or else its exception. */
  public static Object run(CommandRunner runner, List<String> words, ComplexArray... inputs) {
    try {
      return runner.run(words, inputs);
    } catch (RuntimeException failure) {
      return failure;
    }
  }
}
