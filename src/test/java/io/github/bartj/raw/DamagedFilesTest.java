package io.github.bartj.raw;

import static java.nio.ByteOrder.LITTLE_ENDIAN;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.management.ThreadMXBean;
import io.github.bartj.array.Axis;
import io.github.bartj.array.ComplexArray;
import io.github.bartj.array.Shape;
import io.github.bartj.io.ArrayFiles;
import io.github.bartj.linop.Trajectory;
import io.github.bartj.testing.Fixtures;
import io.github.bartj.testing.MrdWriter;
import io.github.bartj.testing.TwixWriter;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.FieldSource;

@Timeout(value = 120, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class DamagedFilesTest {
  static final List<String> FILES =
      List.of(
          "vb.dat",
          "ve.dat",
          "pulseq.dat",
          "converted.h5",
          "oblique.h5",
          "spokes.h5",
          "multicoil.h5",
          "singlecoil.h5",
          "images.h5",
          "v73.mat",
          "packed.mat",
          "plain.mat",
          "quaternion.nii",
          "version2.nii",
          "own.nii.gz",
          "own.npy",
          "own.ra");

  private static final int ROUNDS = Integer.getInteger("rounds", 40);
  private static final long MOST_BYTES = 64 << 20;

  @TempDir Path folder;

  private Path sample(String name) throws IOException {
    ComplexArray kspace = ComplexArray.random(Shape.of(12, 6, 1, 2), 1);
    Path file = folder.resolve(name);
    if (name.endsWith(".dat")) {
      TwixWriter scan = new TwixWriter(name.equals("vb.dat"), TwixTest.square(6));
      return TwixWriter.write(file, name.equals("ve.dat"), scan.addPhysiology().addAll(0, kspace));
    }
    if (name.equals("converted.h5")) {
      Shape plane = Shape.of(12, 6);
      MrdWriter scan = new MrdWriter().encoding("cartesian", plane, plane);
      ComplexArray line = kspace.slice(Axis.PHASE1, 0);
      scan.add(MrdWriter.NOISE, line).addAll(MrdWriter.LINE, kspace).at(MrdWriter.PARTITION, 1);
      scan.add(MrdWriter.CALIBRATION, line)
          .add(MrdWriter.COIL_CORRECTION | MrdWriter.REVERSED, line);
      return MrdWriter.write(file, new MrdWriter().add(MrdWriter.NOISE, line), scan);
    }
    if (!name.startsWith("own")) {
      return Fixtures.unpack(name, folder);
    }
    ArrayFiles.write(file, kspace);
    return file;
  }

  /** Reads all that there is, and returns the size of the largest array. */
  private static long readAll(Path file) throws IOException {
    long largest = 0;
    if (file.toString().endsWith(".dat") || Scan.recognises(file)) {
      Scan scan = Scan.open(file);
      scan.describe();
      scan.trajectory().ifPresent(Trajectory::close);
      scan.kspace().close();
      return 8 * Math.max(scan.shape().elements(), scan.matrix().elements());
    }
    List<ArrayFiles.Entry> entries = ArrayFiles.list(file);
    for (String name :
        entries.isEmpty() ? List.of("") : entries.stream().map(ArrayFiles.Entry::name).toList()) {
      try (ComplexArray array = ArrayFiles.read(file, name)) {
        largest = Math.max(largest, array.nbytes());
      }
    }
    return largest;
  }

  @ParameterizedTest
  @FieldSource("FILES")
  void aFileCutShortIsRefused(String name) throws IOException {
    Path file = sample(name);
    byte[] whole = Files.readAllBytes(file);
    assertThat(readAll(file)).isPositive();
    SplittableRandom random = new SplittableRandom(name.hashCode());
    for (int round = 0; round < ROUNDS / 4; round++) {
      // A MAT-file may end after any variable, which is at a multiple of 8 or by chance.
      int length = round == 0 ? 0 : random.nextInt(whole.length - 8) | 1;
      Files.write(file, Arrays.copyOf(whole, length));
      assertThatThrownBy(() -> readAll(file), "%d bytes", length)
          .isInstanceOf(IOException.class)
          .hasMessageContaining(name);
    }
  }

  /** No format has checksums throughout, so a change may pass; but it must do no harm. */
  @ParameterizedTest
  @FieldSource("FILES")
  void corruptionIsRefusedOrHarmless(String name) throws IOException {
    Path file = sample(name);
    byte[] whole = Files.readAllBytes(file);
    // Sizes, counts and addresses have small bytes beside zeros.
    int[] targets =
        IntStream.range(0, whole.length - 4)
            .filter(i -> whole[i] != 0 && (i < 400 || whole[i + 1] == 0 || whole[i + 2] == 0))
            .toArray();
    ThreadMXBean thread = (ThreadMXBean) ManagementFactory.getThreadMXBean();
    SplittableRandom random = new SplittableRandom(name.hashCode());
    int refused = 0;
    for (int round = 0; round < ROUNDS; round++) {
      byte[] damaged = whole.clone();
      for (int hits = 1 + random.nextInt(6); hits > 0; hits--) {
        int value = new int[] {0, 0x7f, 0xff, random.nextInt()}[random.nextInt(4)];
        damaged[targets[random.nextInt(targets.length)] + random.nextInt(4)] = (byte) value;
      }
      Files.write(file, damaged);
      long before = thread.getCurrentThreadAllocatedBytes();
      try {
        assertThat(readAll(file)).as("round %d", round).isLessThanOrEqualTo(MOST_BYTES);
      } catch (IOException e) {
        assertThat(e).hasMessageContaining(name).hasMessageNotContaining("Secret");
        refused++;
      }
      assertThat(thread.getCurrentThreadAllocatedBytes() - before)
          .as("round %d", round)
          .isLessThan(MOST_BYTES);
    }
    assertThat(refused).isPositive();
  }

  @Test
  void aHeaderThatClaimsAHugeSizeIsRefused() throws IOException {
    assertRefused("ve.dat", bytes -> bytes.putLong(24, 1L << 50), "1125899906842624");
    assertRefused("vb.dat", bytes -> bytes.putInt(0, -16), "4294967280");
    assertRefused("vb.dat", bytes -> bytes.putLong(bytes.getInt(0) + 332, -1), "65536");
    assertRefused("version2.nii", bytes -> bytes.putLong(24, 1L << 40), "1099511627776x3x2");
    assertRefused("plain.mat", bytes -> bytes.putInt(160, 1 << 30), "1073741824");
    assertRefused(
        "multicoil.h5",
        bytes -> {
          for (int at = 0; at < bytes.limit() - 24; at += 8) {
            if (bytes.getLong(at) == 2
                && bytes.getLong(at + 8) == 3
                && bytes.getLong(at + 16) == 16) {
              bytes.putLong(at, 1 << 30);
            }
          }
        },
        "1073741824");
  }

  private void assertRefused(String name, Consumer<ByteBuffer> change, String size)
      throws IOException {
    Path file = sample(name);
    ByteBuffer bytes = ByteBuffer.wrap(Files.readAllBytes(file)).order(LITTLE_ENDIAN);
    change.accept(bytes);
    Files.write(file, bytes.array());
    assertThatThrownBy(() -> readAll(file))
        .isInstanceOf(IOException.class)
        .hasMessageContaining(size);
  }
}
