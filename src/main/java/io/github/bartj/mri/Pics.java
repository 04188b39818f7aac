package io.github.bartj.mri;

import io.github.bartj.array.ArrayMath;
import io.github.bartj.array.Axis;
import io.github.bartj.array.ComplexArray;
import io.github.bartj.array.Device;
import io.github.bartj.array.Shape;
import io.github.bartj.fft.NufftPolicy;
import io.github.bartj.internal.memory.Fit;
import io.github.bartj.internal.memory.Ledger;
import io.github.bartj.internal.memory.Rounds;
import io.github.bartj.internal.memory.Workspace;
import io.github.bartj.internal.parallel.Cancellation;
import io.github.bartj.linop.CartesianSense;
import io.github.bartj.linop.LinearOperator;
import io.github.bartj.linop.Operators;
import io.github.bartj.linop.Trajectory;
import io.github.bartj.mri.sampling.DataScale;
import io.github.bartj.mri.sampling.Sampling;
import io.github.bartj.prior.Prior;
import io.github.bartj.solve.Admm;
import io.github.bartj.solve.Algorithm;
import io.github.bartj.solve.LinearSolver;
import io.github.bartj.solve.PrimalDual;
import io.github.bartj.solve.Progress;
import io.github.bartj.solve.Solution;
import io.github.bartj.solve.SteppedSolver;
import java.util.Arrays;
import java.util.function.Consumer;
import java.util.function.DoubleConsumer;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Parallel imaging with compressed sensing, as BART's {@code pics}.
 *
 * <p>It returns s x, where x minimises ½‖A x − W y / s‖² + g(x). A is the SENSE encoding with the
 * pattern or weights W, and y is k-space. s is the scan's typical brightness, so a prior's weight
 * means the same for every scan and the image is in the data's units. g is the sum of the priors,
 * and {@link Algorithm#suitedTo} picks the solver. Interrupting the thread cancels the run.
 */
public final class Pics {
  private final ComplexArray kspace;
  private final ComplexArray maps;
  private Prior[] priors = {};
  private @Nullable Algorithm algorithm;
  private Consumer<Admm> admmOptions = _ -> {};
  private boolean scaledAsInBart;
  private boolean realValued;
  private int iterations = 30;
  private PicsStep step = PicsStep.DEFAULT;
  private double scale = Double.NaN;
  private boolean normalised;
  private NufftPolicy policy = NufftPolicy.getDefault();
  private Consumer<Progress> listener = _ -> {};
  private DoubleConsumer scaleListener = _ -> {};
  private @Nullable Trajectory trajectory;
  private @Nullable ComplexArray pattern;
  private @Nullable ComplexArray basis;
  private @Nullable ComplexArray initial;
  private @Nullable Device device;

  private Pics(ComplexArray kspace, ComplexArray maps) {
    this.kspace = kspace;
    this.maps = maps;
  }

  /** Begins a reconstruction from k-space, with zeros where it was not sampled, and coil maps. */
  public static Pics of(ComplexArray kspace, ComplexArray maps) {
    return new Pics(kspace, maps);
  }

  /** Sets the terms of g; the default is none. */
  public Pics prior(Prior... terms) {
    priors = terms.clone();
    return this;
  }

  /** Sets the solver instead of choosing it from the priors. */
  public Pics algorithm(Algorithm choice) {
    algorithm = choice;
    return this;
  }

  /**
   * Sets the number of iterations; the default is 30. For ADMM it also limits the total of inner
   * steps, as in BART, so that it costs about as much as in the other solvers.
   */
  public Pics iterations(int count) {
    iterations = count;
    return this;
  }

  /** Sets {@linkplain Admm#penalty ADMM's ρ}; the default is 0.5. */
  public Pics penalty(double rho) {
    admmOptions = admmOptions.andThen(admm -> admm.penalty(rho));
    return this;
  }

  /** Sets {@linkplain Admm#innerIterations ADMM's inner iterations}; the default is 10. */
  public Pics innerIterations(int count) {
    admmOptions = admmOptions.andThen(admm -> admm.innerIterations(count));
    return this;
  }

  /**
   * Follows BART where that makes the result depend on the data's units: s is the {@linkplain
   * PrimalDual#balance balance} of the primal-dual steps, and is 1 if the centre of k-space is
   * empty.
   */
  public Pics scaledAsInBart() {
    scaledAsInBart = true;
    return this;
  }

  /** Lets A see only the real part of x. */
  public Pics realValued() {
    realValued = true;
    return this;
  }

  /** Says where the samples of non-Cartesian k-space lie. */
  public Pics trajectory(Trajectory positions) {
    trajectory = positions;
    return this;
  }

  /** Sets the accuracy of the non-uniform transform. */
  public Pics policy(NufftPolicy accuracy) {
    policy = accuracy;
    return this;
  }

  /**
   * Sets W: a sampling pattern, or the root of a density compensation. By default it is 1 where
   * k-space is not 0.
   */
  public Pics pattern(ComplexArray weights) {
    pattern = weights;
    return this;
  }

  /** Solves for the coefficients of a temporal basis; see {@link CartesianSense#ofSubspace}. */
  public Pics basis(ComplexArray functions) {
    basis = functions;
    return this;
  }

  /** Sets the {@linkplain SteppedSolver step}. The default, 0.95 / L, converges for any maps. */
  public Pics step(double size) {
    step = new PicsStep(PicsStep.Kind.FIXED, size);
    return this;
  }

  /** Sets the step to this fraction of 1 / L, found by power iteration. */
  public Pics relativeStep(double fraction) {
    step = new PicsStep(PicsStep.Kind.RELATIVE, fraction);
    return this;
  }

  /** Takes this step if the solver is stable with it, and else 0.95 / L. */
  public Pics preferredStep(double size) {
    step = new PicsStep(PicsStep.Kind.PREFERRED, size);
    return this;
  }

  /** Sets s instead of estimating it. */
  public Pics scale(double brightness) {
    if (!(brightness > 0 && Double.isFinite(brightness))) {
      throw new IllegalArgumentException(
          "the scale must be finite and above 0, but is " + brightness);
    }
    scale = brightness;
    return this;
  }

  /** Returns x instead of s x, as {@code bart pics} does without {@code -S}. */
  public Pics normalised() {
    normalised = true;
    return this;
  }

  /** Starts from this image, in the result's units, instead of from zero. */
  public Pics startFrom(ComplexArray image) {
    initial = image;
    return this;
  }

  /**
   * Sets where the work runs. By default that is k-space's device, or {@link Device#getDefault} if
   * k-space is on the host. The image always lies where k-space does.
   */
  public Pics device(Device place) {
    device = place;
    return this;
  }

  /** Calls the listener after each iteration. The estimate that it sees is x. */
  public Pics onIteration(Consumer<Progress> newListener) {
    listener = newListener;
    return this;
  }

  /** Tells the listener s, before the first iteration. */
  public Pics onScale(DoubleConsumer newListener) {
    scaleListener = newListener;
    return this;
  }

  /**
   * Reconstructs the image. Under the {@linkplain io.github.bartj.memory.Memory#limit memory
   * limit}, Cartesian frames or slices that FISTA or IST treat independently are done in pieces,
   * each of which the listener sees.
   *
   * @throws io.github.bartj.memory.MemoryLimitException with the estimate, if it cannot fit
   */
  public ComplexArray run() {
    Shape image = PicsModel.image(kspace, maps, trajectory, basis);
    Axis axis = Axis.of(image.rank() - 1);
    long count = separatesAlong(axis) ? image.size(axis) : 1;
    try (var _ = Ledger.phase("encoding", Pics.class);
        ComplexArray weights = weights()) {
      Device place = device != null ? device : Placement.deviceFor(kspace);
      double bound = takesKnownSteps() ? PicsStep.bound(maps, weights, basis, axis) : Double.NaN;
      // Pieces must agree on their step, and without a basis the bound is close.
      boolean binding = count > 1 || (basis == null && step.kind() == PicsStep.Kind.AUTOMATIC);
      Consumer<SteppedSolver<?>> stepping = solver -> step.applyTo(solver, bound, binding);
      return Fit.run(
          "the reconstruction",
          kspace.nbytes() + maps.nbytes(),
          count,
          piece -> {
            double[] brightness = {Double.NaN};
            if (piece == count) {
              return solve(image, array -> array, weights, stepping, brightness, place);
            }
            try (ComplexArray whole = kspace.like(image)) {
              for (long i : Rounds.of(Math.ceilDiv(count, piece))) {
                long first = i * piece;
                UnaryOperator<ComplexArray> cut =
                    array ->
                        array.size(axis) == 1
                            ? array
                            : array.range(axis, first, Math.min(count, first + piece));
                try (ComplexArray part =
                    solve(cut.apply(whole).shape(), cut, weights, stepping, brightness, place)) {
                  cut.apply(whole).copyFrom(part);
                }
              }
              return whole.share();
            }
          });
    }
  }

  /**
   * Solves the part that {@code cut} takes of each array. The first part settles the brightness.
   */
  private ComplexArray solve(
      Shape image,
      UnaryOperator<ComplexArray> cut,
      ComplexArray allWeights,
      Consumer<SteppedSolver<?>> stepping,
      double[] brightness,
      Device place) {
    try (Workspace owner = new Workspace()) {
      Placement placement = new Placement(kspace, place, owner);
      ComplexArray samples = placement.of(cut.apply(kspace));
      ComplexArray weights = placement.of(cut.apply(allWeights));
      LinearOperator encoding =
          owner.own(
              PicsModel.encoding(
                  image,
                  placement.of(cut.apply(maps)),
                  weights,
                  basis == null ? null : placement.of(cut.apply(basis)),
                  trajectory,
                  policy));
      if (realValued) {
        encoding = owner.own(encoding.after(Operators.realPart(image)));
      }
      samples.shape().require(encoding.outputShape(), "k-space");
      ComplexArray data =
          pattern == null ? samples : owner.own(ArrayMath.multiply(samples, weights));
      LinearSolver<?> solver =
          solver(encoding, data, stepping).iterations(iterations).onIteration(listener);
      ComplexArray given = initial == null ? null : placement.of(cut.apply(initial));
      ComplexArray start = given == null ? null : owner.own(given.like(given.shape()));
      solver.scaleData(
          adjoint -> {
            if (Double.isNaN(brightness[0])) {
              brightness[0] = Double.isNaN(scale) ? estimateScale(data, adjoint) : scale;
              Cancellation.report("the reconstruction", scaleListener, brightness[0]);
            }
            if (scaledAsInBart && solver instanceof PrimalDual primalDual) {
              primalDual.balance(brightness[0]);
            }
            if (given != null && start != null) {
              solver.startFrom(ArrayMath.scale(start, given, normalised ? 1 : 1 / brightness[0]));
            }
            return 1 / brightness[0];
          });
      try (Solution solution = solver.solve()) {
        ComplexArray x = solution.estimate();
        return ArrayMath.scale(x, x, normalised ? 1 : brightness[0]).to(kspace.device());
      }
    }
  }

  /**
   * With an empty centre it is the zero-filled image's root mean square, the same for any piece.
   */
  private double estimateScale(ComplexArray data, ComplexArray adjoint) {
    double found = trajectory == null ? DataScale.ofKspace(data) : DataScale.ofImage(adjoint);
    if (found > 0) {
      return found;
    }
    double voxels = (double) kspace.shape().without(Axis.COIL).elements();
    return scaledAsInBart ? 1 : ArrayMath.norm(kspace) / Math.sqrt(voxels);
  }

  /** Finding the pattern also checks the samples, without holding a mapped file in memory. */
  private ComplexArray weights() {
    try (ComplexArray sampled = Sampling.pattern(kspace)) {
      return (pattern == null ? sampled : pattern).share();
    }
  }

  private Algorithm chosenAlgorithm() {
    return algorithm == null ? Algorithm.suitedTo(priors) : algorithm;
  }

  /**
   * Whether the steps are of a size that is known beforehand. Other solvers take theirs from all of
   * the data.
   */
  private boolean takesKnownSteps() {
    return trajectory == null
        && step.kind() != PicsStep.Kind.RELATIVE
        && (chosenAlgorithm() == Algorithm.FISTA || chosenAlgorithm() == Algorithm.IST);
  }

  private boolean separatesAlong(Axis axis) {
    return axis.index() > (basis == null ? Axis.MAPS : Axis.COEFFICIENT).index()
        && takesKnownSteps()
        && Arrays.stream(priors).allMatch(prior -> prior.separatesAlong(axis));
  }

  private LinearSolver<?> solver(
      LinearOperator encoding, ComplexArray data, Consumer<SteppedSolver<?>> stepping) {
    LinearSolver<?> solver = chosenAlgorithm().solver(encoding, data, UsersPriors.screened(priors));
    if (solver instanceof Admm admm) {
      admmOptions.accept(admm.innerBudget(iterations));
    } else if (solver instanceof SteppedSolver<?> stepped) {
      stepping.accept(stepped);
    }
    return solver;
  }
}
