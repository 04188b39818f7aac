package io.github.bartj.jmh;

import io.github.bartj.jmh.Program.Cost;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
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
      "Times bartj, warm in JMH, against the stock and the tuned bart executable. Times are medians"
          + " in milliseconds, and the error is the NRMSE against the tuned executable's result.",
      "Non-Cartesian errors are mostly those of BART's gridder, which grow at odd sizes.",
      "bartj's memory is the growth of its process from before it reads the inputs, without code.",
      "`scripts/benchmark jmh [OPTIONS] [REGEX]` is JMH's own command line, for the other classes."
    })
public final class Comparison implements Callable<Integer> {
  private static final String ROW =
      "| %-26s | %-6s | %8s | %8s | %8s | %7s | %7s | %6s | %7s | %8s | %8s | %8s |%n";
  private static final Cost SKIPPED = new Cost(Double.NaN, 0);

  @Parameters(
      paramLabel = "WORKLOAD",
      description = {
        "Names, which may end in variants: a size (cart-cg@230x180), a coil count (@12c), two map"
            + " sets (@2m), one thread (@1t), or several (cart-3d@64x64x64@32c).",
        "`commands` is the most used commands in embedded BART. The default is the main workloads."
      })
  List<String> names = new ArrayList<>();

  @Option(names = "--list", description = "List the workloads.")
  boolean list;

  @Option(names = "--variants", description = "Add each workload's usual variants.")
  boolean variants;

  @Option(names = "--no-stock", description = "Leave out the stock executable, which is slow.")
  boolean noStock;

  @Option(names = "--cold", description = "Also time scripts/bartj as a whole process.")
  boolean cold;

  @Option(names = "--prepare", description = "Only simulate the inputs and gather FFTW's wisdom.")
  boolean prepare;

  @Option(
      names = "--quick",
      description =
          "Take the executables' last times on this processor, measure briefly, and leave out"
              + " stock unless --cold is given. Such ratios are a guide, not a result.")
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
      Stream.concat(Workload.MAIN.stream(), Workload.COMMANDS.stream())
          .forEach(workload -> System.out.printf("%-16s %s%n", workload.name(), workload.line()));
      return 0;
    }
    List<Workload> workloads = chosen();
    for (Workload workload : workloads) {
      prepare(workload);
    }
    if (!prepare) {
      String titles =
          "workload,engine,bartj,tuned,stock,/ tuned,/ stock,target,error,bartj MB,tuned MB,cold";
      System.out.printf(ROW, (Object[]) titles.split(","));
      System.out.print(ROW.formatted((Object[]) ",".repeat(11).split(",", -1)).replace(' ', '-'));
      double logarithms = 0;
      for (Workload workload : workloads) {
        logarithms += Math.log(compare(workload));
      }
      System.out.println(
          format("%nGeometric mean over tuned: %.2fx", Math.exp(logarithms / workloads.size())));
    }
    return 0;
  }

  private List<Workload> chosen() {
    Stream<Workload> named =
        names.stream()
            .flatMap(
                name ->
                    name.equals("commands")
                        ? Workload.COMMANDS.stream()
                        : Stream.of(Workload.named(name)));
    Stream<Workload> workloads = names.isEmpty() ? Workload.MAIN.stream() : named;
    return (variants ? workloads.flatMap(Workload::withVariants) : workloads).toList();
  }

  /** The first run of the tuned executable stores its wisdom, so it is never timed. */
  private void prepare(Workload workload) throws IOException {
    if ((quick || prepare) && Files.exists(workload.folder().resolve("prepared"))) {
      return;
    }
    System.err.println("bartj: preparing " + workload.name());
    workload.scan().simulate();
    Path wisdom = Files.createDirectories(workload.folder().resolve("save/fftw"));
    try (Stream<Path> files = Files.list(wisdom)) {
      for (Path file : files.toList()) {
        Files.delete(file);
      }
    }
    Program.tuned(workload).run(workload.scan().folder(), workload.onFiles(workload.reference()));
    Files.writeString(workload.folder().resolve("prepared"), "");
  }

  /** Prints a row, and returns the ratio to the tuned executable. */
  private double compare(Workload workload) throws IOException, RunnerException {
    Cost tuned = measure(Program.tuned(workload), workload, quick);
    boolean withStock = !noStock && (!quick || cold);
    Cost stock = withStock ? measure(Program.stock(workload), workload, quick) : SKIPPED;
    Cost launched = cold ? measure(Program.launcher(workload), workload, false) : SKIPPED;
    Path file = Files.createTempFile("bartj-benchmark", ".txt");
    double seconds = measureWarm(workload, file, tuned.seconds());
    String[] findings = Files.readString(file).split(" ");
    Files.delete(file);
    System.out.printf(
        ROW,
        workload.name(),
        findings[0].equals("JAVA") ? "Java" : "BART",
        milliseconds(seconds),
        milliseconds(tuned.seconds()),
        milliseconds(stock.seconds()),
        format("%.2fx", tuned.seconds() / seconds),
        format("%.2fx", stock.seconds() / seconds),
        format(
            tuned.seconds() / seconds < workload.target() ? "%.0fx !" : "%.0fx", workload.target()),
        String.format(Locale.ROOT, "%.1e", Double.parseDouble(findings[1])),
        format("%.0f", Long.parseLong(findings[2]) / 1e6),
        format("%.0f", tuned.bytes() / 1e6),
        milliseconds(launched.seconds()));
    return tuned.seconds() / seconds;
  }

  private Cost measure(Program program, Workload workload, boolean reuse) throws IOException {
    Path last = workload.folder().resolve(program.name());
    if (reuse && Files.exists(last)) {
      String[] fields = Files.readString(last).split(" ");
      return new Cost(Double.parseDouble(fields[0]), Long.parseLong(fields[1]));
    }
    String line = workload.onFiles(workload.folder().resolve("scratch"));
    Cost cost = program.measure(workload.scan().folder(), line, quick ? 0.5 : 3);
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

  private static String milliseconds(double seconds) {
    return format(seconds < 0.01 ? "%.3f" : seconds < 1 ? "%.1f" : "%.0f", seconds * 1000);
  }

  private static String format(String pattern, double value) {
    return Double.isNaN(value) ? "" : String.format(Locale.ROOT, pattern, value);
  }
}
