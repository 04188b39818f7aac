package io.github.bartj.cli.fast;

import java.util.List;

/** {@code moba} in the Java engine. */
final class MobaPath implements FastPath {
  @Override
  public void run(List<String> arguments, Operands operands) throws NotCovered {
    throw new NotCovered("the Java engine does not have this command");
  }
}
