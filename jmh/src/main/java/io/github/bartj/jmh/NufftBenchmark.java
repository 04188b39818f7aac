package io.github.bartj.jmh;

import io.github.bartj.Backends;
import io.github.bartj.array.ArrayMath;
import io.github.bartj.array.Axis;
import io.github.bartj.array.ComplexArray;
import io.github.bartj.array.Shape;
import io.github.bartj.bart.Bart;
import io.github.bartj.fft.NufftPolicy;
import io.github.bartj.linop.Nufft;
import io.github.bartj.linop.Trajectories;
import io.github.bartj.linop.Trajectory;
import java.util.Locale;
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

/** One application of a kept plan, at 1e-3 and 1.25. Each run first prints its error. */
@State(Scope.Benchmark)
@BenchmarkMode(Mode.AverageTime)
@OutputTimeUnit(TimeUnit.MILLISECONDS)
@Fork(1)
@Warmup(iterations = 2, time = 1)
@Measurement(iterations = 3, time = 1)
public class NufftBenchmark {
  /** A prime, so that the samples that are checked lie at every radius. */
  private static final int CHECKED_SAMPLES = 61;

  /** The matrix, and after the colon the number of spokes, each sampled twice per voxel. */
  @Param({"256x256:401", "128x128x128:8000"})
  public String scan;

  /** The engine. After a colon, a kernel width: 5 is what FINUFFT 2.3 takes when left to itself. */
  @Param({"batched", "finufft", "finufft:5"})
  public String engine;

  /** The number of coils. */
  @Param("8")
  public int coils;

  private Nufft nufft;
  private ComplexArray images;
  private ComplexArray samples;

  /** Plans, and compares some samples with BART's direct sum. */
  @Setup
  public void prepare() {
    String[] choice = (engine + ":0").split(":");
    Backends.setNufft(choice[0]);
    Shape matrix = FftBenchmark.shape(scan.split(":")[0]);
    int length = 2 * (int) matrix.size(Axis.READ);
    int spokes = Integer.parseInt(scan.split(":")[1]);
    Trajectory trajectory =
        matrix.size(Axis.PHASE2) > 1
            ? Trajectories.radial3d(length, spokes)
            : Trajectories.goldenAngle(length, spokes, 1);
    images = ComplexArray.random(matrix.with(Axis.COIL, coils), 1);
    nufft =
        Nufft.of(
            trajectory,
            images.shape(),
            NufftPolicy.RECONSTRUCTION.withKernelWidth(Integer.parseInt(choice[1])));
    samples = nufft.apply(images);
    try (Bart.Result sums =
        Bart.run(
            "nufft -s {} {} {out}", some(trajectory.cycles(matrix)), images.slice(Axis.COIL, 0))) {
      double error = ArrayMath.nrmse(sums.output(), some(samples.slice(Axis.COIL, 0)));
      System.out.printf(Locale.ROOT, "(%s, error %.1e) ", nufft.engine(), error);
    }
  }

  /** FINUFFT's type 2. */
  @Benchmark
  public void forward() {
    nufft.apply(images, samples);
  }

  /** FINUFFT's type 1. */
  @Benchmark
  public void adjoint() {
    nufft.applyAdjoint(samples, images);
  }

  private static ComplexArray some(ComplexArray all) {
    long step = all.size(Axis.PHASE1) / CHECKED_SAMPLES;
    return ComplexArray.generate(
        Shape.of(all.size(Axis.READ), CHECKED_SAMPLES), i -> all.get(i[0], i[1] * step, i[1]));
  }
}
