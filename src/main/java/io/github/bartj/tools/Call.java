package io.github.bartj.tools;

import io.github.bartj.array.ComplexArray;
import io.github.bartj.bart.Bart;
import io.github.bartj.bart.CommandRunner;
import java.util.List;

/** A finished command line, and the arrays for its placeholders. */
record Call(List<String> words, List<ComplexArray> inputs) {
  Bart.Result on(CommandRunner runner) {
    return runner.run(words, inputs.toArray(new ComplexArray[0]));
  }
}
