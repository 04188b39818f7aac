package io.github.bartj.mri;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.management.ThreadMXBean;
import io.github.bartj.array.ArrayMath;
import io.github.bartj.array.Axis;
import io.github.bartj.array.Complex;
import io.github.bartj.array.ComplexArray;
import io.github.bartj.array.Shape;
import io.github.bartj.fft.Fft;
import io.github.bartj.internal.Settings;
import io.github.bartj.internal.memory.LiveBytes;
import io.github.bartj.io.ArrayFiles;
import io.github.bartj.prior.Prior;
import io.github.bartj.prior.Priors;
import io.github.bartj.solve.Algorithm;
import io.github.bartj.testing.BartExecutable;
import io.github.bartj.testing.Bartj;
import io.github.bartj.testing.Levels;
import io.github.bartj.testing.Processes.Outcome;
import io.github.bartj.testing.Scan;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CancellationException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

class PicsTest {
  private static final Scan SCAN = Scan.of(Shape.of(33, 28, 1, 1, 1, 3));

  @TempDir Path folder;

  /** Each solver, with a prior that it is used for. */
  enum Recipe {
    L2(Algorithm.CONJUGATE_GRADIENT, Priors.l2(0.01)),
    WAVELET(Algorithm.FISTA, Priors.wavelet(0.01)),
    LOW_RANK(Algorithm.IST, Priors.locallyLowRank(0.01)),
    VARIATION(Algorithm.ADMM, Priors.totalVariation(0.01), Priors.nonNegative()),
    MIXED(Algorithm.PRIMAL_DUAL, Priors.l1(0.01), Priors.totalVariation(0.01).jointly(Axis.ECHO));

    private final Algorithm algorithm;

    @SuppressWarnings("ImmutableEnumChecker")
    private final Prior[] priors;

    Recipe(Algorithm algorithm, Prior... priors) {
      this.algorithm = algorithm;
      this.priors = priors;
    }

    Pics of(ComplexArray kspace, ComplexArray maps) {
      return Pics.of(kspace, maps).prior(priors).algorithm(algorithm).iterations(12);
    }

    Pics of(Scan scan) {
      return of(scan.kspace(), scan.maps());
    }
  }

  private Outcome commandLine(ComplexArray kspace, ComplexArray maps, String option)
      throws IOException {
    ArrayFiles.write(folder.resolve("k"), kspace);
    ArrayFiles.write(folder.resolve("m"), maps);
    return Bartj.run(
        "pics", "-S", option, folder.resolve("k"), folder.resolve("m"), folder.resolve("out"));
  }

  private ComplexArray commandLineImage(ComplexArray kspace, ComplexArray maps, String option)
      throws IOException {
    commandLine(kspace, maps, option).requireSuccess();
    return ArrayFiles.read(folder.resolve("out")).copy();
  }

  private void assertRefused(ComplexArray kspace, ComplexArray maps, String... words)
      throws IOException {
    assertThatThrownBy(Pics.of(kspace, maps)::run)
        .isInstanceOf(IllegalArgumentException.class)
        .hasMessageContainingAll(words);
    Outcome outcome = commandLine(kspace, maps, "-l2");
    assertThat(outcome.status()).isNotZero();
    assertThat(outcome.err()).contains(words);
    assertThat(folder.resolve("out.cfl")).doesNotExist();
  }

  @ParameterizedTest
  @EnumSource
  void theImageIsInTheUnitsOfTheData(Recipe recipe) {
    ComplexArray image = recipe.of(SCAN).run();
    for (double factor : new double[] {1000, 1e-9, 1e9}) {
      ComplexArray scaled = recipe.of(ArrayMath.scale(SCAN.kspace(), factor), SCAN.maps()).run();
      assertThat(ArrayMath.nrmse(image, ArrayMath.scale(scaled, 1 / factor))).isLessThan(1e-4);
    }
  }

  @Test
  void theCommandLineScalesWithTheDataAndRepeatsItsBits() throws IOException {
    String term = "-RW:3:0:0.01";
    ComplexArray image = commandLineImage(SCAN.kspace(), SCAN.maps(), term);
    assertThat(commandLineImage(SCAN.kspace(), SCAN.maps(), term).toFloatArray())
        .isEqualTo(image.toFloatArray());
    ComplexArray bright = commandLineImage(ArrayMath.scale(SCAN.kspace(), 1000), SCAN.maps(), term);
    assertThat(ArrayMath.nrmse(ArrayMath.scale(image, 1000), bright)).isLessThan(1e-5);
  }

  @ParameterizedTest
  @CsvSource({"15,15", "16,16", "17,17", "18,18", "1,23", "97,1"})
  void fullSamplingGivesTheImageBackWithItsPhase(int width, int height) throws IOException {
    ComplexArray image = ComplexArray.random(Shape.of(width, height), 1);
    ComplexArray kspace = BartExecutable.output("fft -u 3 {} {out}", image);
    ComplexArray maps = ComplexArray.ones(image.shape());
    assertThat(ArrayMath.nrmse(image, Pics.of(kspace, maps).run())).isLessThan(1e-5);
    assertThat(ArrayMath.nrmse(image, commandLineImage(kspace, maps, "-l2"))).isLessThan(1e-5);
  }

  @Test
  void mapsOfAnotherSizeAreRefusedAndTheNextCallWorks() throws IOException {
    Scan scan = Scan.of(Shape.of(32, 32));
    assertRefused(scan.kspace(), scan.maps().range(Axis.READ, 0, 16), "READ", "16", "32");
    assertThat(commandLineImage(scan.kspace(), scan.maps(), "-l2").shape())
        .isEqualTo(Shape.of(32, 32));
  }

  @Test
  void dataThatIsNotFiniteOrAllZeroIsRefused() throws IOException {
    for (double bad : new double[] {Double.NaN, Double.POSITIVE_INFINITY}) {
      Complex value = new Complex(1, bad);
      assertRefused(SCAN.kspace().copy().set(value, 5, 14, 0, 2), SCAN.maps(), "[5, 14, 0, 2");
      assertRefused(SCAN.kspace(), SCAN.maps().copy().set(value, 3, 4, 0, 1), "map", "[3, 4, 0, 1");
    }
    assertRefused(ComplexArray.zeros(SCAN.kspace().shape()), SCAN.maps(), "all zero");
  }

  @Test
  void theDefaultStepSuitsMapsThatAreNotNormalised() {
    Pics normal = Pics.of(SCAN.kspace(), SCAN.maps()).prior(Priors.l1(0));
    Pics strong = Pics.of(SCAN.kspace(), ArrayMath.scale(SCAN.maps(), 5)).prior(Priors.l1(0));
    assertThat(ArrayMath.nrmse(normal.run(), ArrayMath.scale(strong.run(), 5))).isLessThan(1e-4);
  }

  @Test
  void repeatsItsBitsAndAgreesOnOtherThreadCounts() {
    Scan large = Scan.of(Shape.of(96, 90, 1, 1, 1, 4));
    for (Recipe recipe : Recipe.values()) {
      Pics pics = recipe.of(large).iterations(4).step(0.1);
      ComplexArray image = pics.run();
      assertThat(pics.run().toFloatArray()).isEqualTo(image.toFloatArray());
      for (int threads : new int[] {1, 3}) {
        Levels.with(
            Settings.THREADS,
            threads,
            () -> assertThat(ArrayMath.nrmse(image, pics.run())).isLessThan(1e-5));
      }
    }
  }

  @ParameterizedTest
  @EnumSource
  void allocatesNoArrayPerIterationAndLeavesNoneBehind(Recipe recipe) {
    List<Long> allocations = new ArrayList<>();
    long before = LiveBytes.now();
    recipe
        .of(SCAN)
        .iterations(40)
        .onIteration(_ -> allocations.add(LiveBytes.allocations()))
        .run()
        .close();
    assertThat(allocations).hasSizeGreaterThan(2).containsOnly(allocations.getFirst());
    assertThat(LiveBytes.now()).isLessThanOrEqualTo(before);
  }

  @Test
  void compiledIterationsLeaveTheHeapAlone() {
    ThreadMXBean threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
    long[] last = {0};
    boolean[] clean = {false};
    Scan scan = Scan.of(Shape.of(32, 32));
    Pics.of(scan.kspace(), scan.maps())
        .prior(Priors.wavelet(0.01))
        .iterations(200_000)
        .onIteration(
            progress -> {
              long now = threads.getCurrentThreadAllocatedBytes();
              clean[0] = now == last[0];
              last[0] = now;
              if (clean[0]) {
                progress.stop();
              }
            })
        .run()
        .close();
    assertThat(clean[0]).isTrue();
  }

  @ParameterizedTest
  @EnumSource
  void reportsProgressAndStopsWhenAsked(Recipe recipe) {
    List<Integer> seen = new ArrayList<>();
    ComplexArray[] last = new ComplexArray[1];
    Pics pics = recipe.of(SCAN).iterations(100).normalised();
    pics.onIteration(
        progress -> {
          seen.add(progress.iteration());
          assertThat(progress.iterations()).isEqualTo(100);
          assertThat(progress.residual()).isPositive();
          if (progress.iteration() == 3) {
            last[0] = progress.estimate().copy();
            progress.stop();
          }
        });
    assertThat(ArrayMath.nrmse(pics.run(), last[0])).isZero();
    assertThat(seen).containsExactly(1, 2, 3);
  }

  @ParameterizedTest
  @EnumSource
  void anInterruptCancelsWithoutALeak(Recipe recipe) {
    long before = LiveBytes.now();
    Pics pics = recipe.of(SCAN).onIteration(_ -> Thread.currentThread().interrupt());
    try {
      assertThatThrownBy(pics::run).isInstanceOf(CancellationException.class);
    } finally {
      assertThat(Thread.interrupted()).isTrue();
    }
    assertThat(LiveBytes.now()).isLessThanOrEqualTo(before);
  }

  @Test
  void aSingularSystemEndsAtItsLeastSolution() {
    Shape shape = Shape.of(31, 32);
    ComplexArray kspace = ComplexArray.random(shape, 1);
    kspace.range(Axis.PHASE1, 1, 32, 3).fill(0, 0);
    ComplexArray zeroFilled =
        Fft.of(shape, Axis.spatial()).inverse().centred().unitary().execute(kspace);
    for (Algorithm algorithm : List.of(Algorithm.CONJUGATE_GRADIENT, Algorithm.ADMM)) {
      ComplexArray image = Pics.of(kspace, ComplexArray.ones(shape)).algorithm(algorithm).run();
      assertThat(ArrayMath.nrmse(zeroFilled, image)).as("%s", algorithm).isLessThan(1e-5);
    }
  }
}
