package io.github.bartj.cli.fast;

import io.github.bartj.array.Axis;
import io.github.bartj.array.Shape;
import io.github.bartj.internal.memory.View;
import io.github.bartj.newton.ConjugateSteps;
import io.github.bartj.newton.Inversion;
import io.github.bartj.newton.Scaling;
import io.github.bartj.newton.Schedule;
import io.github.bartj.newton.Smoothness;
import java.util.function.Predicate;

/** The options that the commands of the Gauss-Newton engine have in common. */
final class InversionOptions {
  private InversionOptions() {}

  /** Reads a count of at least {@code least}. */
  static int count(BartOptions options, String name, int otherwise, int least) throws NotCovered {
    int count = options.integer(name, otherwise);
    require(count >= least, "the value of -" + name);
    return count;
  }

  /** Reads a finite number above 0. */
  static float positive(BartOptions options, String name, float otherwise) throws NotCovered {
    float value = options.real(name, otherwise);
    require(value > 0 && Float.isFinite(value), "the value of -" + name);
    return value;
  }

  /** Reads a finite number from 0 up. */
  static float notNegative(BartOptions options, String name, float otherwise) throws NotCovered {
    float value = options.real(name, otherwise);
    require(value >= 0 && Float.isFinite(value), "the value of -" + name);
    return value;
  }

  /** Reads {@code --alpha}, {@code --reduction-factor} and {@code -M}. */
  static Schedule schedule(BartOptions options, float least) throws NotCovered {
    return new Schedule(
        notNegative(options, "alpha", 1),
        positive(options, "reduction-factor", 2),
        notNegative(options, "M", least),
        0);
  }

  /** Reads {@code --cgiter} and {@code --cgtol}. */
  static ConjugateSteps.Rule conjugateGradients(BartOptions options, boolean legacy)
      throws NotCovered {
    ConjugateSteps.Rule usual = ConjugateSteps.Rule.USUAL;
    return new ConjugateSteps.Rule(
        count(options, "cgiter", usual.iterations(), 0),
        notNegative(options, "cgtol", (float) usual.tolerance()),
        legacy);
  }

  /** Reads {@code -a} and {@code -b}, for a k in cycles per voxel. */
  static Smoothness smoothness(BartOptions options, Shape period) throws NotCovered {
    return Smoothness.of(
        notNegative(options, "a", (float) Smoothness.USUAL_A),
        notNegative(options, "b", (float) Smoothness.USUAL_B),
        period);
  }

  /** Reads {@code -w}, which replaces the usual rule by a factor. */
  static Scaling scaling(BartOptions options, Scaling usual) throws NotCovered {
    return options.has("w") ? new Scaling(Scaling.Rule.FACTOR, positive(options, "w", 1)) : usual;
  }

  /** Reads a bit mask of axes of frames. */
  static Axis[] frameAxes(BartOptions options, String name) throws NotCovered {
    int mask = options.integer(name, 0);
    require(
        mask >>> View.AXES == 0 && Integer.numberOfTrailingZeros(mask) > Axis.MAPS.index(),
        "the axes of -" + name);
    return Axis.fromMask(mask);
  }

  /** Reads {@code -f}, and returns the part of the grid that it leaves to the image. */
  static Shape support(BartOptions options, Shape grid, float otherwise) throws NotCovered {
    float fraction = positive(options, "f", otherwise);
    Shape support = grid;
    for (Axis axis : grid.axes()) {
      long size = (long) (grid.size(axis) * fraction);
      require(size > 1 && size <= grid.size(axis), "the value of -f");
      support = support.with(axis, size);
    }
    return support;
  }

  /** Returns the sizes above 1 times a factor, rounded as BART rounds them. */
  static Shape oversampled(Shape sizes, float factor) throws NotCovered {
    require(factor >= 1 && factor <= 16, "this oversampling of the coils");
    Shape larger = sizes;
    for (Axis axis : sizes.axes()) {
      larger = larger.with(axis, Math.round(sizes.size(axis) * factor));
    }
    return larger;
  }

  /** Returns the sizes above 1, halved. */
  static Shape halved(Shape grid) {
    Shape half = grid;
    for (Axis axis : grid.axes()) {
      half = half.with(axis, grid.size(axis) / 2);
    }
    return half;
  }

  /** Returns the listener that logs the steps of so many problems, and shows their progress. */
  static Predicate<Inversion.Step> reporter(Operands operands, long problems, int steps) {
    return step -> {
      operands
          .log()
          .print(
              Log.Level.DEBUG2,
              "Step: %d, relative residual: %f, inner iterations: %d",
              step.done() - 1,
              step.residual(),
              step.innerIterations());
      operands.progress((step.frame() + (double) step.done() / steps) / problems);
      return true;
    };
  }

  static void require(boolean covered, String what) throws NotCovered {
    if (!covered) {
      throw new NotCovered("the Java engine does not take " + what);
    }
  }
}
