package io.github.bartj.newton;

import io.github.bartj.array.Axis;
import io.github.bartj.array.ComplexArray;
import io.github.bartj.array.Shape;
import io.github.bartj.internal.memory.Workspace;
import io.github.bartj.linop.LinearOperator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The solution of one problem of an {@link Inversion}, valid until the next one begins. */
public final class Estimate {
  private final JointModel model;
  private final Smoothness smoothness;
  private final ComplexArray unknowns;
  private final Workspace owner;
  private final Map<List<Shape>, LinearOperator> expansions = new HashMap<>();

  private double scale;
  private long frame = -1;

  Estimate(JointModel model, Smoothness smoothness, ComplexArray unknowns, Workspace owner) {
    this.model = model;
    this.smoothness = smoothness;
    this.unknowns = unknowns;
    this.owner = owner;
  }

  /** The frame is −1 outside a movie. */
  Estimate of(long newFrame, double newScale) {
    frame = newFrame;
    scale = newScale;
    return this;
  }

  /** Returns a view of this problem's part of an array for all of them. */
  public ComplexArray frameOf(ComplexArray all) {
    return frame < 0 ? all : all.slice(Axis.TIME, frame);
  }

  /** Returns what the data was multiplied by. */
  public double scale() {
    return scale;
  }

  /** Returns a copy of the images or parameter maps, on a centre of these spatial sizes. */
  public ComplexArray images(Shape sizes) {
    return model.imageModel().result(model.imagePart(unknowns), sizes);
  }

  /** Returns a view of the coils' coefficients, from which another inversion can start. */
  public ComplexArray coefficients() {
    return model.coilPart(unknowns);
  }

  /** Returns new coil maps on a centre of these spatial sizes. */
  public ComplexArray maps(Shape sizes) {
    return maps(smoothness.period(), sizes);
  }

  /** As {@link #maps(Shape)}, at the resolution at which they repeat after so many voxels. */
  public ComplexArray maps(Shape period, Shape sizes) {
    return expansions
        .computeIfAbsent(
            List.of(period, sizes),
            _ -> smoothness.toMaps(coefficients().shape(), period, sizes, unknowns.device(), owner))
        .apply(coefficients());
  }
}
