package io.github.bartj.internal.device;

import static java.lang.foreign.ValueLayout.ADDRESS;
import static java.lang.foreign.ValueLayout.JAVA_DOUBLE;
import static java.lang.foreign.ValueLayout.JAVA_FLOAT;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.github.bartj.internal.backend.SearchPath;
import java.io.IOException;
import java.lang.foreign.MemoryLayout;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;

/**
 * What Java assumes of CUDA and cuFINUFFT, against their installed headers and declarations. The
 * core's C includes NVIDIA's headers, so its compiler checks the rest.
 */
class DeclarationsTest {
  private static final Path HEADERS =
      Path.of(SearchPath.cacheFolder(), "cuda-toolkit/targets/x86_64-linux/include");

  private static List<MatchResult> matches(String pattern, String text) {
    return Pattern.compile(pattern).matcher(text).results().toList();
  }

  private static String major(String header, String library) throws IOException {
    String text = Files.readString(HEADERS.resolve(header));
    return matches("#define " + library + "_VER_MAJOR (\\d+)", text).getFirst().group(1);
  }

  /** The package has no header, but its own binding declares the same interface. */
  private static String binding() throws IOException {
    Optional<Path> file =
        CuFinufftLibrary.candidates().stream()
            .map(library -> Path.of(library).resolveSibling("_cufinufft.py"))
            .filter(Files::exists)
            .findFirst();
    assumeTrue(file.isPresent(), "cuFINUFFT is not installed: scripts/build-cuda --cufinufft");
    return Files.readString(file.orElseThrow());
  }

  private static MemoryLayout layout(String type) {
    return switch (type.strip().replace("ctypes.", "")) {
      case "c_int" -> JAVA_INT;
      case "c_int64" -> JAVA_LONG;
      case "c_float" -> JAVA_FLOAT;
      case "c_double" -> JAVA_DOUBLE;
      default -> {
        assertThat(type).endsWith("_p");
        yield ADDRESS;
      }
    };
  }

  @Test
  void theLibrariesAreNamedForTheHeadersVersions() throws IOException {
    assumeTrue(Files.exists(HEADERS), "the CUDA toolkit is not installed: scripts/build-cuda");
    assertThat(Cuda.NEEDED)
        .containsExactly(
            "libcublas.so." + major("cublas_api.h", "CUBLAS"),
            "libcufft.so." + major("cufft.h", "CUFFT"));
  }

  @Test
  void theFunctionsHaveCuFinufftsArguments() throws IOException {
    String binding = binding();
    CuFinufftLibrary.FUNCTIONS.forEach(
        (name, types) -> {
          String declaration = "(\\w+) = lib\\." + name + "\\s+\\1\\.argtypes = \\[([^\\]]*)\\]";
          String arguments = matches(declaration, binding).getFirst().group(2);
          assertThat(types.argumentLayouts())
              .as(name)
              .isEqualTo(
                  Arrays.stream(arguments.split(",")).map(DeclarationsTest::layout).toList());
        });
  }

  @Test
  void theOptionsLieWhereCuFinufftHasThem() throws IOException {
    List<MatchResult> fields = matches("\\('(\\w+)', (c_\\w+)\\)", binding());
    long offset = 0;
    for (MatchResult field :
        fields.subList(0, CuFinufftLibrary.OPTIONS.memberLayouts().size() - 1)) {
      long size = layout(field.group(2)).byteSize();
      offset = Math.ceilDiv(offset, size) * size;
      assertThat(CuFinufftLibrary.offset(field.group(1))).as(field.group(1)).isEqualTo(offset);
      offset += size;
    }
    assertThat(CuFinufftLibrary.find())
        .as("the library loads, and has the known defaults")
        .isPresent();
  }
}
