package io.github.bartj.bart;

import io.github.bartj.array.ComplexArray;
import io.github.bartj.internal.embedded.Words;
import java.util.List;

/** Something that runs BART's command lines on arrays in memory. Safe to share between threads. */
public interface CommandRunner {
  /**
   * Runs the words that would follow {@code bart}. Each {@code {}} stands for the next input, and
   * each {@code {out}} for a new output; either may also end an option, as in {@code --psf={}}. Any
   * other word reaches BART untouched.
   *
   * @throws BartException if the command fails
   * @throws IllegalArgumentException if the number of inputs differs from that of the placeholders
   * @throws java.util.concurrent.CancellationException if this thread is interrupted
   */
  Bart.Result run(List<String> words, ComplexArray... inputs);

  /**
   * Splits a line at white space, except inside single or double quotes, and runs its words.
   *
   * @see #run(List, ComplexArray...)
   */
  default Bart.Result run(String line, ComplexArray... inputs) {
    return run(Words.split(line), inputs);
  }
}
