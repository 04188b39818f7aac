package io.github.bartj.jmh;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/** The inputs of the long-running commands, which the workloads beside the checkout define. */
record LongInputs(int size, int coils) implements Inputs {
  static final LongInputs USUAL = new LongInputs(96, 6);
  static final Path DEFINITIONS = Program.ROOT.resolve("../shared/workloads").normalize();

  /** None if the definitions are absent. */
  static List<Workload> workloads() {
    Path table = DEFINITIONS.resolve("long.tsv");
    try (Stream<String> rows = Files.exists(table) ? Files.lines(table) : Stream.empty()) {
      return rows.skip(1)
          .map(row -> row.split("\t"))
          .map(
              row ->
                  new Workload(row[0], USUAL, withPlaceholders(row[2]), Double.parseDouble(row[1])))
          .toList();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** After the command's name, a word of letters names an input. */
  private static String withPlaceholders(String line) {
    return line.replaceAll("(?<= )[a-z]\\w*(?= |$)", "<$0>") + " {out}";
  }

  @Override
  public Path folder() {
    return Program.CACHE.resolve("benchmark/long-" + size + "-" + coils + "c");
  }

  @Override
  public LongInputs varied(String suffix) {
    if (!suffix.matches("\\d+c?")) {
      throw new IllegalArgumentException(
          "@" + suffix + " is neither a size, such as 128, nor a number of coils, such as 4c");
    }
    int number = Integer.parseInt(suffix.replace("c", ""));
    return suffix.endsWith("c") ? new LongInputs(size, number) : new LongInputs(number, coils);
  }

  @Override
  public void writeFiles() throws IOException {
    Program.simulator()
        .through(DEFINITIONS.resolve("long-inputs"))
        .run(folder(), size + " " + coils);
  }
}
