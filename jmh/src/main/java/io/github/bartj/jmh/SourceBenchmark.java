package io.github.bartj.jmh;

import io.github.bartj.Backends;
import io.github.bartj.array.ComplexArray;
import io.github.bartj.array.Shape;
import io.github.bartj.bart.Bart;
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

/** Commands of embedded BART on each source of the linear algebra and the FFT. */
@State(Scope.Benchmark)
@BenchmarkMode(Mode.AverageTime)
@OutputTimeUnit(TimeUnit.MILLISECONDS)
@Fork(1)
@Warmup(iterations = 1, time = 1)
@Measurement(iterations = 3, time = 1)
public class SourceBenchmark {
  /** The library for BLAS and LAPACK, and the one for the FFT. */
  @Param({"mkl+mkl", "openblas+fftw", "builtin+builtin"})
  public String sources;

  private ComplexArray kspace;
  private ComplexArray maps;
  private ComplexArray matrix;

  /** Chooses the libraries, and simulates 8 coils of 256x256 with every second line. */
  @Setup
  public void prepare() {
    Backends.setBlasLibrary(sources.split("\\+")[0]);
    Backends.setFftLibrary(sources.split("\\+")[1]);
    ComplexArray full = run("fft -u 3 {} {out}", run("phantom -x256 -s8 {out}"));
    kspace = run("fmac {} {} {out}", full, run("upat -Y256 -Z1 -y2 -z1 -c16 {out}"));
    maps = run("ecalib -m1 {} {out}", kspace);
    matrix = ComplexArray.random(Shape.of(1024, 256), 1);
  }

  /** ESPIRiT. */
  @Benchmark
  public void ecalib() {
    Bart.run("ecalib -m1 {} {out}", kspace).close();
  }

  /** Thirty steps of l1-wavelet SENSE. */
  @Benchmark
  public void pics() {
    Bart.run("pics -S -l1 -r0.005 -i30 {} {} {out}", kspace, maps).close();
  }

  /** The economy-size decomposition of 1024x256. */
  @Benchmark
  public void svd() {
    Bart.run("svd -e {} {out} {out} {out}", matrix).close();
  }

  private static ComplexArray run(String line, ComplexArray... inputs) {
    return Bart.run(line, inputs).output();
  }
}
