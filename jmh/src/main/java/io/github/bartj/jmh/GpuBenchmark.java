package io.github.bartj.jmh;

import io.github.bartj.array.ArrayMath;
import io.github.bartj.array.ComplexArray;
import io.github.bartj.array.Device;
import io.github.bartj.bart.Bart;
import io.github.bartj.bart.CommandRunner;
import io.github.bartj.cli.Router;
import io.github.bartj.io.ArrayFiles;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.TimeUnit;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;
import org.openjdk.jmh.runner.Runner;
import org.openjdk.jmh.runner.RunnerException;
import org.openjdk.jmh.runner.options.OptionsBuilder;
import org.openjdk.jmh.runner.options.TimeValue;
import org.openjdk.jmh.runner.options.VerboseMode;

/**
 * A workload from arrays on the host to its result on the host, so with the transfers and all
 * planning inside the timing. {@link #main} compares the three sides.
 */
@State(Scope.Benchmark)
public class GpuBenchmark {
  private static final String ROW = "%-24s %10s %10s %10s %8s %8s %9s %9s%n";

  /** Above the differences between the NUFFT engines, and far below a wrong image. */
  private static final double LARGEST_ERROR = 0.05;

  /** What computes. */
  public enum Side {
    /** bartj on the host. */
    HOST,
    /** bartj on the device. */
    DEVICE,
    /** BART's own code with -g, in the CUDA core, which spares it a process's start. */
    BART
  }

  /** The workload's name. */
  @Param("cart-cg")
  public String name;

  /** What computes. */
  @Param("DEVICE")
  public Side side;

  /** The device of that side. */
  @Param("cuda")
  public String device;

  private Workload workload;
  private CommandRunner runner;
  private String line;
  private final List<ComplexArray> inputs = new ArrayList<>();
  private Bart.Result result;

  /** Takes a device's name, then the names of workloads or none for all. */
  public static void main(String[] arguments) throws IOException, RunnerException {
    String device = arguments[0];
    List<String> names = List.of(arguments).subList(1, arguments.length);
    System.out.printf(
        ROW,
        "workload",
        "host ms",
        "device ms",
        "bart -g ms",
        "x host",
        "x bart",
        "NRMSE",
        "of bart");
    boolean right = true;
    for (Workload workload :
        names.isEmpty() ? Workload.MAIN : names.stream().map(Workload::named).toList()) {
      right &= compare(workload, device);
    }
    if (!right) {
      System.out.println("FAILED: a result on the device differs from the host's");
      System.exit(1);
    }
  }

  /** Opens the device and loads the inputs. */
  @Setup
  public void load() throws IOException {
    workload = Workload.named(name);
    Device.setDefault(side == Side.HOST ? Device.cpu() : Device.named(device));
    runner = side == Side.BART ? Bart.inProcess() : Router.create();
    line = side == Side.BART ? workload.inMemory().replaceFirst(" ", " -g ") : workload.inMemory();
    result = Bart.run("version");
    for (String input : workload.inputs()) {
      inputs.add(ArrayFiles.read(workload.scan().folder().resolve(input)));
    }
  }

  /** Frees the last result and runs the command line. */
  @Benchmark
  public void run() {
    result.close();
    result = runner.run(line, inputs.toArray(new ComplexArray[0]));
  }

  /** Leaves the last result to be compared. */
  @TearDown
  public void keep() throws IOException {
    ArrayFiles.write(resultFile(workload, side), result.output());
  }

  private static boolean compare(Workload workload, String device)
      throws IOException, RunnerException {
    workload.scan().simulate();
    double host = milliseconds(workload, Side.HOST, device);
    double own = milliseconds(workload, Side.DEVICE, device);
    double bart = Double.NaN;
    try {
      bart = device.startsWith("cuda") ? milliseconds(workload, Side.BART, device) : bart;
    } catch (RunnerException e) {
      System.out.println(
          "bart -g failed on " + workload.name() + ": " + List.of(e.getCause().getSuppressed()));
    }
    double error = error(workload, Side.DEVICE);
    System.out.printf(
        ROW,
        workload.name(),
        format("%.1f", host),
        format("%.1f", own),
        format("%.1f", bart),
        format("%.2f", host / own),
        format("%.2f", bart / own),
        format("%.1e", error),
        format("%.1e", Double.isNaN(bart) ? bart : error(workload, Side.BART)));
    return error < LARGEST_ERROR;
  }

  private static double milliseconds(Workload workload, Side side, String device)
      throws RunnerException {
    OptionsBuilder builder = new OptionsBuilder();
    builder
        .include(GpuBenchmark.class.getName())
        .param("name", workload.name())
        .param("side", side.name())
        .param("device", device)
        .mode(Mode.AverageTime)
        .timeUnit(TimeUnit.MILLISECONDS)
        .warmupIterations(3)
        .warmupTime(TimeValue.milliseconds(500))
        .measurementIterations(3)
        .measurementTime(TimeValue.milliseconds(300))
        .forks(1)
        .shouldFailOnError(true)
        .verbosity(VerboseMode.SILENT);
    return new Runner(builder).runSingle().getPrimaryResult().getStatistics().getPercentile(50);
  }

  private static double error(Workload workload, Side side) throws IOException {
    try (ComplexArray expected = ArrayFiles.read(resultFile(workload, Side.HOST));
        ComplexArray found = ArrayFiles.read(resultFile(workload, side))) {
      return ArrayMath.nrmse(expected, found);
    }
  }

  private static Path resultFile(Workload workload, Side side) {
    return workload.scan().folder().resolve(workload.name() + "-" + side + ".cfl");
  }

  private static String format(String pattern, double value) {
    return Double.isNaN(value) ? "-" : String.format(Locale.ROOT, pattern, value);
  }
}
