package io.github.bartj.raw.route;

import io.github.bartj.array.Axis;
import io.github.bartj.array.ComplexArray;
import io.github.bartj.array.Shape;
import io.github.bartj.internal.memory.DataCheck;
import io.github.bartj.internal.memory.Ledger;
import io.github.bartj.internal.memory.Workspace;
import io.github.bartj.io.Geometry;
import io.github.bartj.raw.source.Region;
import io.github.bartj.raw.source.Source;
import java.io.IOException;
import java.util.Optional;
import java.util.function.Function;

/** One run, from a source's samples to its image. */
public final class Reconstruction {
  private Reconstruction() {}

  /**
   * An image, which the caller closes.
   *
   * @param geometry where it lies
   */
  public record Image(ComplexArray values, Optional<Geometry> geometry) {}

  /**
   * Reconstructs a box of k-space into the array that the function supplies for the image's shape.
   *
   * @param planned where the matrix that the scan was planned for lies
   */
  public static Image run(
      Source source,
      Region all,
      Optional<Geometry> planned,
      Choices choices,
      Journal journal,
      Function<Shape, ComplexArray> output)
      throws IOException {
    Plan plan = Plan.of(source, choices, journal);
    Shape outer = all.size().without(Axis.spatial()).without(Axis.COIL, Axis.AVERAGE);
    Shape shape = plan.matrix().broadcast(outer);
    try (var _ = Ledger.as(Reconstruction.class);
        ComplexArray image = output.apply(shape)) {
      image.shape().require(shape, "the output");
      reconstruct(plan, all, image);
      return new Image(image.share(), geometry(plan, planned));
    }
  }

  private static void reconstruct(Plan plan, Region all, ComplexArray image) throws IOException {
    long pieces = image.shape().without(Axis.spatial()).elements();
    long done = 0;
    boolean anySamples = false;
    try (Workspace owner = new Workspace()) {
      Frame.Reader reader =
          plan.cartesian() ? GridFrame::read : owner.own(new TrajectoryReader(plan));
      for (Region region : all.split(Plan.sliceAxes())) {
        try (Slice slice = new Slice(plan, region)) {
          Routes routes = new Routes(slice);
          for (Region position : slice.frames()) {
            ComplexArray target = new Region(position.within(all).start(), plan.matrix()).of(image);
            Journal.Span span = plan.journal().all().share(done++, pieces);
            try (Frame frame = reader.read(slice, position).orElse(null)) {
              if (frame == null) {
                target.fill(0, 0);
              } else {
                routes.reconstruct(frame, target, span);
                anySamples = true;
              }
            }
            span.reach(1);
          }
        }
      }
    }
    DataCheck.require(
        anySamples, () -> new IllegalArgumentException("k-space (" + all.size() + ") is all zero"));
    plan.journal().all().reach(1);
  }

  /** The scan's geometry, for a matrix that may be another than the planned one. */
  private static Optional<Geometry> geometry(Plan plan, Optional<Geometry> given) {
    Shape planned = plan.source().encoding().matrix();
    Shape field = plan.cartesian() ? plan.source().encoding().grid() : planned;
    double[] zoom = new double[3];
    double[] first = new double[3];
    for (int axis = 0; axis < 3; axis++) {
      zoom[axis] = (double) field.size(axis) / (double) plan.grid().size(axis);
      long plannedCentre = planned.size(axis) / 2;
      long centre = plan.matrix().size(axis) / 2;
      first[axis] = (double) plannedCentre - (double) centre * zoom[axis];
    }
    return given.map(
        known ->
            new Geometry(
                known.position(first[0], first[1], first[2]),
                known.read().times(zoom[0]),
                known.phase().times(zoom[1]),
                known.slice().times(zoom[2]),
                known.oriented()));
  }
}
