package io.github.bartj.mri;

import io.github.bartj.array.ArrayMath;
import io.github.bartj.array.Axis;
import io.github.bartj.array.ComplexArray;
import io.github.bartj.array.Shape;
import io.github.bartj.fft.NufftPolicy;
import io.github.bartj.internal.memory.Fit;
import io.github.bartj.internal.memory.Ledger;
import io.github.bartj.internal.memory.MappedFile;
import io.github.bartj.internal.memory.Rounds;
import io.github.bartj.internal.memory.View;
import io.github.bartj.internal.memory.Workspace;
import io.github.bartj.linop.CartesianSense;
import io.github.bartj.linop.LinearOperator;
import io.github.bartj.linop.NonCartesianSense;
import io.github.bartj.linop.Trajectory;
import io.github.bartj.mri.sampling.Sampling;
import io.github.bartj.solve.GaussNewton;
import io.github.bartj.solve.Progress;
import io.github.bartj.solve.Solution;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Estimates the image and the coil maps together, by non-linear inversion (Uecker et al., 2008), as
 * BART's {@code nlinv}. It needs no fully sampled centre.
 *
 * <p>It takes {@link GaussNewton} steps on ‖A (ρ c) − y‖² + α (‖ρ‖² + ‖(1 + 220 |k|²)¹⁶ ĉ‖²), with
 * the data scaled to norm 100 and α halved after each step. More steps give a sharper, noisier
 * image. Each position along a further axis is a problem of its own. Interrupting the thread
 * cancels it.
 */
public final class Nlinv {
  private static final double DATA_NORM = 100;

  /**
   * Two factors whose product is the coil images, in the data's units.
   *
   * @param image the image
   * @param maps the maps, whose root sum of squares is 1
   */
  public record Result(ComplexArray image, ComplexArray maps) implements AutoCloseable {
    @Override
    public void close() {
      image.close();
      maps.close();
    }
  }

  private final ComplexArray kspace;
  private int iterations = 8;
  private double firstAlpha = 1;
  private double divisor = 2;
  private double leastAlpha;
  private boolean raw;
  private boolean dataUnits = true;
  private NufftPolicy policy = NufftPolicy.forCalibration();
  private Consumer<Progress> listener = _ -> {};
  private @Nullable Trajectory trajectory;
  private Shape matrix;

  private Nlinv(ComplexArray kspace) {
    this.kspace = kspace;
    matrix = kspace.shape().only(Axis.spatial());
  }

  /** Begins a reconstruction from k-space with zeros where it was not sampled. */
  public static Nlinv of(ComplexArray kspace) {
    return new Nlinv(kspace);
  }

  /** Says where the samples of non-Cartesian k-space lie, and the sizes of the image. */
  public Nlinv trajectory(Trajectory positions, Shape sizes) {
    trajectory = positions;
    matrix = sizes.only(Axis.spatial());
    return this;
  }

  /**
   * Sets the accuracy of the non-uniform transform; the default is {@link
   * NufftPolicy#forCalibration}.
   */
  public Nlinv policy(NufftPolicy accuracy) {
    policy = accuracy;
    return this;
  }

  /** Sets the number of Gauss-Newton steps; the default is 8. */
  public Nlinv iterations(int count) {
    iterations = count;
    return this;
  }

  /** Sets the course of α, as {@link GaussNewton#regularisation} does. */
  public Nlinv regularisation(double first, double reduction, double least) {
    firstAlpha = first;
    divisor = reduction;
    leastAlpha = least;
    return this;
  }

  /** Returns ρ and c as they were estimated, without moving the maps' intensity into the image. */
  public Nlinv rawFactors() {
    raw = true;
    return this;
  }

  /** Returns the image of the scaled data, as {@code bart nlinv} does without {@code -S}. */
  public Nlinv normalised() {
    dataUnits = false;
    return this;
  }

  /** Calls the listener after each Gauss-Newton step. */
  public Nlinv onIteration(Consumer<Progress> newListener) {
    listener = newListener;
    return this;
  }

  /** Reconstructs the image and the maps. */
  public Result run() {
    kspace.shape().require(kspace.shape().without(Axis.MAPS), "k-space");
    if (matrix.elements() == 1) {
      throw new IllegalArgumentException(
          "an image of one voxel has no smooth maps; k-space has shape " + kspace.shape());
    }
    if (trajectory != null) {
      Sampling.requireAlong(trajectory, kspace);
    }
    Sampling.requireSignal(kspace);
    try (var _ = Ledger.phase("encoding", Nlinv.class)) {
      return Fit.whole(
          "NLINV",
          kspace.nbytes() + matrix.elements() * kspace.size(Axis.COIL) * View.ELEMENT,
          this::solveFrames);
    }
  }

  private Result solveFrames() {
    Shape frames = kspace.shape().without(Axis.spatial()).without(Axis.COIL);
    try (var _ = MappedFile.resident(kspace);
        ComplexArray samples = kspace.to(Placement.deviceFor(kspace));
        ComplexArray image = samples.like(matrix.broadcast(frames));
        ComplexArray maps = samples.like(image.shape().with(Axis.COIL, kspace.size(Axis.COIL)))) {
      for (long frame : Rounds.of(frames.elements())) {
        long[] at = frames.indices(frame);
        solve(at, frameOf(samples, at), frameOf(image, at), frameOf(maps, at));
      }
      if (!raw) {
        try (ComplexArray intensity = ArrayMath.rss(maps, Axis.COIL)) {
          ArrayMath.multiply(image, image, intensity);
          ArrayMath.multiply(maps, maps, ArrayMath.reciprocal(intensity, intensity));
        }
      }
      return new Result(image.to(kspace.device()), maps.to(kspace.device()));
    }
  }

  private static ComplexArray frameOf(ComplexArray array, long[] at) {
    ComplexArray frame = array;
    for (int axis = Axis.MAPS.index(); axis < at.length; axis++) {
      frame = array.shape().size(axis) > 1 ? frame.slice(Axis.of(axis), at[axis]) : frame;
    }
    return frame;
  }

  private void solve(long[] at, ComplexArray samples, ComplexArray image, ComplexArray maps) {
    if (ArrayMath.norm(samples) == 0) {
      image.fill(0, 0);
      maps.fill(0, 0);
      return;
    }
    try (Workspace owner = new Workspace()) {
      LinearOperator sampling = owner.own(sampling(at, samples));
      ComplexArray data =
          owner
              .own(sampling.applyAdjoint(samples.transpose(Axis.COIL, Axis.BATCH)))
              .reshape(maps.shape());
      double scale = DATA_NORM / ArrayMath.norm(data);
      ArrayMath.scale(data, data, scale);
      CoilModel model =
          owner.own(
              new CoilModel(
                  sampling, data, trajectory == null ? 1 : 2, owner.own(new Workspace())));
      ComplexArray start = owner.own(data.like(model.inputShape())).fill(0, 0);
      model.imageOf(start).fill(1, 0);
      GaussNewton solver =
          GaussNewton.of(model, data).regularisation(firstAlpha, divisor, leastAlpha);
      try (Solution solution =
          solver.startFrom(start).iterations(iterations).onIteration(listener).solve()) {
        ArrayMath.scale(image, model.imageOf(solution.estimate()), dataUnits ? 1 / scale : 1);
        model.coilsOf(solution.estimate(), maps);
      }
    }
  }

  /** SENSE with a unit map, whose batch is the coils. */
  private LinearOperator sampling(long[] at, ComplexArray samples) {
    Shape batch = matrix.with(Axis.BATCH, samples.size(Axis.COIL));
    try (ComplexArray unit = samples.like(matrix).fill(1, 0);
        ComplexArray pattern = Sampling.pattern(samples)) {
      if (trajectory == null) {
        return CartesianSense.of(unit, pattern, batch);
      }
      try (ComplexArray cycles = trajectory.cycles(matrix);
          Trajectory frame =
              Trajectory.of(frameOf(cycles, at), Trajectory.Unit.CYCLES_PER_FIELD_OF_VIEW)) {
        return NonCartesianSense.of(unit, frame)
            .image(batch)
            .weights(pattern)
            .policy(policy)
            .build();
      }
    }
  }
}
