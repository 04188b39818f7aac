package io.github.bartj.docs;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.bartj.testing.ForkedJvm;
import io.github.bartj.testing.Processes.Outcome;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Runs the manual. The variable PAGES, a regular expression, picks pages by their names. */
class ManualTest {
  @TempDir Path folder;

  private static List<Path> pages() throws IOException {
    String wanted = "(" + System.getenv().getOrDefault("PAGES", ".*") + ")\\.md";
    try (Stream<Path> docs = Files.list(Path.of("docs"))) {
      return Stream.concat(Stream.of(Path.of("README.md")), docs.sorted())
          .filter(page -> Files.exists(page) && page.getFileName().toString().matches(wanted))
          .toList();
    }
  }

  private Outcome read(List<Path> pages) throws IOException {
    String[] arguments =
        Stream.concat(Stream.of(Path.of("src/main/java/module-info.java"), folder), pages.stream())
            .map(path -> path.toAbsolutePath().toString())
            .toArray(String[]::new);
    Path work = Files.createDirectory(folder.resolve("work"));
    return ForkedJvm.of(ManualReader.class).directory(work).run(arguments);
  }

  /** A page with mistakes goes last, to show that each kind is noticed. */
  @Test
  void everySnippetRuns() throws IOException {
    List<Path> pages = new ArrayList<>(pages());
    assertThat(pages).isNotEmpty();
    String mistakes =
        """
        ```java
        ArrayFiles.read(Path.of("absent.cfl"));
        ```
        <!-- not run -->
        ```java
        Shape.absent();
        ```
        ```sh
        bartj show absent
        ```
        """;
    pages.add(Files.writeString(folder.resolve("mistakes.md"), mistakes));
    String report = read(pages).err();
    assertThat(report.lines().filter(line -> line.matches("\\S+\\.md:\\d+: .*")))
        .withFailMessage(report)
        .extracting(line -> line.substring(0, line.indexOf(": ")))
        .containsExactly("mistakes.md:1", "mistakes.md:5", "mistakes.md:8");
  }

  @Test
  void everyLinkLeadsToAFile() throws IOException {
    Pattern link = Pattern.compile("]\\(([\\w./-]+)(#[\\w-]+)?\\)");
    List<Path> targets = new ArrayList<>();
    for (Path page : pages()) {
      String prose = Files.readString(page).replaceAll("(?s)```.*?```|`[^`]*`", "");
      link.matcher(prose).results().forEach(to -> targets.add(page.resolveSibling(to.group(1))));
    }
    assertThat(targets).filteredOn(Files::notExists).isEmpty();
  }
}
