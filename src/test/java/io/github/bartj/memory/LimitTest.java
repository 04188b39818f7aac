package io.github.bartj.memory;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.github.bartj.array.ArrayMath;
import io.github.bartj.array.Axis;
import io.github.bartj.array.Complex;
import io.github.bartj.array.ComplexArray;
import io.github.bartj.array.Shape;
import io.github.bartj.bart.Bart;
import io.github.bartj.internal.memory.Limit;
import io.github.bartj.io.ArrayFiles;
import io.github.bartj.mri.Pics;
import io.github.bartj.prior.Priors;
import io.github.bartj.testing.Bartj;
import io.github.bartj.testing.Limits;
import io.github.bartj.testing.Scan;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class LimitTest {
  @TempDir Path folder;

  @Test
  void independentSlicesRunInPiecesWithTheSameResult() {
    var scan = Scan.of(Shape.of(64, 60).with(Axis.SLICE, 23));
    List<Integer> firsts = new ArrayList<>();
    Pics pics =
        Pics.of(scan.kspace(), scan.maps())
            .prior(Priors.wavelet(0.01))
            .iterations(5)
            .onIteration(
                step -> {
                  if (step.iteration() == 1) {
                    firsts.add((int) step.estimate().size(Axis.SLICE));
                  }
                });
    ComplexArray whole = pics.run();
    firsts.clear();
    long room = 3 * whole.nbytes();
    MemoryTrace trace =
        Limits.withRoom(
            room,
            () ->
                Memory.trace(
                    () -> assertThat(ArrayMath.nrmse(whole, pics.run())).isLessThan(1e-6)));
    assertThat(firsts).hasSizeGreaterThan(1);
    assertThat(firsts.stream().mapToInt(i -> i).sum()).isEqualTo(23);
    assertThat(trace.peakBytes()).isBetween(room - room / (firsts.getFirst() + 1), room);
  }

  @Test
  void aCoupledJobTradesSpeedForMemoryAndIsElseRefusedWithTheEstimate() {
    var scan = Scan.of(Shape.of(48, 48, 40));
    Pics pics = Pics.of(scan.kspace(), scan.maps()).iterations(4);
    ComplexArray expected = pics.run();
    long fastest = Memory.estimate(pics::run).peakBytes();
    assertThat(ArrayMath.nrmse(expected, Limits.withRoom(fastest * 3 / 4, pics::run)))
        .isLessThan(1e-5);
    pics.onIteration(
        _ -> {
          throw new AssertionError("it began");
        });
    assertThatThrownBy(() -> Limits.withRoom(2 * expected.nbytes(), pics::run))
        .isInstanceOf(MemoryLimitException.class)
        .hasMessageContainingAll(
            "the reconstruction needs", "MiB", "BARTJ_MEMORY_LIMIT", "workspace");
  }

  @Test
  void anArrayOrACommandPastTheLimitIsAnException() {
    assertThatThrownBy(() -> Limits.withRoom(8 << 20, () -> ComplexArray.zeros(2048, 1024)))
        .isInstanceOf(MemoryLimitException.class)
        .hasMessageContaining("16.00 MiB");
    assertThatThrownBy(() -> Limits.withRoom(8 << 20, () -> Bart.run("ones 2 2048 1024 {out}")))
        .hasMessageContaining("memory limit");
    assertThat(Bart.run("ones 2 2048 1024 {out}").output().get().real()).isEqualTo(1);
  }

  @ParameterizedTest
  @CsvSource({
    "8G, 8589934592",
    "1.5 GiB, 1610612736",
    "512mb, 536870912",
    "2T, 2199023255552",
    "1048576, 1048576"
  })
  void readsSizes(String text, long bytes) {
    assertThat(Limit.parse(text)).isEqualTo(bytes);
  }

  @ParameterizedTest
  @ValueSource(strings = {"8", "-1G", "1,5G", "lots", "8X"})
  void refusesOtherText(String text) {
    assertThatThrownBy(() -> Limit.parse(text)).hasMessageContaining("such as 8G");
  }

  @Test
  void aSparseFileOfOverTwoBillionElementsOpens() throws IOException {
    Files.writeString(folder.resolve("huge.hdr"), "# Dimensions\n65536 32769\n");
    try (RandomAccessFile file = new RandomAccessFile(folder.resolve("huge.cfl").toFile(), "rw")) {
      file.seek(8L * 65536 * 32769 - 8);
      file.writeInt(Integer.reverseBytes(Float.floatToIntBits(3)));
      file.writeInt(Integer.reverseBytes(Float.floatToIntBits(-4)));
    }
    try (ComplexArray huge = ArrayFiles.map(folder.resolve("huge"))) {
      assertThat(huge.get(65535, 32768)).isEqualTo(new Complex(3, -4));
    }
    assertThat(
            Limits.withRoom(8 << 20, () -> Bartj.run("show", "-d1", folder.resolve("huge")))
                .out()
                .strip())
        .isEqualTo("32769");
  }

  @Test
  void theCommandLinePrintsTheEstimate() throws IOException {
    var scan = Scan.of(Shape.of(40, 40).with(Axis.SLICE, 6));
    Path kspace = folder.resolve("k");
    Path maps = folder.resolve("m");
    ArrayFiles.write(kspace, scan.kspace());
    ArrayFiles.write(maps, scan.maps());
    Object[] line = {"pics", "-l1", "-r0.01", kspace, maps, folder.resolve("image")};
    String json =
        Bartj.run(Stream.concat(Stream.of("estimate", "--json"), Stream.of(line)).toArray())
            .requireSuccess()
            .out();
    assertThat(folder.resolve("image.cfl")).doesNotExist();
    long traced = Memory.trace(() -> Bartj.run(line).requireSuccess()).peakBytes();
    assertThat(json)
        .startsWith("{\"peakBytes\": " + traced + ",")
        .contains("\"slices\": 6", "\"fft_plan\"");
    assertThat(Bartj.run("estimate", "ecalib", kspace, maps).requireSuccess().out())
        .contains("calibration matrix", "The peak is");
    assertThat(Bartj.run("estimate", "fft", "3", kspace, maps).err())
        .contains("cannot be estimated", "embedded BART");
  }
}
