package io.github.bartj.raw.reader;

import io.github.bartj.array.ArrayMath;
import io.github.bartj.array.Axis;
import io.github.bartj.array.Complex;
import io.github.bartj.array.ComplexArray;
import io.github.bartj.array.Device;
import io.github.bartj.array.Shape;
import io.github.bartj.internal.memory.DataCheck;
import io.github.bartj.internal.memory.Workspace;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A trajectory as people store it, in one form: kx, ky, kz and perhaps a density weight along axis
 * 0, and the points along the next three axes. Frames on BART's later axes stay there.
 */
record Points(ComplexArray values) {
  /** The places of the points' own axes. */
  static final List<Axis> AXES = List.of(Axis.PHASE1, Axis.PHASE2, Axis.COIL);

  /** Axes from this one on are frames in BART's sense, which no other program's arrays reach. */
  static final int FIRST_FRAME_AXIS = Axis.ECHO.index();

  private static final int COORDINATES = 3;
  private static final int SURVEYED = 128;

  /** Takes real coordinates along any one axis of size 2 or 3, or complex numbers kx + i ky. */
  static Points of(ComplexArray given, @Nullable ComplexArray weights, Workspace owner) {
    try (ComplexArray stored = given.to(Device.cpu())) {
      ArrayMath.requireFinite(stored, "a coordinate of the trajectory");
      List<Axis> axes = leadingAxes(stored.shape());
      boolean path = isComplex(stored);
      Axis across = path ? Axis.MAPS : coordinateAxis(stored.shape(), axes);
      axes.remove(across);
      if (axes.size() > AXES.size() || (path && stored.size(across) > 1)) {
        throw new IllegalArgumentException(
            "the trajectory (" + stored.shape() + ") has more than samples, readouts and frames");
      }
      List<Axis> from = new ArrayList<>(axes);
      List<Axis> to = new ArrayList<>(AXES.subList(0, axes.size()));
      from.add(across);
      to.add(Axis.READ);
      ComplexArray view = ArraySource.moved(stored, from, to);
      int rows = weights == null ? COORDINATES : COORDINATES + 1;
      ComplexArray all = owner.own(ComplexArray.zeros(view.shape().with(Axis.READ, rows)));
      ArrayMath.real(all.range(Axis.READ, 0, view.size(Axis.READ)), view);
      if (path) {
        ComplexArray second = all.slice(Axis.READ, 1);
        ArrayMath.real(second, ArrayMath.scale(second, view, new Complex(0, -1)));
      }
      if (weights != null) {
        copyWeights(weights, all.slice(Axis.READ, COORDINATES));
      }
      return new Points(all);
    }
  }

  /** The axes longer than 1 that come before BART's frames. */
  static List<Axis> leadingAxes(Shape shape) {
    return new ArrayList<>(
        Arrays.stream(shape.axes()).filter(axis -> axis.index() < FIRST_FRAME_AXIS).toList());
  }

  /** Weights have the points' axes in either order, or just one of them. */
  static void copyWeights(ComplexArray weights, ComplexArray target) {
    List<Axis> own = leadingAxes(weights.shape());
    List<Axis> places = leadingAxes(target.shape());
    List<List<Axis>> orders = new ArrayList<>(List.of(places, places.reversed()));
    places.forEach(place -> orders.add(List.of(place)));
    for (List<Axis> order : orders) {
      if (sizes(weights.shape(), own).equals(sizes(target.shape(), order))) {
        try (ComplexArray onHost = weights.to(Device.cpu())) {
          ArrayMath.requireFinite(onHost, "a density weight");
          DataCheck.require(
              ArrayMath.norm(onHost) > 0 && isPositive(onHost),
              () ->
                  new IllegalArgumentException(
                      "density weights are real, not negative and not all 0"));
          ComplexArray view = ArraySource.moved(onHost, own, order);
          view.shape().requireBroadcastsTo(target.shape(), "the density weights", "the trajectory");
          target.copyFrom(view.broadcast(target.shape()));
        }
        return;
      }
    }
    throw new IllegalArgumentException(
        "the density weights (%s) are not one for each of the trajectory's %s points"
            .formatted(weights.shape(), sizes(target.shape(), places)));
  }

  static List<Long> sizes(Shape shape, List<Axis> axes) {
    return axes.stream().map(shape::size).toList();
  }

  /** The sizes of the points' own axes. */
  List<Long> sizes() {
    return sizes(values.shape(), axes());
  }

  List<Axis> axes() {
    return leadingAxes(values.shape().without(Axis.READ));
  }

  ComplexArray coordinates() {
    return values.range(Axis.READ, 0, COORDINATES);
  }

  @Nullable ComplexArray weights() {
    return values.size(Axis.READ) > COORDINATES ? values.slice(Axis.READ, COORDINATES) : null;
  }

  Points reversed() {
    return new Points(ArraySource.moved(values, axes(), axes().reversed()));
  }

  /** The same points, first axis fastest, in an array of other sizes. */
  Points reshaped(Workspace owner, long samples, long readouts) {
    Shape shape =
        values.shape().without(Axis.COIL).with(Axis.PHASE1, samples).with(Axis.PHASE2, readouts);
    return new Points(owner.own(values.contiguous()).reshape(shape));
  }

  /** The distance from the centre changes along a readout, and hardly between readouts. */
  Points samplesFirst() {
    if (axes().size() < 2) {
      return this;
    }
    try (ComplexArray radii = ArrayMath.rss(few(), Axis.READ)) {
      return change(radii, axes().getLast()) > 4 * change(radii, Axis.PHASE1) ? reversed() : this;
    }
  }

  /** The largest coordinate in the plane. */
  double reach() {
    double most = 0;
    for (float value : few().range(Axis.READ, 0, 2).magnitudes()) {
      most = Math.max(most, value);
    }
    return most;
  }

  boolean isPlanar() {
    return !(ArrayMath.norm(values.slice(Axis.READ, 2)) > 0);
  }

  /** The mean distance from the centre of the energy of samples that lie on the points' axes. */
  double spread(ComplexArray samples) {
    try (ComplexArray radii = ArrayMath.rss(few(), Axis.READ);
        ComplexArray copy = few(samples).copy();
        ComplexArray onHost = copy.to(Device.cpu());
        ComplexArray weighted = ArrayMath.multiply(onHost, radii)) {
      return ArrayMath.realDot(onHost, weighted) / ArrayMath.realDot(onHost, onHost);
    }
  }

  private ComplexArray few() {
    return few(coordinates());
  }

  /** Evenly spread points of the first frame. An odd step keeps clear of round periods. */
  private ComplexArray few(ComplexArray array) {
    long most = Math.round(Math.pow(SURVEYED, 3.0 / Math.max(1, axes().size())));
    ComplexArray view = array;
    for (Axis axis : array.shape().without(Axis.READ).axes()) {
      long size = array.size(axis);
      view =
          axes().contains(axis)
              ? view.range(axis, 0, size, Math.ceilDiv(size, most) | 1)
              : view.slice(axis, 0);
    }
    return view;
  }

  /** How far the values are from their mean along an axis. */
  private static double change(ComplexArray values, Axis axis) {
    try (ComplexArray sums = ArrayMath.sum(values, axis);
        ComplexArray rest = values.copy()) {
      return ArrayMath.norm(
          ArrayMath.combine(rest, 1, rest, -1.0 / (double) rest.size(axis), sums));
    }
  }

  private static boolean isComplex(ComplexArray array) {
    try (ComplexArray real = ArrayMath.real(array.like(array.shape()), array)) {
      return ArrayMath.norm(real) < 0.999 * ArrayMath.norm(array);
    }
  }

  private static boolean isPositive(ComplexArray array) {
    try (ComplexArray magnitudes = ArrayMath.abs(array)) {
      return ArrayMath.nrmse(magnitudes, array) < 1e-2;
    }
  }

  private static Axis coordinateAxis(Shape shape, List<Axis> axes) {
    if (shape.size(Axis.READ) > 1 && shape.size(Axis.READ) <= COORDINATES) {
      return Axis.READ;
    }
    return axes.reversed().stream()
        .filter(axis -> shape.size(axis) <= COORDINATES)
        .findFirst()
        .orElseThrow(
            () ->
                new IllegalArgumentException(
                    "the trajectory ("
                        + shape
                        + ") is neither complex nor has it an axis of 2 or 3 coordinates"));
  }
}
