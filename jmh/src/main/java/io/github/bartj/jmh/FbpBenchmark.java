package io.github.bartj.jmh;

import io.github.bartj.array.ComplexArray;
import io.github.bartj.mri.Fbp;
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

/** Back-projection at one size and at ten times its slices, with the planning. */
@State(Scope.Benchmark)
@BenchmarkMode(Mode.AverageTime)
@OutputTimeUnit(TimeUnit.MILLISECONDS)
@Fork(1)
@Warmup(iterations = 2, time = 400, timeUnit = TimeUnit.MILLISECONDS)
@Measurement(iterations = 3, time = 300, timeUnit = TimeUnit.MILLISECONDS)
public class FbpBenchmark {
  /** Detectors, angles and slices. */
  @Param({"512x720x8", "512x720x80"})
  public String sizes;

  private ComplexArray projections;

  /** Makes the projections. */
  @Setup
  public void prepare() {
    projections = ComplexArray.random(FftBenchmark.shape(sizes), 1);
  }

  /** Reconstructs every slice. */
  @Benchmark
  public void backProject() {
    Fbp.of(projections).run().close();
  }
}
