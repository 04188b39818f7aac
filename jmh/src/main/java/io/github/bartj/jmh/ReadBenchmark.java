package io.github.bartj.jmh;

import static java.nio.file.StandardOpenOption.CREATE_NEW;
import static java.nio.file.StandardOpenOption.WRITE;

import io.github.bartj.array.ComplexArray;
import io.github.bartj.raw.Scan;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.TimeUnit;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;

/** From a scanner's file of 1 GiB, in the page cache, to sorted k-space, against a plain read. */
@State(Scope.Benchmark)
@BenchmarkMode(Mode.AverageTime)
@OutputTimeUnit(TimeUnit.MILLISECONDS)
public class ReadBenchmark {
  private static final int SAMPLES = 512;
  private static final int LINES = 256;
  private static final int COILS = 16;
  private static final int FRAMES = 64;

  /** The file's format. */
  @Param({"twix", "mrd"})
  public String format;

  private final ByteBuffer buffer = ByteBuffer.allocateDirect(1 << 20);
  private Path file;

  /** Writes the file, unless the cache has it. */
  @Setup
  public void prepare() throws IOException, InterruptedException {
    Path cache = Program.CACHE;
    file = Files.createDirectories(cache.resolve("benchmark")).resolve("gigabyte." + format);
    if (!Files.exists(file)) {
      Path unfinished = Path.of(file + ".part");
      Files.deleteIfExists(unfinished);
      if (format.equals("twix")) {
        writeTwix(unfinished);
      } else {
        writeMrd(cache.resolve("ismrmrd-tools/generate"), unfinished);
      }
      Files.move(unfinished, file);
    }
    if (Scan.open(file).shape().elements() != (long) SAMPLES * LINES * COILS * FRAMES) {
      throw new IllegalStateException(file + " is not the expected scan; delete it");
    }
  }

  /** Reads the bytes through one small buffer, and keeps none. */
  @Benchmark
  public long plain() throws IOException {
    try (FileChannel channel = FileChannel.open(file)) {
      long bytes = 0;
      while (channel.read(buffer.clear()) > 0) {
        bytes += buffer.position();
      }
      return bytes;
    }
  }

  /** Opens the scan and reads all of its k-space into a new array. */
  @Benchmark
  public long kspace() throws IOException {
    try (ComplexArray kspace = Scan.open(file).kspace()) {
      return kspace.nbytes();
    }
  }

  /** A VE file of one measurement, whose slices take turns line by line. */
  private static void writeTwix(Path target) throws IOException {
    try (FileChannel channel = FileChannel.open(target, CREATE_NEW, WRITE)) {
      channel.write(bytes(10240 + 32).putInt(4, 1).putLong(16, 10240).putInt(10240, 32));
      ByteBuffer readout = bytes(192 + COILS * (32 + 8 * SAMPLES));
      for (int at = 192; at < readout.capacity(); at += Float.BYTES) {
        readout.putFloat(at, at);
      }
      readout.putShort(48, (short) SAMPLES).putShort(50, (short) COILS);
      for (int number = 0; number < LINES * FRAMES; number++) {
        readout.putShort(52, (short) (number / FRAMES)).putShort(56, (short) (number % FRAMES));
        channel.write(readout.clear());
      }
      channel.write(bytes(192).putLong(40, 1));
    }
  }

  private static void writeMrd(Path tool, Path target) throws IOException, InterruptedException {
    String[] command = {
      tool.toString(), "-m" + LINES, "-c" + COILS, "-r" + FRAMES, "-o", target.toString()
    };
    if (new ProcessBuilder(command)
            .redirectOutput(ProcessBuilder.Redirect.DISCARD)
            .start()
            .waitFor()
        != 0) {
      throw new IOException(tool + " failed");
    }
  }

  private static ByteBuffer bytes(int count) {
    return ByteBuffer.allocate(count).order(ByteOrder.LITTLE_ENDIAN);
  }
}
