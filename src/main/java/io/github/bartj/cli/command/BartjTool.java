package io.github.bartj.cli.command;

import java.io.PrintWriter;
import java.util.List;
import java.util.Optional;
import java.util.spi.ToolProvider;

/**
 * The command line as a {@link ToolProvider} named {@code bartj}. It returns the status and never
 * ends the JVM. Pipes are refused, since the writers carry only text.
 */
public final class BartjTool implements ToolProvider {
  /** Made by {@link ToolProvider#findFirst}. */
  public BartjTool() {}

  @Override
  public String name() {
    return "bartj";
  }

  @Override
  public Optional<String> description() {
    return Optional.of("MRI reconstruction with BART's command line");
  }

  @Override
  public int run(PrintWriter out, PrintWriter err, String... arguments) {
    return new Dispatcher(out, err, false).run(List.of(arguments));
  }
}
