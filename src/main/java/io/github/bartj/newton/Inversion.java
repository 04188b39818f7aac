package io.github.bartj.newton;

import io.github.bartj.array.ArrayMath;
import io.github.bartj.array.Axis;
import io.github.bartj.array.ComplexArray;
import io.github.bartj.array.Shape;
import io.github.bartj.internal.Divergence;
import io.github.bartj.internal.memory.DataCheck;
import io.github.bartj.internal.memory.Ledger;
import io.github.bartj.internal.memory.Rounds;
import io.github.bartj.internal.memory.Workspace;
import io.github.bartj.internal.parallel.Cancellation;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.function.ToDoubleFunction;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Estimates images and smooth coil maps together, by {@link NewtonSteps} on a {@link JointModel}.
 * The defaults are NLINV's, with all frames in one problem.
 */
public final class Inversion {
  /** BART's pull of a movie's frame towards the one before. */
  public static final float USUAL_DAMPING = 0.9f;

  /** So many frames of a movie share the planning of their transforms. */
  private static final int FRAMES_AT_ONCE = 5;

  /** An inner solver that is yet to be planned. */
  public interface Inner {
    /** Plans it for unknowns like the example, in memory that the workspace owns. */
    InnerSolver plan(JointModel model, ComplexArray example, Workspace owner);
  }

  /**
   * One step that has been taken.
   *
   * @param done the number of steps in this problem so far
   * @param residual the norm of Aᴴ of the residual before it, over that of Aᴴy
   */
  public record Step(long frame, int done, double residual, int innerIterations, ComplexArray x) {}

  private final Acquisition acquisition;
  private final Shape image;
  private final Smoothness smoothness;
  private ImageModel.Kind images;
  private Inner inner = ConjugateSteps.Rule.USUAL::plan;
  private Scaling scaling = new Scaling(Scaling.Rule.IMAGE_NORM, Scaling.USUAL_NORM);
  private Schedule schedule = Schedule.HALVING;
  private int steps = 8;
  private int sets = 1;
  private Axis[] shared = {};
  private boolean movie;
  private double damping;
  private double anchor;
  private @Nullable ComplexArray firstCoils;
  private Predicate<Step> listener = _ -> true;

  /** Begins one for images of these spatial sizes, in the centre of the acquisition's grid. */
  public Inversion(Acquisition acquisition, Shape image, Smoothness smoothness) {
    this.acquisition = acquisition;
    this.image = image;
    this.smoothness = smoothness;
    images = PlainImages.on(image, 1, false);
  }

  public Inversion images(ImageModel.Kind kind) {
    images = kind;
    return this;
  }

  public Inversion inner(Inner solver) {
    inner = solver;
    return this;
  }

  public Inversion scaling(Scaling rule) {
    scaling = rule;
    return this;
  }

  public Inversion steps(int count, Schedule alpha) {
    steps = count;
    schedule = alpha;
    return this;
  }

  /** Sets the number of sets of maps, each with an image of its own. */
  public Inversion sets(int count) {
    sets = count;
    return this;
  }

  /** Gives the frames along these axes the same coils, as the coefficients of a basis have. */
  public Inversion sharingCoils(Axis... axes) {
    shared = axes.clone();
    return this;
  }

  /**
   * Solves the frames along {@link Axis#TIME} in turn. Each starts from the one before, and its
   * penalty pulls it towards this multiple of that.
   */
  public Inversion movie(double multiple) {
    movie = true;
    damping = multiple;
    return this;
  }

  /** Lets the first penalty pull towards this multiple of the start, and not towards zero. */
  public Inversion anchored(double multiple) {
    anchor = multiple;
    return this;
  }

  /** Starts from {@link Estimate#coefficients} of the same smoothness, and not from zero. */
  public Inversion startingFrom(ComplexArray coefficients) {
    firstCoils = coefficients;
    return this;
  }

  /** Calls the listener after each step; if it returns false, that problem ends. */
  public Inversion onStep(Predicate<Step> newListener) {
    listener = newListener;
    return this;
  }

  /** Solves all frames as one problem. The solution lasts as long as the workspace. */
  public Estimate solve(Workspace owner) {
    ToDoubleFunction<ComplexArray> factor = scaling.plan(acquisition);
    Convolution normal = owner.own(acquisition.normal(image));
    ComplexArray data = owner.own(acquisition.coilImages(image));
    return new Run(data, normal, factor, owner).solve(0, data, normal);
  }

  /** Solves each problem, and lends its solution to the consumer. */
  public void run(Consumer<Estimate> consumer) {
    try (Workspace owner = new Workspace()) {
      if (!movie) {
        consumer.accept(solve(owner));
        return;
      }
      ToDoubleFunction<ComplexArray> factor = scaling.plan(acquisition.frames(0, 1, owner));
      long frames = acquisition.channels().size(Axis.TIME);
      Run run = null;
      for (long batch : Rounds.of(Math.ceilDiv(frames, FRAMES_AT_ONCE))) {
        long from = batch * FRAMES_AT_ONCE;
        try (Workspace part = new Workspace()) {
          Acquisition some =
              acquisition.frames(from, Math.min(frames, from + FRAMES_AT_ONCE), part);
          Convolution normals = part.own(some.normal(image));
          ComplexArray all = part.own(some.coilImages(image));
          for (long i = 0; i < all.size(Axis.TIME); i++) {
            ComplexArray data = part.own(all.slice(Axis.TIME, i).contiguous());
            Convolution normal = part.own(normals.frame(i));
            run = run == null ? new Run(data, normal, factor, owner) : run;
            consumer.accept(run.solve(from + i, data, normal));
          }
        }
      }
    }
  }

  /** The plans and the unknowns, which one frame hands to the next. */
  private final class Run {
    private final ToDoubleFunction<ComplexArray> factor;
    private final JointModel model;
    private final ComplexArray x;

    private final @Nullable ComplexArray reference;
    private final NewtonSteps newton;
    private final Estimate estimate;

    Run(
        ComplexArray data,
        Convolution normal,
        ToDoubleFunction<ComplexArray> factor,
        Workspace owner) {
      this.factor = factor;
      Axis[] alike =
          Stream.concat(Stream.of(shared), Stream.of(Convolution.TAKEN).filter(_ -> normal.mixes()))
              .toArray(Axis[]::new);
      try (var _ = Ledger.phase("solver set-up", Inversion.class)) {
        model = new JointModel(images, smoothness, sets, alike, data, normal, owner);
        x = owner.own(data.like(model.shape())).fill(0, 0);
        model.imageModel().start(model.imagePart(x));
        if (firstCoils != null) {
          model.coilPart(x).copyFrom(firstCoils);
        }

        reference = movie || anchor != 0 ? owner.own(ArrayMath.scale(x, anchor)) : null;
        newton = new NewtonSteps(model, inner.plan(model, x, owner), schedule, x, reference, owner);
        estimate = new Estimate(model, smoothness, x, owner);
      }
    }

    Estimate solve(long frame, ComplexArray data, Convolution normal) {
      double scale = factor.applyAsDouble(data);
      model.measure(ArrayMath.scale(data, data, scale), normal);
      double norm = ArrayMath.norm(data);
      newton.restart();
      try (var _ = Ledger.phase("iterations", Inversion.class)) {
        for (long index : Rounds.of(steps)) {
          Cancellation.check("the solver");
          int done = (int) index + 1;
          double residual = newton.advance() / (norm > 0 ? norm : 1);
          DataCheck.require(
              Double.isFinite(residual),
              () ->
                  new Divergence(
                      "the Gauss-Newton method diverged in step "
                          + done
                          + ": the scale of the data does not suit this regularisation"));
          model.separateSets(x);
          model.imageModel().bound(model.imagePart(x));
          if (!listener.test(new Step(frame, done, residual, newton.innerIterations(), x))) {
            break;
          }
        }
      }
      if (reference != null) {
        ArrayMath.scale(reference, x, damping);
      }
      return estimate.of(movie ? frame : -1, scale);
    }
  }
}
