package io.github.bartj.cli.support;

import picocli.CommandLine;

/** Gives every parser of bartj's own commands the same rules. */
public final class Parsers {
  private Parsers() {}

  public static CommandLine of(Object command) {
    return new CommandLine(command)
        .setExpandAtFiles(false)
        .setCaseInsensitiveEnumValuesAllowed(true);
  }
}
