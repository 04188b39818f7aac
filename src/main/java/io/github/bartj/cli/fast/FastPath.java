package io.github.bartj.cli.fast;

import java.io.IOException;
import java.util.List;

/** One of BART's commands in the Java engine. It covers a whole command line or none of it. */
public interface FastPath {
  /**
   * Computes what BART would. Any decision to decline comes before the first output.
   *
   * @param arguments what follows the command's name, for {@link BartOptions}
   * @throws NotCovered to leave the command line to embedded BART
   */
  void run(List<String> arguments, Operands operands) throws NotCovered, IOException;
}
