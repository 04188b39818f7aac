package io.github.bartj.jmh;

import io.github.bartj.jmh.Program.Cost;
import java.io.IOException;
import java.lang.ProcessBuilder.Redirect;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.runner.Runner;
import org.openjdk.jmh.runner.RunnerException;
import org.openjdk.jmh.runner.options.OptionsBuilder;
import org.openjdk.jmh.runner.options.TimeValue;
import org.openjdk.jmh.runner.options.VerboseMode;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** Prints the table of bartj against the executables. */
@Command(
    name = "scripts/benchmark",
    usageHelpWidth = 100,
    description = {
      "Times bartj from Java, as a command and from Python, each warm, against the tuned bart executable. Times are medians"
          + " in milliseconds, and the error is the NRMSE against the tuned executable's result.",
      "Non-Cartesian errors are mostly those of BART's gridder, which grow at odd sizes.",
      "bartj's memory is the growth of its process from before it reads the inputs, without code.",
      "`scripts/benchmark jmh [OPTIONS] [REGEX]` is JMH's own command line, for the other classes."
    })
public final class Comparison implements Callable<Integer> {
  /** What each workload is to reach as a command and from Python. */
  private static final double OTHER_TARGET = 4;

  private static final int MOST_WARM_UPS = 20;

  private final Table table = new Table();

  @Parameters(
      paramLabel = "WORKLOAD",
      description = {
        "Names, which may end in variants: a size (cart-cg@230x180), a coil count (@12c), two map"
            + " sets (@2m), one thread (@1t), or several (cart-3d@64x64x64@32c).",
        "The groups are main (the default), 2d, long, and commands (the most used ones, in embedded BART).",
        "`script` is a user's script. That and long are defined in ../shared/workloads."
      })
  List<String> names = new ArrayList<>();

  @Option(names = "--list", description = "List the workloads.")
  boolean list;

  @Option(names = "--variants", description = "Add each workload's usual variants.")
  boolean variants;

  @Option(names = "--stock", description = "Also time the stock executable.")
  boolean stock;

  @Option(names = "--java", description = "Time only the Java API.")
  boolean javaOnly;

  @Option(names = "--cold", description = "Also time the command without a resident worker.")
  boolean cold;

  @Option(names = "--prepare", description = "Only simulate the inputs and gather FFTW's wisdom.")
  boolean prepare;

  @Option(
      names = "--quick",
      description =
          "Take the executables' last times on this processor, and measure briefly. Such ratios are a guide, not a result.")
  boolean quick;

  @Option(names = "--jvm", description = "An option for the measured JVM, such as a profiler's.")
  List<String> jvmOptions = new ArrayList<>();

  @Option(
      names = {"-h", "--help"},
      usageHelp = true,
      description = "Show this help.")
  boolean help;

  /** Runs the benchmarks that the arguments name. */
  public static void main(String[] arguments) {
    CommandLine parser = new CommandLine(new Comparison()).setExpandAtFiles(false);
    parser.setExecutionExceptionHandler(
        (failure, _, _) -> {
          if (!(failure instanceof IllegalArgumentException || failure instanceof IOException)) {
            throw failure;
          }
          System.err.println("bartj: " + failure.getMessage());
          return 1;
        });
    System.exit(parser.execute(arguments));
  }

  @Override
  public Integer call() throws IOException, RunnerException {
    if (list) {
      Workload.all()
          .forEach(workload -> System.out.printf("%-16s %s%n", workload.name(), workload.line()));
      return 0;
    }
    List<Workload> workloads = chosen();
    for (Workload workload : workloads) {
      prepare(workload);
    }
    if (!prepare) {
      for (Workload workload : workloads) {
        compare(workload);
      }
      table.end();
      if (names.contains("script")) {
        UserScript.compare();
      }
    }
    return 0;
  }

  private List<Workload> chosen() {
    Stream<Workload> workloads =
        names.isEmpty()
            ? Workload.MAIN.stream()
            : names.stream().filter(name -> !name.equals("script")).flatMap(Workload::allNamed);
    return (variants ? workloads.flatMap(Workload::withVariants) : workloads).toList();
  }

  /** The first run of the tuned executable stores its wisdom, so it is never timed. */
  private void prepare(Workload workload) throws IOException {
    if ((quick || prepare) && Files.exists(workload.folder().resolve("prepared"))) {
      return;
    }
    System.err.println("bartj: preparing " + workload.name());
    workload.files().simulate();
    Path wisdom = Files.createDirectories(workload.folder().resolve("save/fftw"));
    try (Stream<Path> files = Files.list(wisdom)) {
      for (Path file : files.toList()) {
        Files.delete(file);
      }
    }
    Program.tuned(workload).run(workload.files().folder(), workload.onFiles(workload.reference()));
    Files.writeString(workload.folder().resolve("prepared"), "");
  }

  private void compare(Workload workload) throws IOException, RunnerException {
    Cost tuned = measure(Program.tuned(workload), workload, quick);
    Path file = Files.createTempFile("bartj-benchmark", ".txt");
    double seconds = measureWarm(workload, file, tuned.seconds());
    String[] findings = Files.readString(file).split(" ");
    table
        .add("Workload", "%-28s", workload.name())
        .add("Engine", findings[0].equals("JAVA") ? "Java" : "BART")
        .addTime("Tuned", tuned.seconds())
        .addSide("Java", seconds, tuned.seconds(), workload.target());
    if (!javaOnly) {
      double target = Math.min(OTHER_TARGET, workload.target());
      table.addSide("Command", measureCommand(workload), tuned.seconds(), target);
      Program.python(workload)
          .run(
              workload.files().folder(),
              (quick ? "1 " : "3 ") + workload.line(),
              Redirect.to(file.toFile()));
      table.addSide("Python", Double.parseDouble(Files.readString(file)), tuned.seconds(), target);
    }
    if (cold) {
      Program alone = Program.bartj(workload).with("BARTJ_RESIDENT", "off");
      table.addSide("Cold", measure(alone, workload, false).seconds(), tuned.seconds(), 0);
    }
    if (stock) {
      table.addTime("Stock", measure(Program.stock(workload), workload, quick).seconds());
    }
    table
        .add("Error", "%.1e", Double.parseDouble(findings[1]))
        .add("Java, MB", "%.0f", Long.parseLong(findings[2]) / 1e6)
        .add("Tuned, MB", "%.0f", tuned.bytes() / 1e6)
        .endRow();
    Files.delete(file);
  }

  /** One worker serves all workloads, as it would serve a user. */
  private double measureCommand(Workload workload) throws IOException {
    Program bartj =
        Program.bartj(workload).with("BARTJ_FAST_PATHS", workload.isEmbedded() ? "off" : "on");
    String line = workload.onFiles(workload.folder().resolve("scratch"));
    double spent = 0;
    for (int run = 0; run < MOST_WARM_UPS && spent < (quick ? 1 : 2); run++) {
      spent += bartj.run(workload.files().folder(), line).seconds();
    }
    return measure(bartj, workload, false).seconds();
  }

  private Cost measure(Program program, Workload workload, boolean reuse) throws IOException {
    Path last = workload.folder().resolve(program.name());
    if (reuse && Files.exists(last)) {
      String[] fields = Files.readString(last).split(" ");
      return new Cost(Double.parseDouble(fields[0]), Long.parseLong(fields[1]));
    }
    String line = workload.onFiles(workload.folder().resolve("scratch"));
    Cost cost = program.measure(workload.files().folder(), line, quick ? 0.5 : 3);
    Files.deleteIfExists(workload.folder().resolve("scratch.cfl"));
    Files.writeString(last, cost.seconds() + " " + cost.bytes());
    return cost;
  }

  /** An iteration is at least one call, so a long workload gets fewer of them. */
  private double measureWarm(Workload workload, Path findings, double tunedSeconds)
      throws RunnerException {
    boolean lengthy = tunedSeconds > 3;
    int milliseconds = workload.isEmbedded() ? 100 : 500;
    TimeValue iteration = TimeValue.milliseconds(quick ? milliseconds / 2 : milliseconds);
    List<String> options = new ArrayList<>(jvmOptions);
    options.addAll(
        List.of(
            "--add-exports=java.base/jdk.internal.module=ALL-UNNAMED",
            "--enable-native-access=ALL-UNNAMED",
            "--sun-misc-unsafe-memory-access=allow",
            "-XX:+UseSerialGC",
            "-XX:ActiveProcessorCount=" + workload.threads(),
            "-Xms256m",
            "-XX:+AlwaysPreTouch"));
    OptionsBuilder builder = new OptionsBuilder();
    builder
        .include(CommandBenchmark.class.getName())
        .param("name", workload.name())
        .param("findings", findings.toString())
        .mode(Mode.AverageTime)
        .timeUnit(TimeUnit.SECONDS)
        .warmupIterations(lengthy ? (quick ? 1 : 2) : 6)
        .warmupTime(iteration)
        .measurementIterations((lengthy ? 3 : 5) - (quick ? 2 : 0))
        .measurementTime(iteration)
        .forks(1)
        .jvmArgs(options.toArray(new String[0]))
        .shouldFailOnError(true)
        .verbosity(jvmOptions.isEmpty() ? VerboseMode.SILENT : VerboseMode.NORMAL);
    return new Runner(builder).runSingle().getPrimaryResult().getStatistics().getPercentile(50);
  }
}
