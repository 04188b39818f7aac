package io.github.bartj.jmh;

import io.github.bartj.array.ArrayMath;
import io.github.bartj.array.Axis;
import io.github.bartj.array.ComplexArray;
import io.github.bartj.bart.Bart;
import io.github.bartj.bart.CommandRunner;
import io.github.bartj.cli.Route;
import io.github.bartj.cli.Router;
import io.github.bartj.io.ArrayFiles;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Level;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;

/** A workload from arrays in memory to its result, with all planning inside the timing. */
@State(Scope.Benchmark)
public class CommandBenchmark {
  /** The workload's name. */
  @Param("cart-cg")
  public String name;

  /** A file for what JMH does not measure: the engine, the error and the peak memory. */
  @Param("")
  public String findings;

  private Workload workload;
  private CommandRunner runner;
  private String line;
  private ComplexArray[] inputs;
  private Route.Engine engine = Route.Engine.BART;
  private Bart.Result result;
  private long residentBefore;

  /** Loads the libraries and the inputs. */
  @Setup
  public void load() throws IOException {
    workload = Workload.named(name);
    runner =
        workload.isEmbedded()
            ? Bart.inProcess()
            : Router.reportingTo(route -> engine = route.engine());
    line = workload.inMemory();
    result = Bart.run("version");
    residentBefore = status("VmRSS") - notData();
    List<ComplexArray> arrays = new ArrayList<>();
    for (String input : workload.inputs()) {
      arrays.add(ArrayFiles.read(workload.files().folder().resolve(input)));
    }
    inputs = arrays.toArray(new ComplexArray[0]);
  }

  /** Forgets the peak so far, so that the last one is without the compiler's memory. */
  @Setup(Level.Iteration)
  public void resetPeak() throws IOException {
    Files.writeString(Path.of("/proc/self/clear_refs"), "5");
  }

  /** Frees the last result and runs the command line. */
  @Benchmark
  public void run() {
    result.close();
    result = runner.run(line, inputs);
  }

  /** Checks the last result. */
  @TearDown
  public void report() throws IOException {
    long bytes = status("VmHWM") - notData() - residentBefore;
    try (ComplexArray expected = ArrayFiles.read(workload.reference())) {
      if (workload.hasArbitraryPhase()) {
        ArrayMath.abs(expected, expected);
        ArrayMath.abs(result.output(), result.output());
      }
      double error =
          workload.fitsVoxels()
              ? errorInObject(expected)
              : ArrayMath.nrmse(expected, result.output());
      Files.writeString(Path.of(findings), engine + " " + error + " " + bytes);
    }
  }

  /** Where the first echo has a fifth of its peak. */
  private double errorInObject(ComplexArray expected) {
    float[] echo = inputs[1].slice(Axis.ECHO, 0).magnitudes();
    double least =
        IntStream.range(0, echo.length).mapToDouble(i -> echo[i]).max().orElseThrow() / 5;
    float[] theirs = expected.toFloatArray();
    float[] ours = result.output().toFloatArray();
    double wrong = 0;
    double all = 0;
    for (int i = 0; i < theirs.length; i++) {
      if (echo[i / 2 % echo.length] > least) {
        wrong += Math.pow(ours[i] - theirs[i], 2);
        all += Math.pow(theirs[i], 2);
      }
    }
    return Math.sqrt(wrong / all);
  }

  /**
   * Libraries' code, and the JVM's compiled code and classes. Its heap is resident from the start.
   */
  private static long notData() throws IOException {
    return status("RssFile")
        + ManagementFactory.getMemoryMXBean().getNonHeapMemoryUsage().getUsed();
  }

  private static long status(String field) throws IOException {
    for (String entry : Files.readAllLines(Path.of("/proc/self/status"))) {
      if (entry.startsWith(field + ":")) {
        return 1024 * Long.parseLong(entry.replaceAll("\\D", ""));
      }
    }
    throw new IOException("the kernel does not report " + field);
  }
}
