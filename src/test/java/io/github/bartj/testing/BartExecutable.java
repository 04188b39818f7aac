package io.github.bartj.testing;

import io.github.bartj.array.ComplexArray;
import io.github.bartj.io.ArrayFiles;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** The stock {@code bart} executable, which is the tests' outside reference. */
public final class BartExecutable {
  /** What a command wrote: an array per {@code {out}}, and its standard output. */
  public record Result(List<ComplexArray> outputs, String text) implements AutoCloseable {
    @Override
    public void close() {
      outputs.forEach(ComplexArray::close);
    }
  }

  private BartExecutable() {}

  /** Returns the folder in which the scripts keep the toolchain and BART's source. */
  public static Path cache() {
    String caches =
        System.getenv().getOrDefault("XDG_CACHE_HOME", System.getenv("HOME") + "/.cache");
    return Path.of(System.getenv().getOrDefault("BARTJ_CACHE", caches + "/bartj"));
  }

  public static Path path() {
    Path bart = cache().resolve("peers/stock/bart");
    if (!Files.isExecutable(bart)) {
      throw new IllegalStateException(bart + " is missing: scripts/test builds it");
    }
    return bart;
  }

  /** Runs a command line that has one {@code {out}}, and returns that array. */
  public static ComplexArray output(String line, ComplexArray... inputs) {
    return run(line, inputs).outputs().getFirst();
  }

  /** Runs a command line in which each {@code {}} is the next input and {@code {out}} an output. */
  public static Result run(String line, ComplexArray... inputs) {
    try {
      Path folder = Files.createTempDirectory("bart-reference");
      try {
        return runIn(folder, line, inputs);
      } finally {
        try (Stream<Path> files = Files.list(folder)) {
          for (Path file : files.toList()) {
            Files.delete(file);
          }
        }
        Files.delete(folder);
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static Result runIn(Path folder, String line, ComplexArray[] inputs) throws IOException {
    List<String> command = new ArrayList<>(List.of(path().toString()));
    int inputCount = 0;
    int outputCount = 0;
    for (String word : line.strip().split("\\s+")) {
      if (word.endsWith("{}")) {
        ArrayFiles.write(folder.resolve("in" + inputCount), inputs[inputCount]);
        command.add(word.replace("{}", "in" + inputCount++));
      } else if (word.endsWith("{out}")) {
        command.add(word.replace("{out}", "out" + outputCount++));
      } else {
        command.add(word);
      }
    }
    if (inputCount != inputs.length) {
      throw new IllegalArgumentException(line + " does not take " + inputs.length + " inputs");
    }
    ProcessBuilder process = new ProcessBuilder(command).directory(folder.toFile());
    // Spinning threads would starve whatever else shares the processors.
    process.environment().put("OMP_WAIT_POLICY", "passive");
    process.environment().put("OPENBLAS_NUM_THREADS", "1");
    String text = Processes.run(process).requireSuccess().out();
    List<ComplexArray> outputs = new ArrayList<>();
    for (int i = 0; i < outputCount; i++) {
      outputs.add(ArrayFiles.read(folder.resolve("out" + i)));
    }
    return new Result(outputs, text);
  }
}
