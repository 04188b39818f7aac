package io.github.bartj.jmh;

import io.github.bartj.Backends;
import io.github.bartj.array.Axis;
import io.github.bartj.array.ComplexArray;
import io.github.bartj.array.Shape;
import io.github.bartj.fft.Fft;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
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

/** A kept plan against one made for each call. Add {@code -prof gc} for the bytes per call. */
@State(Scope.Benchmark)
@BenchmarkMode(Mode.AverageTime)
@OutputTimeUnit(TimeUnit.MICROSECONDS)
@Fork(1)
@Warmup(iterations = 2, time = 1)
@Measurement(iterations = 3, time = 1)
public class FftBenchmark {
  /** The array's sizes. The first three are transformed. */
  @Param({"100", "200x128x100"})
  public String sizes;

  /** The FFT library. */
  @Param({"mkl", "fftw", "builtin"})
  public String source;

  private ComplexArray in;
  private ComplexArray out;
  private Fft plan;

  /** Chooses the library and makes the arrays. */
  @Setup
  public void prepare() {
    Backends.setFftLibrary(source);
    in = ComplexArray.random(shape(sizes), 1);
    out = in.like(in.shape());
    plan = plan();
  }

  /** Runs the kept plan into the kept array. */
  @Benchmark
  public ComplexArray planned() {
    return plan.execute(in, out);
  }

  /** Makes a plan and a result, and frees both. */
  @Benchmark
  public void oneShot() {
    try (Fft once = plan()) {
      once.execute(in).close();
    }
  }

  /** Reads sizes such as 256x256. */
  static Shape shape(String sizes) {
    return Shape.of(Stream.of(sizes.split("x")).mapToLong(Long::parseLong).toArray());
  }

  private Fft plan() {
    return Fft.of(in.shape(), Axis.spatial()).centred().unitary();
  }
}
