package io.github.bartj.raw.route;

import io.github.bartj.array.ArrayMath;
import io.github.bartj.array.Axis;
import io.github.bartj.array.ComplexArray;
import io.github.bartj.internal.memory.Workspace;
import io.github.bartj.raw.route.Journal.Span;
import io.github.bartj.raw.source.Reading;
import io.github.bartj.raw.source.Region;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/**
 * A frame whose samples lie on a trajectory.
 *
 * @param samples with all coils; a stack's planes lie along {@link Axis#SLICE}
 */
record TrajectoryFrame(
    Slice slice,
    Region position,
    TrajectoryReader reader,
    TrajectorySamples samples,
    Workspace owner)
    implements Frame {
  @Override
  public String describe() {
    return "k-space on a trajectory";
  }

  @Override
  public void close() {
    owner.close();
  }

  /** Notes how the frame is solved. */
  void note(String route) {
    String planes = samples.kspace().size(Axis.SLICE) > 1 ? ", plane by plane" : "";
    slice.journal.note(Stage.SOLVE, route + " (density-weighted" + planes + ")");
  }

  /** Writes the image of the best of the models, which are for the compressed samples. */
  void solve(
      Ladder ladder,
      Function<TrajectorySamples, List<Model>> models,
      Ladder.Solver solver,
      ComplexArray image,
      Span span) {
    Reading<Outcome> job =
        () -> {
          try (ComplexArray kspace = slice.compress(samples.kspace())) {
            TrajectorySamples fewer = samples.with(kspace);
            try (Ladder.Solved solved =
                    ladder.climb(0, fewer, models.apply(fewer), solver, 0, span);
                ComplexArray combined = solved.combined()) {
              write(combined, image);
              return solved.outcome();
            }
          }
        };
    ladder.remember(Map.of(0, slice.fitted(position, 1, _ -> job)));
  }

  /** A view of maps of the matrix with a stack's planes where its samples have them. */
  ComplexArray inPlanes(ComplexArray volume) {
    return samples.grid().size(Axis.SLICE) > 1 ? volume.transpose(Axis.PHASE2, Axis.SLICE) : volume;
  }

  /** Writes the middle of what was solved, in the units of a unitary transform of the matrix. */
  void write(ComplexArray solved, ComplexArray image) {
    double share = (double) samples.grid().elements() / (double) solved.shape().elements();
    ComplexArray middle = solved.centre(samples.grid());
    inPlanes(image).copyFrom(ArrayMath.scale(middle, middle, Math.sqrt(share)));
  }
}
