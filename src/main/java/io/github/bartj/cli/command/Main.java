package io.github.bartj.cli.command;

import io.github.bartj.cli.command.resident.ResidentWorker;
import io.github.bartj.cli.command.resident.ResidentWorker.Ending;
import io.github.bartj.cli.support.StandardError;
import java.io.PrintWriter;
import java.util.List;

/** The entry point of the {@code bartj} program. Inside a JVM, use {@link BartjTool}. */
public final class Main {
  private Main() {}

  /** Runs a command line and ends the JVM with its status. */
  public static void main(String[] arguments) {
    if (arguments.length == 3 && arguments[0].equals(ResidentWorker.OPTION)) {
      ResidentWorker.serve(arguments[1], arguments[2], Main::run);
      System.exit(0);
    }
    System.exit(run(List.of(arguments)).status());
  }

  static Ending run(List<String> arguments) {
    StandardOutput output = new StandardOutput();
    PrintWriter err = new StandardError();
    Dispatcher dispatcher =
        new Dispatcher(new PrintWriter(output, true, System.out.charset()), err, true);
    int status = output.settle(dispatcher.run(arguments), err);
    return new Ending(status, !dispatcher.metError());
  }
}
