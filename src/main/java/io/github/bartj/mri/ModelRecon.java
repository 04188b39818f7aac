package io.github.bartj.mri;

import io.github.bartj.array.ArrayMath;
import io.github.bartj.array.Axis;
import io.github.bartj.array.ComplexArray;
import io.github.bartj.array.Shape;
import io.github.bartj.fft.NufftPolicy;
import io.github.bartj.internal.memory.Ledger;
import io.github.bartj.internal.memory.Rounds;
import io.github.bartj.internal.memory.Workspace;
import io.github.bartj.linop.Trajectory;
import io.github.bartj.newton.Acquisition;
import io.github.bartj.newton.ConjugateSteps;
import io.github.bartj.newton.Estimate;
import io.github.bartj.newton.Inversion;
import io.github.bartj.newton.Scaling;
import io.github.bartj.newton.Schedule;
import io.github.bartj.newton.SignalImages;
import io.github.bartj.newton.SignalImages.Unknown;
import io.github.bartj.quant.Parameter;
import io.github.bartj.quant.ParameterMaps;
import io.github.bartj.quant.SignalModel;
import io.github.bartj.quant.VoxelFit;
import io.github.bartj.solve.Progress;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Estimates maps of a signal model's parameters straight from k-space, together with the coil maps.
 * The contrasts lie along {@link Axis#ECHO}, and each may be sampled far too sparsely for an image.
 *
 * {@snippet :
 * try (ParameterMaps maps = ModelRecon.of(kspace, LookLocker.of(times)).trajectory(spokes, matrix).run()) {
 *   ComplexArray t1 = maps.get("T1");
 * }
 * }
 *
 * <p>It needs no start and no scale. {@link Nlinv} in a basis of the model's signals and a {@link
 * VoxelFit} give a first estimate, whose derivatives give each parameter its scale. Gauss-Newton
 * steps on the model itself then refine it, within the parameters' bounds. Amplitudes are in the
 * data's units, for coil maps whose root sum of squares is 1. Each position along a further axis is
 * a problem of its own. Interrupting the thread cancels it.
 */
public final class ModelRecon {
  private static final int LINEAR_STEPS = 13;

  /** It goes on from where the linear steps end, and only keeps what is unmeasured in place. */
  private static final Schedule REFINING = new Schedule(0x1p-14, 2, 0x1p-18, 0);

  private static final ConjugateSteps.Rule INNER = new ConjugateSteps.Rule(50, 0.03, false);

  /**
   * With more contrasts than this, the steps stay in the basis, and cost the same for any number.
   */
  private static final int MOST_CONTRASTS = 32;

  private final ComplexArray kspace;
  private final SignalModel model;
  private int iterations = 5;
  private NufftPolicy policy = NufftPolicy.forCalibration();
  private Consumer<Progress> listener = _ -> {};
  private @Nullable Trajectory trajectory;
  private Shape matrix;

  private ModelRecon(ComplexArray kspace, SignalModel model) {
    this.kspace = kspace;
    this.model = model;
    matrix = kspace.shape().only(Axis.spatial());
  }

  /** Begins a reconstruction from k-space with zeros where it was not sampled. */
  public static ModelRecon of(ComplexArray kspace, SignalModel model) {
    return new ModelRecon(kspace, model);
  }

  /** Says where the samples of non-Cartesian k-space lie, and the sizes of the maps. */
  public ModelRecon trajectory(Trajectory positions, Shape sizes) {
    trajectory = positions;
    matrix = sizes.only(Axis.spatial());
    return this;
  }

  /** Sets the accuracy of the non-uniform transform, as {@link Nlinv#policy} does. */
  public ModelRecon policy(NufftPolicy accuracy) {
    policy = accuracy;
    return this;
  }

  /** Sets the number of Gauss-Newton steps on the model; the default is 5. */
  public ModelRecon iterations(int count) {
    iterations = Measured.requireSteps(count);
    return this;
  }

  /** Calls the listener after each of those steps. */
  public ModelRecon onIteration(Consumer<Progress> newListener) {
    listener = newListener;
    return this;
  }

  /** Reconstructs the maps. */
  public ParameterMaps run() {
    Measured.requireUsable(kspace, trajectory, matrix);
    if (kspace.size(Axis.ECHO) != model.echoes()) {
      throw new IllegalArgumentException(
          "the model has "
              + model.echoes()
              + " contrasts along "
              + Axis.ECHO.describe()
              + ", but k-space has shape "
              + kspace.shape());
    }
    Shape problems = kspace.shape().without(Axis.spatial()).without(Axis.COIL, Axis.ECHO);
    try (var _ = Ledger.phase("encoding", ModelRecon.class);
        Workspace owner = new Workspace()) {
      SignalModel likely = ModelSubspace.likely(model);
      ComplexArray basis = owner.own(owner.own(ModelSubspace.basis(likely)).to(kspace.device()));
      Measured.requireBasis(basis, kspace);
      Measured all = Measured.of(kspace, trajectory, matrix, basis, policy, owner);
      Shape shape = matrix.broadcast(problems).with(Axis.COEFFICIENT, model.parameters().size());
      ComplexArray maps = owner.own(all.kspace().like(shape)).fill(0, 0);
      for (long index : Rounds.of(problems.elements())) {
        UnaryOperator<ComplexArray> part = Measured.partAt(problems, index);
        if (ArrayMath.norm(part.apply(all.kspace())) != 0) {
          solve(all.part(part), likely, part.apply(maps));
        }
      }
      return ParameterMaps.of(model, owner.own(maps.to(kspace.device())));
    }
  }

  private void solve(Measured measured, SignalModel likely, ComplexArray maps) {
    ComplexArray basis = Objects.requireNonNull(measured.basis());
    try (Workspace owner = new Workspace()) {
      ComplexArray coils;
      double scale;
      try (Workspace linear = new Workspace()) {
        Estimate first =
            new Inversion(measured.acquisition(linear), matrix, measured.smoothness())
                .steps(LINEAR_STEPS, Schedule.HALVING)
                .solve(linear);
        ComplexArray images = linear.own(first.images(matrix));
        VoxelFit fit = VoxelFit.of(likely, images).basis(basis);
        maps.copyFrom(linear.own(fit.run()).values());
        coils = owner.own(first.coefficients().copy());
        scale = first.scale();
      }
      boolean many = model.echoes() > MOST_CONTRASTS;
      SignalImages.Signal signal = many ? ModelSubspace.inBasis(model, basis) : model::evaluate;
      List<Unknown> unknowns =
          unknowns(signal, many ? basis.size(Axis.COEFFICIENT) : model.echoes(), maps);
      Acquisition samples = (many ? measured : measured.withoutBasis()).acquisition(owner);
      Estimate estimate =
          new Inversion(samples, matrix, measured.smoothness())
              .images(SignalImages.of(signal, unknowns, maps))
              .sharingCoils(Axis.ECHO)
              .startingFrom(coils)
              .anchored(1)
              .scaling(new Scaling(Scaling.Rule.FACTOR, scale))
              .inner(INNER::plan)
              .steps(iterations, REFINING)
              .onStep(step -> StepProgress.report(step, iterations, listener))
              .solve(owner);
      maps.copyFrom(owner.own(estimate.images(matrix)));
      ComplexArray intensity =
          owner.own(ArrayMath.rss(owner.own(estimate.maps(matrix)), Axis.COIL));
      ArrayMath.scale(intensity, intensity, 1 / scale);
      for (int index = 0; index < model.parameters().size(); index++) {
        if (model.parameters().get(index).kind() == Parameter.Kind.AMPLITUDE) {
          ComplexArray map = maps.slice(Axis.COEFFICIENT, index);
          ArrayMath.multiply(map, map, intensity);
        }
      }
    }
  }

  /** Scales each parameter so that a unit of it changes the signals as much as one of an image. */
  private List<Unknown> unknowns(SignalImages.Signal signal, long echoes, ComplexArray maps) {
    try (ComplexArray signals = maps.like(matrix.with(Axis.ECHO, echoes));
        ComplexArray jacobian = maps.like(maps.shape().broadcast(signals.shape()))) {
      signal.evaluate(maps, signals, jacobian);
      List<Unknown> unknowns = new ArrayList<>();
      for (Parameter parameter : model.parameters()) {
        double slope = ArrayMath.norm(jacobian.slice(Axis.COEFFICIENT, unknowns.size()));
        double scale =
            slope > 0 ? Math.sqrt((double) matrix.elements()) / slope : parameter.typical();
        // A bound would drop the imaginary part of a complex parameter.
        unknowns.add(
            parameter.isReal()
                ? new Unknown(scale, true, parameter.lower(), parameter.upper(), null)
                : Unknown.free(scale, false));
      }
      return unknowns;
    }
  }
}
