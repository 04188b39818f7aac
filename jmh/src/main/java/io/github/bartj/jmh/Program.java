package io.github.bartj.jmh;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.ProcessBuilder.Redirect;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** A program that takes BART's command lines, timed as a whole process. */
record Program(String name, List<Path> start, Map<String, String> environment) {
  static final Path ROOT = Path.of(System.getenv().getOrDefault("BARTJ_ROOT", ""));
  static final Path CACHE = Path.of(System.getenv("BARTJ_CACHE"));

  /** Empty, or the instruction-set level to which both sides are held, after a dash. */
  private static final String LEVEL =
      System.getenv().getOrDefault("BARTJ_SIMD", "").replaceFirst("^.", "-$0");

  /** Stands for this kind of processor, since a cache may move between machines. */
  static final String PROCESSOR = processor() + LEVEL;

  private static final Path TUNED = CACHE.resolve("peers/tuned" + LEVEL + "/bart");
  private static final String FOUR_GB = Long.toString(4L << 30);
  private static final int MOST_RUNS = 9;

  /** A time, and the most memory that was resident. */
  record Cost(double seconds, long bytes) {}

  Program(String name, Path file, Map<String, String> environment) {
    this(name, List.of(file), environment);
  }

  static Program stock(Workload workload) {
    return new Program("stock", CACHE.resolve("peers/stock/bart"), threadsOf(workload));
  }

  static Program tuned(Workload workload) {
    Map<String, String> environment = new HashMap<>(threadsOf(workload));
    environment.putAll(simulator().environment);
    environment.put("BART_USE_FFTW_WISDOM", "1");
    environment.put("BART_TOOLBOX_PATH", workload.folder().toString());
    return new Program("tuned", TUNED, environment);
  }

  /** The tuned executable, gathering no wisdom for transforms that run only once. */
  static Program simulator() {
    return new Program(
        "simulator",
        TUNED,
        Map.of(
            "OMP_WAIT_POLICY",
            "passive",
            "OPENBLAS_NUM_THREADS",
            "1",
            "MALLOC_MMAP_THRESHOLD_",
            FOUR_GB,
            "MALLOC_TRIM_THRESHOLD_",
            FOUR_GB));
  }

  /** The program as it is installed, with its resident worker. */
  static Program bartj(Workload workload) {
    return new Program(
        "command", ROOT.resolve("target/distribution/bin/bartj"), threadsOf(workload));
  }

  /** Prints the median time of a call from the wheel. */
  static Program python(Workload workload) {
    return new Program(
        "python",
        List.of(CACHE.resolve("python-env/bin/python"), ROOT.resolve("jmh/python_call.py")),
        threadsOf(workload));
  }

  Path file() {
    return start.getLast();
  }

  /** A script whose first argument is this program. */
  Program through(Path script) {
    return new Program(name, List.of(Path.of("bash"), script, file()), environment);
  }

  Program with(String variable, String value) {
    Map<String, String> more = new HashMap<>(environment);
    more.put(variable, value);
    return new Program(name, start, more);
  }

  private static Map<String, String> threadsOf(Workload workload) {
    return Map.of("OMP_NUM_THREADS", Integer.toString(workload.threads()));
  }

  private static String processor() {
    try (Stream<String> lines = Files.lines(Path.of("/proc/cpuinfo"))) {
      List<String> kind = lines.filter(line -> line.matches("(model|flags).*")).limit(3).toList();
      return Integer.toHexString(kind.hashCode());
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** The median of the runs that fit in the time, less the time that it takes to run `true`. */
  Cost measure(Path folder, String line, double seconds) throws IOException {
    Cost cost = median(folder, line, seconds);
    Cost nothing = new Program("nothing", Path.of("true"), Map.of()).median(folder, line, seconds);
    return new Cost(cost.seconds - nothing.seconds, cost.bytes);
  }

  private Cost median(Path folder, String line, double seconds) throws IOException {
    List<Cost> runs = new ArrayList<>();
    for (double total = 0; total < seconds && runs.size() < MOST_RUNS; ) {
      runs.add(run(folder, line));
      total += runs.getLast().seconds;
    }
    runs.sort(Comparator.comparingDouble(Cost::seconds));
    return runs.get((runs.size() - 1) / 2);
  }

  Cost run(Path folder, String line) throws IOException {
    return run(folder, line, Redirect.DISCARD);
  }

  Cost run(Path folder, String line, Redirect output) throws IOException {
    Path log = Files.createTempFile("bartj-benchmark", ".log");
    try {
      String time = CACHE.resolve("benchmark-env/bin/time").toString();
      List<String> command = new ArrayList<>(List.of(time, "-f", "\n%M"));
      start.forEach(word -> command.add(word.toString()));
      command.addAll(List.of(line.split(" ")));
      ProcessBuilder builder = new ProcessBuilder(command).directory(folder.toFile());
      builder.redirectOutput(output).redirectError(log.toFile());
      builder.environment().putAll(environment);
      long began = System.nanoTime();
      int status = builder.start().waitFor();
      double seconds = (System.nanoTime() - began) * 1e-9;
      List<String> messages = Files.readAllLines(log);
      if (status != 0) {
        throw new IOException(file() + " " + line + " failed:\n" + String.join("\n", messages));
      }
      return new Cost(seconds, 1024 * Long.parseLong(messages.getLast()));
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new IOException(e);
    } finally {
      Files.delete(log);
    }
  }
}
