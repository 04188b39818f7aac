package io.github.bartj.jmh;

import io.github.bartj.array.ArrayMath;
import io.github.bartj.array.Axis;
import io.github.bartj.array.ComplexArray;
import io.github.bartj.array.Shape;
import io.github.bartj.io.ArrayFiles;
import io.github.bartj.linop.LinearOperator;
import io.github.bartj.linop.Nufft;
import io.github.bartj.linop.Operators;
import io.github.bartj.linop.Trajectory;
import io.github.bartj.mri.Pics;
import io.github.bartj.prior.Priors;
import io.github.bartj.solve.ConjugateGradient;
import java.io.IOException;
import java.util.concurrent.TimeUnit;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;

/**
 * SENSE composed from simple operators against {@link Pics}, with all planning inside the timing.
 */
@State(Scope.Benchmark)
@BenchmarkMode(Mode.AverageTime)
@OutputTimeUnit(TimeUnit.MILLISECONDS)
public class ComposedSenseBenchmark {
  private static final double LAMBDA = 0.001;
  private static final int ITERATIONS = 30;

  /** The workload whose scan is reconstructed. */
  @Param({"cart-cg", "radial-cg"})
  public String name;

  private ComplexArray kspace;
  private ComplexArray maps;
  private Trajectory trajectory;

  /** Loads the scan, and makes sure that both ways give the same image. */
  @Setup
  public void load() throws IOException {
    Scan scan = Workload.named(name).scan();
    scan.simulate();
    kspace = ArrayFiles.read(scan.folder().resolve("kspace"));
    maps = ArrayFiles.read(scan.folder().resolve("maps"));
    if (scan.sampling() == Scan.Sampling.SPOKES) {
      try (ComplexArray coordinates = ArrayFiles.read(scan.folder().resolve("traj"))) {
        trajectory = Trajectory.of(coordinates, Trajectory.Unit.CYCLES_PER_FIELD_OF_VIEW);
      }
    }
    try (ComplexArray expected = byPics();
        ComplexArray found = byHand()) {
      double error = ArrayMath.nrmse(expected, found);
      if (!(error < 0.01)) {
        throw new IllegalStateException("the two images differ by " + error);
      }
    }
  }

  /** The reconstruction by {@link Pics}. */
  @Benchmark
  public void pics() {
    byPics().close();
  }

  /** The same from operators and a solver. */
  @Benchmark
  public void composed() {
    byHand().close();
  }

  private ComplexArray byPics() {
    Pics pics = Pics.of(kspace, maps).prior(Priors.l2(LAMBDA)).iterations(ITERATIONS);
    return (trajectory == null ? pics : pics.trajectory(trajectory)).run();
  }

  private ComplexArray byHand() {
    try (LinearOperator sense = transform().after(Operators.multiply(maps))) {
      return ConjugateGradient.of(sense, kspace)
          .prior(Priors.l2(LAMBDA))
          .iterations(ITERATIONS)
          .solve()
          .estimate();
    }
  }

  private LinearOperator transform() {
    Shape coilImages = maps.shape().without(Axis.MAPS);
    if (trajectory != null) {
      return Nufft.of(trajectory, coilImages);
    }
    try (ComplexArray pattern = ArrayMath.rss(kspace, Axis.COIL)) {
      return Operators.multiply(ArrayMath.nonZero(pattern, pattern))
          .after(Operators.fft(coilImages, Axis.spatial()));
    }
  }
}
