package io.github.bartj.linop;

import io.github.bartj.array.ArrayMath;
import io.github.bartj.array.Axis;
import io.github.bartj.array.ComplexArray;
import io.github.bartj.array.Shape;
import java.util.Arrays;

/** Circular forward differences along several axes, one after the other along a free one. */
final class Differences extends LinearOperator {

  // The views that each direction takes of an array.
  private static final int EARLIER = 0;
  private static final int LATER = 1;
  private static final int FIRST = 2;
  private static final int LAST = 3;
  private static final int VIEWS = 4;

  private final Axis[] axes;
  private final Axis stacked;
  private final ViewCache images = new ViewCache(this::views);
  private final ViewCache gradients = new ViewCache(this::views);
  private final WorkingArray term;

  Differences(Shape shape, Axis[] axes, Axis stacked) {
    super(shape, shape.with(stacked, axes.length));
    this.stacked = stacked;
    this.axes = axes;
    term = own(new WorkingArray(shape));
  }

  @Override
  public String explain() {
    return super.explain() + " along " + Arrays.toString(axes);
  }

  @Override
  protected void forward(ComplexArray in, ComplexArray out) {
    ComplexArray[] x = images.all(in);
    ComplexArray[] y = gradients.all(out);
    for (int at = 0; at < x.length; at += VIEWS) {
      ArrayMath.combine(y[at + EARLIER], 1, x[at + LATER], -1, x[at + EARLIER]);
      ArrayMath.combine(y[at + LAST], 1, x[at + FIRST], -1, x[at + LAST]);
    }
  }

  @Override
  protected void backward(ComplexArray in, ComplexArray out) {
    ComplexArray[] y = gradients.all(in);
    for (int at = 0; at < y.length; at += VIEWS) {
      ComplexArray[] x = images.all(at == 0 ? out : term.like(in));
      ArrayMath.combine(x[at + LATER], 1, y[at + EARLIER], -1, y[at + LATER]);
      ArrayMath.combine(x[at + FIRST], 1, y[at + LAST], -1, y[at + FIRST]);
      if (at > 0) {
        ArrayMath.combine(out, 1, out, 1, term.like(in));
      }
    }
  }

  /**
   * Rows are joined end to end, so that the loops are long. That pairs the wrong neighbours at the
   * joints, which are then written again.
   */
  private ComplexArray[] views(ComplexArray array) {
    long directions = array.size(stacked);
    long inner = elementsBelow(inputShape(), stacked);
    ComplexArray joined =
        array.reshape(Shape.of(inner, directions, inputShape().elements() / inner));
    ComplexArray[] views = new ComplexArray[VIEWS * axes.length];
    for (int i = 0; i < axes.length; i++) {
      ComplexArray part = array.slice(stacked, i % directions);
      long size = part.size(axes[i]);
      boolean joins = axes[i].compareTo(stacked) < 0 && size > 1;
      ComplexArray body = joins ? joined.slice(Axis.PHASE1, i % directions) : part;
      Axis along = joins ? Axis.READ : axes[i];
      long step = joins ? elementsBelow(inputShape(), axes[i]) : Math.min(1, size - 1);
      views[VIEWS * i + EARLIER] = body.range(along, 0, body.size(along) - step);
      views[VIEWS * i + LATER] = body.range(along, step, body.size(along));
      views[VIEWS * i + FIRST] = part.slice(axes[i], 0);
      views[VIEWS * i + LAST] = part.slice(axes[i], size - 1);
    }
    return views;
  }

  /** The distance between neighbours along an axis of a contiguous array. */
  static long elementsBelow(Shape shape, Axis axis) {
    return shape.only(Axis.fromMask(Axis.mask(axis) - 1L)).elements();
  }
}
