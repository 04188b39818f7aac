package io.github.bartj.cli.fast;

import java.util.List;

/** {@code rtnlinv} in the Java engine. */
final class RtnlinvPath implements FastPath {
  @Override
  public void run(List<String> arguments, Operands operands) throws NotCovered {
    throw new NotCovered("the Java engine does not have this command");
  }
}
