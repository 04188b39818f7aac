package io.github.bartj.cli.fast;

import io.github.bartj.array.ComplexArray;
import java.io.IOException;
import java.util.List;

/** What a fast path is given: the arrays that its line names, in files or memory, and a log. */
interface Operands {
  /**
   * Says that the command computes on any device, so that later inputs are lent where it should
   * run. Without this they are lent on the host.
   *
   * @param gpu whether the command line has {@code -g}
   */
  void allowDevice(boolean gpu);

  /** Lends a contiguous array until the command ends. It must be neither changed nor closed. */
  ComplexArray input(String name) throws NotCovered, IOException;

  /** Refuses files that cannot be written, before the time is spent on their contents. */
  void requireWritable(List<String> outputs) throws NotCovered, IOException;

  /** Takes over a result, which must be an array of its own and not a view. */
  void output(String name, ComplexArray result) throws NotCovered, IOException;

  /** Takes the messages that BART would print. Print none before the last {@link NotCovered}. */
  Log log();

  /** Tells the fraction of a long computation that is done, and stops it if it was cancelled. */
  void progress(double fraction);
}
