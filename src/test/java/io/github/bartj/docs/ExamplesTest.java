package io.github.bartj.docs;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import io.github.bartj.testing.SharedData;
import java.awt.image.BufferedImage;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.spi.ToolProvider;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import javax.imageio.ImageIO;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Runs the programs in examples/ at small sizes, and holds them to what they set out to show. */
class ExamplesTest {
  private static final String SIZE = "48";

  /** Those of release 0.1.0 that have since been rewritten. They must keep working as they were. */
  private static final String EARLIER = "src/test/resources/examples-0.1.0";

  private static final String CURRENT = "examples";

  @TempDir static Path folder;

  @BeforeAll
  static void compile() throws IOException {
    compile(CURRENT);
    compile(EARLIER);
  }

  private static void compile(String sources) throws IOException {
    List<String> arguments =
        new ArrayList<>(
            List.of(
                "-proc:none",
                "-Xlint:all,-path",
                "-Werror",
                "-d",
                folder.resolve(sources).toString(),
                "-cp",
                System.getProperty("java.class.path")));
    try (Stream<Path> files = Files.list(Path.of(sources))) {
      files.map(Path::toString).filter(name -> name.endsWith(".java")).forEach(arguments::add);
    }
    ToolProvider compiler = ToolProvider.findFirst("javac").orElseThrow();
    assertThat(compiler.run(System.out, System.err, arguments.toArray(String[]::new))).isZero();
  }

  @Test
  void modellingTheMotionRemovesItsGhosts() throws Exception {
    String report = run(CURRENT, "CustomEncoding", SIZE);
    assertThat(report).contains("Custom", "fused convolution");
    assertThat(figure(report, "ignoring the motion")).isGreaterThan(0.3);
    assertThat(figure(report, "with the motion")).isLessThan(0.01);
  }

  @Test
  void totalVariationSharesSpokesBetweenFrames() throws Exception {
    String report = run(CURRENT, "DynamicGoldenAngle", SIZE);
    assertThat(report).contains("NonCartesianSense");
    assertThat(figure(report, "total variation"))
        .isLessThan(0.6 * figure(report, "frame by frame"));
  }

  @ParameterizedTest
  @ValueSource(strings = {CURRENT, EARLIER})
  void threeCoefficientsGiveT1(String sources) throws Exception {
    assertThat(figure(run(sources, "SubspaceT1", SIZE), "error of T1")).isLessThan(0.08);
  }

  @Test
  void theLearnedWeightBeatsTheFirst() throws Exception {
    String report = run(CURRENT, "LearnedWeight", SIZE);
    assertThat(figure(report, "learned weight")).isLessThan(0.7 * figure(report, "first weight"));
  }

  @ParameterizedTest
  @ValueSource(strings = {CURRENT, EARLIER})
  void theFitOfMeasuredDataIsThePublishedOne(String sources) throws Exception {
    String report = run(sources, "T1Fit", SharedData.path("t1").toString());
    assertThat(figure(report, "median T1 in ms")).isCloseTo(780, withinPercentage(2));
    assertThat(figure(report, "published map in ms")).isLessThan(2);
  }

  /** Returns what the example printed, once it has written a picture that is not blank. */
  private static String run(String sources, String name, String argument) throws Exception {
    Path file = folder.resolve(name + ".png");
    ByteArrayOutputStream printed = new ByteArrayOutputStream();
    PrintStream console = System.out;
    System.setOut(new PrintStream(printed, true, UTF_8));
    try (URLClassLoader loader =
        new URLClassLoader(
            new URL[] {folder.resolve(sources).toUri().toURL()},
            ExamplesTest.class.getClassLoader())) {
      Object arguments = new String[] {file.toString(), argument};
      loader.loadClass(name).getMethod("main", String[].class).invoke(null, arguments);
    } finally {
      System.setOut(console);
    }
    BufferedImage picture = ImageIO.read(file.toFile());
    int[] pixels =
        picture.getRGB(0, 0, picture.getWidth(), picture.getHeight(), null, 0, picture.getWidth());
    assertThat(IntStream.of(pixels).distinct().count()).isGreaterThan(10);
    return printed.toString(UTF_8);
  }

  private static double figure(String report, String label) {
    String line =
        report.lines().filter(text -> text.contains(label + ": ")).findFirst().orElseThrow();
    return Double.parseDouble(line.substring(line.lastIndexOf(' ')).replace(',', '.'));
  }
}
