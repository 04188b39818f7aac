package io.github.bartj.cli.command;

import io.github.bartj.bart.Bart;
import io.github.bartj.cli.Router;
import io.github.bartj.cli.fast.FileArguments;
import io.github.bartj.cli.support.Failures;
import io.github.bartj.internal.Setting;
import io.github.bartj.internal.Settings;
import java.io.IOException;
import java.io.PrintWriter;
import java.util.List;
import java.util.Optional;

/** Sends a command line to one of bartj's own commands, to a fast path or to BART. */
final class Dispatcher {
  private static final Setting<Boolean> EXPLAIN =
      new Setting<>("BARTJ_EXPLAIN", Settings::parseSwitch, () -> false);

  private final PrintWriter out;
  private final PrintWriter err;
  private final boolean ownsProcess;
  private boolean metError;

  /** Only in a process of its own does BART get the standard streams, and with them pipes. */
  Dispatcher(PrintWriter out, PrintWriter err, boolean ownsProcess) {
    this.out = out;
    this.err = err;
    this.ownsProcess = ownsProcess;
  }

  int run(List<String> arguments) {
    try {
      return dispatch(arguments);
    } catch (IOException | RuntimeException | Error e) {
      metError = e instanceof Error;
      return Failures.report(e, err);
    } finally {
      out.flush();
      err.flush();
    }
  }

  /** Whether the JVM may be unfit for another command, as when a class failed to initialise. */
  boolean metError() {
    return metError;
  }

  private int dispatch(List<String> arguments) throws IOException {
    boolean explain = !arguments.isEmpty() && arguments.getFirst().equals("--explain");
    List<String> line = explain ? arguments.subList(1, arguments.size()) : arguments;
    if (line.isEmpty()) {
      int status = embedded(line);
      err.println("Type `bartj help` for the commands that bartj adds.");
      return status;
    }
    // The names are spelled out here so that BART's commands start without loading picocli.
    return switch (line.getFirst()) {
      case "recon",
          "info",
          "convert",
          "compare",
          "fbp",
          "estimate",
          "demo",
          "selftest",
          "backends",
          "java",
          "shell",
          "stop",
          "--help" ->
          OwnCommands.run(line, out, err);
      case "help" ->
          dispatch(
              line.size() == 1 || line.get(1).equals("help")
                  ? List.of("--help")
                  : List.of(line.get(1), "-h"));
      case "--version" -> line.size() == 1 ? OwnCommands.run(line, out, err) : embedded(line);
      default -> route(line, explain || EXPLAIN.get());
    };
  }

  private int route(List<String> line, boolean explain) throws IOException {
    Router router =
        (explain ? Router.reportingTo(route -> err.println("bartj: " + route)) : Router.create())
            .printingTo(err);
    try (FileArguments files = new FileArguments(line)) {
      if (files.hasArrays()) {
        try (Bart.Result result = router.run(files.words(), files.inputs())) {
          files.write(result);
          out.print(result.text());
        }
        return 0;
      }
      Optional<Bart.Result> fast = router.tryFastPath(files.words());
      fast.ifPresent(Bart.Result::close);
      return fast.isPresent() ? 0 : embedded(files.words());
    }
  }

  private int embedded(List<String> line) {
    return ownsProcess ? Bart.main(line) : Bart.main(line, out, err);
  }
}
