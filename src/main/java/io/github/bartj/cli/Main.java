package io.github.bartj.cli;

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

  /** The one writer that may be a terminal to draw on. */
  static final class StandardError extends PrintWriter {
    StandardError() {
      super(System.err, true, System.err.charset());
    }
  }
}
