package io.github.bartj.internal.core;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.bartj.internal.bindings.bartj_h;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.lang.reflect.Method;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.MessageDigest;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class BindingsTest {
  private static final Pattern DECLARATION =
      Pattern.compile("(?m)^BARTJ_API [^(]*?(bartj_\\w+)\\(");

  @Test
  void neitherHeaderNorBindingsChangedSinceGeneration() throws Exception {
    List<String> sums = new ArrayList<>();
    for (Path file : concat(files("native/include", ".h"), files("bindings", ".java"))) {
      byte[] digest = MessageDigest.getInstance("SHA-256").digest(Files.readAllBytes(file));
      sums.add(HexFormat.of().formatHex(digest) + "  " + file);
    }
    assertThat(sums)
        .as("the bindings are stale or edited: generate them as bindings/README.md says")
        .containsExactlyInAnyOrderElementsOf(Files.readAllLines(Path.of("bindings/SHA256SUMS")));
  }

  @Test
  void everyDeclaredFunctionIsBoundAndExported() throws Exception {
    Core.load();
    List<String> functions = new ArrayList<>();
    for (Path header : files("native/include", ".h")) {
      DECLARATION
          .matcher(Files.readString(header))
          .results()
          .forEach(m -> functions.add(m.group(1)));
    }
    assertThat(functions).contains("bartj_command");
    for (String function : functions) {
      Method address = bartj_h.class.getMethod(function + "$address");
      assertThat(((MemorySegment) address.invoke(null)).address()).as(function).isNotZero();
    }
  }

  private static List<Path> files(String folder, String suffix) throws IOException {
    try (Stream<Path> tree = Files.walk(Path.of(folder))) {
      return tree.filter(path -> path.toString().endsWith(suffix)).toList();
    }
  }

  private static List<Path> concat(List<Path> first, List<Path> second) {
    return Stream.concat(first.stream(), second.stream()).toList();
  }
}
