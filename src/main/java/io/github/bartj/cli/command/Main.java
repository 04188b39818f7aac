package io.github.bartj.cli.command;

import io.github.bartj.cli.support.StandardError;
import java.io.PrintWriter;
import java.util.List;

/** The entry point of the {@code bartj} program. Inside a JVM, use {@link BartjTool}. */
public final class Main {
  private Main() {}

  /** Runs a command line and ends the JVM with its status. */
  public static void main(String[] arguments) {
    System.exit(run(List.of(arguments)));
  }

  static int run(List<String> arguments) {
    PrintWriter out = new PrintWriter(System.out, true, System.out.charset());
    PrintWriter err = new StandardError();
    return new Dispatcher(out, err, true).run(arguments);
  }
}
