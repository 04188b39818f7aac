package io.github.bartj.docs;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.regex.Pattern;
import javax.tools.ToolProvider;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Runs the examples of new methods against their truth. */
class MethodExamplesTest {
  @TempDir Path folder;

  @Test
  void lowRankPlusSparseFindsTheSpot() throws Exception {
    String report = run("LowRankPlusSparse");
    assertThat(figure(report, "frame by frame")).isGreaterThan(0.3);
    assertThat(figure(report, "L + S")).isLessThan(0.1);
    assertThat(figure(report, "of S")).isLessThan(0.05);
  }

  @Test
  void aDenoiserHalvesTheError() throws Exception {
    String report = run("PlugAndPlay");
    assertThat(figure(report, "denoiser")).isLessThan(0.5 * figure(report, "SENSE"));
  }

  @Test
  void aWarpRemovesTheGhostsOfMotion() throws Exception {
    String report = run("MotionCompensatedSense");
    assertThat(report).contains("Warp", "fused convolution");
    assertThat(figure(report, "ignoring the motion")).isGreaterThan(0.5);
    assertThat(figure(report, "with the motion")).isLessThan(0.03);
  }

  private String run(String name) throws Exception {
    Path source = Path.of("examples", name + ".java");
    assertThat(Files.readAllLines(source)).hasSizeLessThan(80);
    String[] options = {"-proc:none", "-d", folder.toString(), source.toString()};
    assertThat(ToolProvider.getSystemJavaCompiler().run(null, null, null, options)).isZero();
    Path picture = folder.resolve("picture.png");
    var report = new ByteArrayOutputStream();
    var console = System.out;
    try (var loader =
        new URLClassLoader(new URL[] {folder.toUri().toURL()}, getClass().getClassLoader())) {
      System.setOut(new PrintStream(report, true, UTF_8));
      Object arguments = new String[] {picture.toString(), "48"};
      loader.loadClass(name).getMethod("main", String[].class).invoke(null, arguments);
    } finally {
      System.setOut(console);
    }
    assertThat(picture).isNotEmptyFile();
    return report.toString(UTF_8);
  }

  private static double figure(String report, String label) {
    return Double.parseDouble(
        report.split(Pattern.quote(label + ": "), -1)[1].split("\n", -1)[0].replace(',', '.'));
  }
}
