package io.github.bartj.io;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.github.bartj.array.ArrayMath;
import io.github.bartj.array.Axis;
import io.github.bartj.array.ComplexArray;
import io.github.bartj.array.Shape;
import io.github.bartj.bart.Bart;
import io.github.bartj.fft.Fft;
import io.github.bartj.internal.memory.MappedFile;
import io.github.bartj.mri.Pics;
import io.github.bartj.raw.Recon;
import io.github.bartj.testing.ForkedJvm;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.List;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A mapped file that another program cuts short or writes anew. */
class CutShortTest {
  private static final Shape SHAPE = Shape.of(64, 64, 1, 4);

  @TempDir Path folder;

  private static Path sample(Path folder) throws IOException {
    Path file = folder.resolve("k.cfl");
    ArrayFiles.write(file, ComplexArray.random(SHAPE, 1));
    return file;
  }

  private static void cut(Path file, long bytes) throws IOException {
    try (RandomAccessFile data = new RandomAccessFile(file.toFile(), "rw")) {
      data.setLength(bytes);
    }
  }

  @Test
  void whoeverMeetsTheCutThrowsAndTheJvmLives() {
    ForkedJvm.of(CutShortTest.class)
        .option("-XX:ErrorFile=/dev/null")
        .run(folder.toString())
        .requireSuccess();
  }

  static void main(String[] arguments) throws IOException {
    ComplexArray maps = ComplexArray.allocate(SHAPE).fill(0.5, 0);
    List<Consumer<ComplexArray>> readers =
        List.of(
            ArrayMath::norm,
            ComplexArray::toFloatArray,
            mapped -> mapped.get(63, 63, 0, 3),
            mapped -> Fft.of(SHAPE, Axis.spatial()).execute(mapped, mapped.like(SHAPE)),
            mapped -> Bart.run("rss 8 {} {out}", mapped),
            mapped -> Pics.of(mapped, maps).iterations(1).run(),
            mapped -> Pics.of(maps, mapped).iterations(1).run(),
            mapped -> Recon.of(mapped).run());
    for (Consumer<ComplexArray> reader : readers) {
      Path file = sample(Path.of(arguments[0]));
      try (ComplexArray mapped = ArrayFiles.map(file)) {
        cut(file, mapped.nbytes() / 2);
        assertThatThrownBy(() -> reader.accept(mapped), "reader %d", readers.indexOf(reader))
            .isInstanceOf(UncheckedIOException.class)
            .hasMessageContaining("k.cfl: was cut short");
        assertThatThrownBy(mapped::get).hasMessageContaining("k.cfl: was cut short");
      }
    }
    assertThat(ArrayMath.norm(ArrayFiles.map(sample(Path.of(arguments[0]))))).isPositive();
  }

  @Test
  void nothingIsWrittenFromAFileThatWasCutAnywhere() throws IOException {
    for (long left : new long[] {0, 8 * SHAPE.elements() - 8}) {
      Path file = sample(folder);
      try (ComplexArray mapped = ArrayFiles.map(file)) {
        cut(file, left);
        assertThatIOException()
            .isThrownBy(() -> ArrayFiles.write(folder.resolve("copy"), mapped))
            .withMessageContaining("k.cfl: was cut short");
      }
    }
    assertThat(folder.toFile().list()).containsExactlyInAnyOrder("k.cfl", "k.hdr");
  }

  @Test
  void aCommandsInputMayBeReplacedButNotWrittenInPlace() throws IOException {
    Path file = sample(folder);
    Files.setLastModifiedTime(file, FileTime.fromMillis(0));
    try (ComplexArray mapped = ArrayFiles.map(file)) {
      MappedFile.stream(mapped);
      ComplexArray result = mapped.copy();
      Files.write(file, new byte[(int) mapped.nbytes()]);
      assertThatIOException()
          .isThrownBy(() -> ArrayFiles.write(folder.resolve("image"), result))
          .withMessageContaining("k.cfl: was changed");
      Files.delete(file);
      ArrayFiles.write(file, result);
      ArrayFiles.write(folder.resolve("image"), result);
    }
  }
}
