package io.github.bartj.jmh;

import io.github.bartj.Backends;
import io.github.bartj.array.ArrayMath;
import io.github.bartj.array.Axis;
import io.github.bartj.array.ComplexArray;
import io.github.bartj.fft.Fft;
import java.util.concurrent.TimeUnit;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Fork;
import org.openjdk.jmh.annotations.Measurement;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.Warmup;

/** What each main workload cannot do without, for one application of its operator. */
@State(Scope.Benchmark)
@BenchmarkMode(Mode.AverageTime)
@OutputTimeUnit(TimeUnit.MILLISECONDS)
@Fork(1)
@Warmup(iterations = 2, time = 400, timeUnit = TimeUnit.MILLISECONDS)
@Measurement(iterations = 3, time = 300, timeUnit = TimeUnit.MILLISECONDS)
public class FloorBenchmark {
  /**
   * The sizes of the coil images; the grid that is transformed; and as a bit mask the axes that
   * must be.
   */
  @Param({
    "320x320x1x8 320x320x1x8 2",
    "128x128x128x8 128x128x128x8 6",
    "160x160x1x128 160x160x1x128 2",
    "256x256x1x8 512x512x1x8 3",
    "160x160x1x128 320x320x1x128 3",
    "256x256x1x8 320x320x1x8 3"
  })
  public String problem;

  private ComplexArray coils;
  private ComplexArray grid;
  private Fft transform;

  /** The bundled FFT is the fastest of the libraries where MKL takes its generic code. */
  @Setup
  public void prepare() {
    Backends.setFftLibrary("builtin");
    String[] fields = problem.split(" ");
    coils = ComplexArray.ones(FftBenchmark.shape(fields[0]));
    grid = ComplexArray.zeros(FftBenchmark.shape(fields[1]));
    transform = Fft.of(grid.shape(), Axis.fromMask(Long.parseLong(fields[2])));
  }

  /** Reads an array of the maps' size once. */
  @Benchmark
  public double read() {
    return ArrayMath.norm(coils);
  }

  /** One transform of all coils; a normal map takes two. */
  @Benchmark
  public void transform() {
    transform.execute(grid, grid);
  }
}
