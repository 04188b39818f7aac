package io.github.bartj.cli.command;

import io.github.bartj.bart.Bart;
import io.github.bartj.cli.support.Failures;
import io.github.bartj.cli.support.Parsers;
import io.github.bartj.cli.support.Release;
import java.io.PrintWriter;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.IVersionProvider;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.ParseResult;
import picocli.CommandLine.ScopeType;
import picocli.CommandLine.Unmatched;

/** The commands that BART does not have. {@link Dispatcher} lists their names once more. */
@Command(
    name = "bartj",
    customSynopsis = "bartj [--explain] COMMAND [ARGUMENTS...]",
    description = {
      "Runs any command line of BART, such as `bartj pics -l1 -r0.005 kspace maps image`.",
      "`bartj` alone lists BART's commands, and `bartj COMMAND -h` describes one.",
      "--explain says whether the Java engine or embedded BART ran it."
    },
    commandListHeading = "Commands of its own:%n",
    versionProvider = OwnCommands.Version.class,
    subcommands = {
      BackendsCommand.class,
      ReconCommand.class,
      InfoCommand.class,
      ConvertCommand.class,
      CompareCommand.class,
      FbpCommand.class,
      EstimateCommand.class,
      DemoCommand.class,
      SelfTestCommand.class,
      OwnCommands.Launched.Java.class,
      OwnCommands.Launched.Shell.class,
      OwnCommands.Launched.Stop.class
    })
public final class OwnCommands {
  @Option(
      names = {"-h", "--help"},
      usageHelp = true,
      scope = ScopeType.INHERIT,
      description = "Show this help.")
  boolean help;

  @Option(names = "--version", versionHelp = true, description = "Show the versions.")
  boolean version;

  static int run(List<String> line, PrintWriter out, PrintWriter err) {
    return parser().setOut(out).setErr(err).execute(line.toArray(new String[0]));
  }

  /** Parses a line that starts with one of these commands, and runs nothing. */
  static ParseResult parse(List<String> line) {
    try {
      return parser().parseArgs(line.toArray(new String[0])).subcommand();
    } catch (ParameterException e) {
      throw new IllegalArgumentException(e.getMessage(), e);
    }
  }

  public static CommandLine parser() {
    CommandLine parser = Parsers.of(new OwnCommands());
    Objects.requireNonNull(parser.getSubcommands().get("estimate")).setStopAtPositional(true);
    return parser
        .setUsageHelpWidth(100)
        .setParameterExceptionHandler((mistake, _) -> report(mistake))
        .setExecutionExceptionHandler(
            (failure, command, _) -> Failures.report(failure, command.getErr()));
  }

  /** A page of usage would push the cause off the screen. */
  private static int report(ParameterException mistake) {
    CommandLine command = mistake.getCommandLine();
    String name = command.getCommandSpec().qualifiedName();
    command.getErr().println("bartj: " + mistake.getMessage() + "; see `" + name + " --help`");
    return CommandLine.ExitCode.USAGE;
  }

  static final class Version implements IVersionProvider {

    @Override
    public String[] getVersion() {
      try (Bart.Result bart = Bart.run("version")) {
        return new String[] {
          "bartj " + Release.version(), "BART " + bart.text().strip(), "Java " + Runtime.version()
        };
      }
    }
  }

  /** The launcher runs these itself, since each deals with another process. */
  abstract static class Launched implements Runnable {
    @Override
    public void run() {
      throw new UnsupportedOperationException("only the bartj launcher has this command");
    }

    @Command(name = "java", description = "Runs FILE.java [ARGUMENTS...] with the library.")
    static final class Java extends Launched {
      @Unmatched List<String> arguments = new ArrayList<>();
    }

    @Command(name = "shell", description = "Starts jshell with the library imported.")
    static final class Shell extends Launched {
      @Unmatched List<String> arguments = new ArrayList<>();
    }

    @Command(
        name = "stop",
        description = "Ends the resident workers; a busy one after its command.")
    static final class Stop extends Launched {}
  }
}
