package io.github.bartj.raw;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.github.bartj.array.ArrayMath;
import io.github.bartj.array.Axis;
import io.github.bartj.array.Complex;
import io.github.bartj.array.ComplexArray;
import io.github.bartj.array.Shape;
import io.github.bartj.bart.Bart;
import io.github.bartj.cli.command.Main;
import io.github.bartj.io.ArrayFiles;
import io.github.bartj.memory.Memory;
import io.github.bartj.testing.Bartj;
import io.github.bartj.testing.Fixtures;
import io.github.bartj.testing.ForkedJvm;
import io.github.bartj.testing.Limits;
import io.github.bartj.testing.Resident;
import io.github.bartj.testing.TwixWriter;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ReconMemoryTest {
  private static final String AXES = "--axes=read,phase,partition,coil";

  @TempDir Path folder;

  /** A phantom in the last two axes of space that have a size, with every other line left out. */
  private static ComplexArray undersampled(Shape space, int coils) {
    ComplexArray pattern =
        ComplexArray.generate(
            space.without(Axis.READ),
            at -> {
              boolean central = Math.abs(at[1] - space.size(1) / 2) < 13;
              return new Complex(central || (at[1] + at[2]) % 2 == 0 ? 1 : 0, 0);
            });
    boolean flat = space.size(2) == 1;
    long rows = space.size(flat ? 0 : 1);
    long columns = space.size(flat ? 1 : 2);
    ComplexArray image =
        Bart.run("phantom -s" + coils + " -x" + Math.min(rows, columns) + " {out}").output();
    ComplexArray padded =
        Bart.run("resize -c 0 " + rows + " 1 " + columns + " {} {out}", image).output();
    ComplexArray plane = Bart.run("fft -u 3 {} {out}", padded).output();
    ComplexArray profile =
        ComplexArray.generate(
            flat ? Shape.of() : space.only(Axis.READ),
            at ->
                new Complex(
                    Math.pow(0.2, (double) Math.abs(at[0] - (flat ? 0 : space.size(0) / 2)) / 4),
                    0));
    Shape placed = (flat ? space : space.without(Axis.READ)).with(Axis.COIL, coils);
    try (ComplexArray sampled = ArrayMath.multiply(plane.reshape(placed), pattern)) {
      return ArrayMath.multiply(sampled, profile);
    }
  }

  private static ComplexArray volume(int planes) {
    return undersampled(Shape.of(planes, 192, 128), 2);
  }

  @Test
  void estimatesAreJustAboveTheTraceAndNothingIsLeftOpen() throws IOException {
    ComplexArray plane = undersampled(Shape.of(64, 60), 4);
    List<Recon> jobs =
        List.of(
            Recon.of(plane.broadcast(plane.shape().with(Axis.TIME, 3))).iterations(2),
            Recon.of(undersampled(Shape.of(6, 40, 32), 4))
                .axes(Axis.READ, Axis.PHASE1, Axis.PHASE2, Axis.COIL)
                .iterations(2),
            Recon.of(Scan.open(Fixtures.unpack("oblique.h5", folder))),
            Recon.of(Scan.open(Fixtures.unpack("spokes.h5", folder))));
    for (Recon job : jobs) {
      job.run().close();
      var trace = Memory.trace(() -> job.run().close());
      long estimate = Memory.estimate(() -> job.run().close()).peakBytes();
      assertThat(estimate).isBetween(trace.peakBytes(), trace.peakBytes() * 105 / 100);
      long before = Memory.liveBytes();
      job.run().close();
      assertThat(Memory.liveBytes()).isLessThanOrEqualTo(before);
    }
  }

  @Test
  void aVolumeIsEstimatedFromItsShapeAlone() {
    Shape shape = Shape.of(512, 512, 256, 32);
    long peak = Memory.estimate(() -> Recon.of(ComplexArray.allocate(shape)).run()).peakBytes();
    assertThat(peak).isGreaterThan(shape.elements() * 8);
  }

  @Test
  void whatDoesNotSeparateIsRefusedWithItsEstimate() {
    ComplexArray kspace = undersampled(Shape.of(128, 128), 8);
    assertThatThrownBy(() -> Limits.withRoom(3 * kspace.nbytes(), Recon.of(kspace)::run))
        .hasMessageContaining("the reconstruction needs");
  }

  @Test
  void aVolumeOfFourTimesTheLimitStaysUnderItWithTheSameImage() throws IOException {
    long limit = 24 << 20;
    try (ComplexArray kspace = volume(256)) {
      assertThat(kspace.nbytes()).isEqualTo(4 * limit);
      ArrayFiles.write(folder.resolve("large"), kspace);
    }
    try (ComplexArray kspace = volume(4)) {
      ArrayFiles.write(folder.resolve("small"), kspace);
    }
    String growth =
        Resident.steadyJvm(Limited.class)
            .env("BARTJ_MEMORY_LIMIT", Long.toString(limit))
            .directory(folder)
            .run()
            .requireSuccess()
            .out();
    assertThat(Long.parseLong(growth.strip())).isLessThan(limit);
    Bartj.run("recon", AXES, "--iterations", 2, folder.resolve("large"), folder.resolve("free.npy"))
        .requireSuccess();
    assertThat(Files.mismatch(folder.resolve("free.npy"), folder.resolve("large.npy")))
        .isEqualTo(-1);
  }

  @Test
  void aScanAboveTheLimitIsConvertedFrameByFrame() throws IOException {
    TwixWriter writer = new TwixWriter(false);
    for (int frame = 0; frame < 6; frame++) {
      writer.at(TwixWriter.SLICE, frame % 2).at(TwixWriter.REPETITION, frame / 2);
      writer.addAll(TwixWriter.LINE, ComplexArray.random(Shape.of(1024, 16, 1, 2), frame));
    }
    Path scan = TwixWriter.write(folder.resolve("scan.dat"), true, writer);
    Bartj.run("convert", scan, folder.resolve("free.npy")).requireSuccess();
    ForkedJvm.of(Main.class)
        .env("BARTJ_MEMORY_LIMIT", "1M")
        .directory(folder)
        .run("convert", scan.toString(), "limited.npy")
        .requireSuccess();
    assertThat(Files.mismatch(folder.resolve("free.npy"), folder.resolve("limited.npy")))
        .isEqualTo(-1);
  }

  /** The small scan loads the libraries and the classes, which the limit does not count. */
  static final class Limited {
    public static void main(String[] arguments) {
      recon("small");
      System.out.println(Resident.growth(() -> recon("large")));
    }

    private static void recon(String name) {
      Bartj.run("recon", AXES, "--iterations", 2, name, name + ".npy").requireSuccess();
    }
  }
}
