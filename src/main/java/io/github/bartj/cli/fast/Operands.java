package io.github.bartj.cli.fast;

import io.github.bartj.array.ComplexArray;
import java.io.IOException;
import java.util.List;

/** The arrays that a command line names, whether they are files or lie in memory. */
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
}
