package io.github.bartj.mri;

import io.github.bartj.array.ArrayMath;
import io.github.bartj.array.Axis;
import io.github.bartj.array.ComplexArray;
import io.github.bartj.array.Shape;
import io.github.bartj.fft.NufftPolicy;
import io.github.bartj.internal.memory.Fit;
import io.github.bartj.internal.memory.Ledger;
import io.github.bartj.internal.memory.Rounds;
import io.github.bartj.internal.memory.View;
import io.github.bartj.internal.memory.Workspace;
import io.github.bartj.linop.Trajectory;
import io.github.bartj.newton.Inversion;
import io.github.bartj.newton.Schedule;
import io.github.bartj.solve.GaussNewton;
import io.github.bartj.solve.Progress;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Estimates the image and the coil maps together, by non-linear inversion (Uecker et al., 2008), as
 * BART's {@code nlinv}. It needs no fully sampled centre.
 *
 * <p>It takes {@link GaussNewton} steps on ‖A (ρ c) − y‖² + α (‖ρ‖² + ‖(1 + 220 |k|²)¹⁶ ĉ‖²), with
 * the data scaled to norm 100 and α halved after each step. More steps give a sharper, noisier
 * image. Each position along a further axis is a problem of its own, unless an option joins them.
 * Interrupting the thread cancels it.
 */
public final class Nlinv {

  /**
   * Two factors whose product is the coil images, in the data's units.
   *
   * @param image the image
   * @param maps the maps, whose root sum of squares is 1 in each set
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
  private Schedule schedule = Schedule.HALVING;
  private int sets = 1;
  private Axis[] shared = {};
  private boolean movie;
  private @Nullable ComplexArray basis;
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
    iterations = Measured.requireSteps(count);
    return this;
  }

  /** Sets the course of α, as {@link GaussNewton#regularisation} does. */
  public Nlinv regularisation(double first, double reduction, double least) {
    schedule = new Schedule(first, reduction, least, 0);
    return this;
  }

  /**
   * Estimates so many sets of maps along {@link Axis#MAPS}, each with an image of its own (ENLIVE).
   * Two explain an object that folds over.
   */
  public Nlinv sets(int count) {
    if (count < 1) {
      throw new IllegalArgumentException("the number of sets must be at least 1, but is " + count);
    }
    sets = count;
    return this;
  }

  /** Solves the frames along these axes as one problem, in which they have the same maps. */
  public Nlinv sharedMaps(Axis... axes) {
    for (Axis axis : axes) {
      if (axis.index() <= Axis.MAPS.index()) {
        throw new IllegalArgumentException(axis.describe() + " is not an axis of frames");
      }
    }
    shared = axes.clone();
    return this;
  }

  /**
   * Takes the echoes for sums of these functions, which run along {@link Axis#ECHO} and are counted
   * along {@link Axis#COEFFICIENT}. The images are their coefficients, and have the same maps.
   */
  public Nlinv basis(ComplexArray functions) {
    basis = functions;
    return this;
  }

  /**
   * Solves the frames along {@link Axis#TIME} in turn, each starting from the one before and pulled
   * towards it, as {@code nlinv --real-time} does.
   */
  public Nlinv realTime() {
    movie = true;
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
    Measured.requireUsable(kspace, trajectory, matrix);
    if (movie && List.of(shared).contains(Axis.TIME)) {
      throw new IllegalArgumentException(
          "the frames of a real-time series cannot share their maps");
    }
    if (basis != null) {
      Measured.requireBasis(basis, kspace);
    }

    try (var _ = Ledger.phase("encoding", Nlinv.class)) {
      return Fit.whole(
          "NLINV",
          kspace.nbytes() + matrix.elements() * kspace.size(Axis.COIL) * View.ELEMENT,
          this::solveFrames);
    }
  }

  private Result solveFrames() {
    Shape channels = kspace.shape().without(Axis.spatial()).with(Axis.MAPS, sets);
    Shape problems = channels.without(Axis.COIL, Axis.MAPS).without(shared);
    problems = movie ? problems.without(Axis.TIME) : problems;
    Shape coils = channels.without(shared);
    if (basis != null) {
      problems = problems.without(Axis.ECHO);
      coils = coils.without(Axis.ECHO);
      channels = channels.without(Axis.ECHO).with(Axis.COEFFICIENT, basis.size(Axis.COEFFICIENT));
    }
    try (Workspace owner = new Workspace()) {

      Measured all = Measured.of(kspace, trajectory, matrix, basis, policy, owner);
      ComplexArray image =
          owner.own(all.kspace().like(matrix.broadcast(channels.without(Axis.COIL))));
      ComplexArray maps = owner.own(all.kspace().like(matrix.broadcast(coils)));
      for (long index : Rounds.of(problems.elements())) {
        UnaryOperator<ComplexArray> part = Measured.partAt(problems, index);
        solve(all.part(part), part.apply(image), part.apply(maps));
      }
      if (!raw) {
        ComplexArray intensity = owner.own(ArrayMath.rss(maps, Axis.COIL));
        ArrayMath.multiply(image, image, intensity);
        ArrayMath.multiply(maps, maps, ArrayMath.reciprocal(intensity, intensity));
      }
      return new Result(image.to(kspace.device()), maps.to(kspace.device()));
    }
  }

  private void solve(Measured measured, ComplexArray image, ComplexArray maps) {
    if (ArrayMath.norm(measured.kspace()) == 0) {
      image.fill(0, 0);
      maps.fill(0, 0);
      return;
    }
    try (Workspace owner = new Workspace()) {
      Inversion inversion =
          new Inversion(measured.acquisition(owner), matrix, measured.smoothness())
              .steps(iterations, schedule)
              .sets(sets)
              .sharingCoils(shared)
              .onStep(step -> StepProgress.report(step, iterations, listener));
      if (movie) {
        inversion.movie(Inversion.USUAL_DAMPING);
      }
      inversion.run(
          estimate -> {
            try (ComplexArray found = estimate.images(matrix);
                ComplexArray coils = estimate.maps(matrix)) {
              ArrayMath.scale(estimate.frameOf(image), found, dataUnits ? 1 / estimate.scale() : 1);
              estimate.frameOf(maps).copyFrom(coils);
            }
          });
    }
  }
}
