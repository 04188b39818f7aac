package io.github.bartj.raw.route;

import io.github.bartj.array.ComplexArray;
import io.github.bartj.raw.route.Journal.Span;
import java.util.List;

/** The least-squares image of one coil on a trajectory. */
final class InverseNufftRoute implements Route<TrajectoryFrame> {
  /** Density compensation leaves conjugate gradients little to do, and more steps fit the noise. */
  private static final int STEPS = 8;

  private final Slice slice;
  private final Fields fields = new Fields();
  private final Ladder ladder;

  InverseNufftRoute(Slice slice) {
    this.slice = slice;
    ladder = new Ladder(slice);
  }

  @Override
  public Class<TrajectoryFrame> frames() {
    return TrajectoryFrame.class;
  }

  @Override
  public String method() {
    return Choices.AUTO;
  }

  @Override
  public boolean suits(TrajectoryFrame frame) {
    return slice.plan.coils() == 1 && !slice.choices.setsSolver();
  }

  @Override
  public void reconstruct(TrajectoryFrame frame, ComplexArray image, Span span) {
    frame.note("inverse NUFFT");
    Ladder.Solver solver = (_, maps, _) -> frame.samples().invert(maps, STEPS, slice.device());
    List<Model> only = List.of(Model.unit(fields.of(frame)));
    frame.solve(ladder, _ -> only, solver, image, span);
  }
}
