package io.github.bartj.docs;

import io.github.bartj.cli.command.Main;
import io.github.bartj.testing.Bartj;
import io.github.bartj.testing.ForkedJvm;
import io.github.bartj.testing.Processes;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Follows pages of the manual in the working folder, which it empties before each. */
final class ManualReader {
  private static final List<String> SIMULATION =
      List.of(
          "phantom -x64 -s8 -k full",
          "upat -Y64 -Z1 -y2 -z1 -c12 pattern",
          "fmac full pattern kspace",
          "ecalib -m1 kspace maps");

  private ManualReader() {}

  /** Takes the module's descriptor, a folder for the simulated scan, and the pages. */
  public static void main(String[] arguments) throws IOException {
    List<String> packages =
        Pattern.compile("exports ([\\w.]+);")
            .matcher(Files.readString(Path.of(arguments[0])))
            .results()
            .map(export -> export.group(1))
            .toList();
    Path originals = Path.of(arguments[1]);
    if (!Path.of("").toRealPath().equals(originals.resolve("work").toRealPath())) {
      throw new IllegalStateException("this folder is not the test's own, so it is not emptied");
    }
    SIMULATION.forEach(line -> Bartj.run((Object[]) line.split(" ")).requireSuccess());
    copyScan(Path.of(""), originals);
    int failures = 0;
    for (String page : List.of(arguments).subList(2, arguments.length)) {
      emptyWorkingFolder();
      copyScan(originals, Path.of(""));
      failures += follow(Snippet.of(Path.of(page)), packages);
    }
    System.exit(Math.min(failures, 1));
  }

  private static int follow(List<Snippet> snippets, List<String> packages) {
    int failures = 0;
    boolean hasJava = snippets.stream().anyMatch(snippet -> snippet.language().equals("java"));
    try (JavaSession java = hasJava ? new JavaSession(packages) : null) {
      for (Snippet snippet : snippets) {
        try {
          switch (snippet.language()) {
            case "java" -> {
              if (snippet.runs()) {
                java.run(snippet.text());
              } else {
                java.compile(snippet.text());
              }
            }
            case "sh", "bash" -> {
              if (snippet.runs()) {
                snippet.text().replace("\\\n", " ").lines().forEach(ManualReader::type);
              }
            }
            default -> {}
          }
        } catch (AssertionError failure) {
          System.err.println(snippet.place() + ": " + failure.getMessage());
          failures++;
        }
      }
    }
    return failures;
  }

  /** Runs a line that calls bartj. Only one with a shell's syntax needs a process. */
  private static void type(String typed) {
    String line = typed.replaceAll("(^|\\s)#.*", "").replace("scripts/bartj ", "bartj ").strip();
    if (!line.matches("(\\w+=\\S* +)*bartj (?!java|shell).*")) {
      return;
    }
    if (line.matches("bartj [-\\w ./:=,+]*")) {
      require(line, Bartj.run((Object[]) line.substring("bartj ".length()).split(" +")));
      return;
    }
    String java =
        ForkedJvm.of(Main.class).builder().command().stream()
            .map(word -> "'" + word.replace("'", "'\\''") + "'")
            .collect(Collectors.joining(" "));
    String script = "bartj() { " + java + " \"$@\"; }\n" + line;
    require(line, Processes.run(new ProcessBuilder("bash", "-eo", "pipefail", "-c", script)));
  }

  private static void require(String line, Processes.Outcome outcome) {
    if (outcome.status() != 0) {
      throw new AssertionError(line + "\nfailed: " + outcome.err());
    }
  }

  private static void copyScan(Path from, Path to) throws IOException {
    for (String name : List.of("kspace.cfl", "kspace.hdr", "maps.cfl", "maps.hdr")) {
      Files.copy(from.resolve(name), to.resolve(name));
    }
  }

  private static void emptyWorkingFolder() throws IOException {
    try (Stream<Path> tree = Files.walk(Path.of("").toAbsolutePath())) {
      for (Path path : tree.skip(1).sorted(Comparator.reverseOrder()).toList()) {
        Files.delete(path);
      }
    }
  }
}
