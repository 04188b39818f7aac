package io.github.bartj.linop;

import io.github.bartj.array.Axis;
import io.github.bartj.array.ComplexArray;
import io.github.bartj.array.Shape;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.function.UnaryOperator;

/** Copies views of the input to views of the output, and clears the rest. */
final class Rearrangement extends LinearOperator {
  private final String name;
  private final ViewCache sources;
  private final ViewCache targets;
  private final long copied;

  private Rearrangement(
      String name, Shape input, Shape output, long copied, ViewCache sources, ViewCache targets) {
    super(input, output);
    this.name = name;
    this.copied = copied;
    this.sources = sources;
    this.targets = targets;
  }

  /** The operator whose output is a view of its input, in which no element appears twice. */
  static Rearrangement view(
      String name, Shape input, Shape output, UnaryOperator<ComplexArray> view) {
    return new Rearrangement(
        name, input, output, output.elements(), ViewCache.single(view), ViewCache.single(y -> y));
  }

  static Rearrangement resize(Shape input, Shape output) {
    long[] sizes = input.sizes();
    Arrays.setAll(sizes, axis -> Math.min(input.size(axis), output.size(axis)));
    Shape common = Shape.of(sizes);
    ViewCache centres = ViewCache.single(array -> array.centre(common));
    return new Rearrangement("Resize", input, output, common.elements(), centres, centres);
  }

  static Rearrangement roll(Shape shape, Axis axis, long shift) {
    long size = shape.size(axis);
    long wrapped = Math.floorMod(shift, size);
    if (wrapped == 0) {
      return view("Roll", shape, shape, x -> x);
    }
    long kept = size - wrapped;
    return new Rearrangement(
        "Roll",
        shape,
        shape,
        shape.elements(),
        new ViewCache(x -> new ComplexArray[] {x.range(axis, 0, kept), x.range(axis, kept, size)}),
        new ViewCache(
            y -> new ComplexArray[] {y.range(axis, wrapped, size), y.range(axis, 0, wrapped)}));
  }

  /** Axis i of the output is {@code order[i]} of the input. */
  static Rearrangement permute(Shape shape, Axis[] order) {
    if (Axis.mask(order) != (1 << order.length) - 1) {
      throw new IllegalArgumentException(
          Arrays.toString(order) + " is not an order of the first " + order.length + " axes");
    }
    long[] sizes = shape.sizes();
    for (int i = 0; i < order.length; i++) {
      sizes[i] = shape.size(order[i]);
    }
    return view("Permute", shape, Shape.of(sizes), x -> permuted(x, order));
  }

  @Override
  public String explain() {
    return name + " " + inputShape() + " -> " + outputShape();
  }

  @Override
  protected void forward(ComplexArray in, ComplexArray out) {
    copy(sources.all(in), targets.all(out), out);
  }

  @Override
  protected void backward(ComplexArray in, ComplexArray out) {
    copy(targets.all(in), sources.all(out), out);
  }

  @Override
  protected void gram(ComplexArray in, ComplexArray out) {
    if (isIsometry()) {
      out.copyFrom(in);
    } else {
      copy(sources.all(in), sources.all(out), out);
    }
  }

  @Override
  boolean isIsometry() {
    return copied == inputShape().elements();
  }

  private void copy(ComplexArray[] from, ComplexArray[] to, ComplexArray out) {
    if (copied < out.shape().elements()) {
      out.fill(0, 0);
    }
    for (int i = 0; i < from.length; i++) {
      to[i].copyFrom(from[i]);
    }
  }

  private static ComplexArray permuted(ComplexArray array, Axis[] order) {
    List<Axis> current = Arrays.asList(Axis.values());
    ComplexArray view = array;
    for (int i = 0; i < order.length; i++) {
      int found = current.indexOf(order[i]);
      view = view.transpose(Axis.of(i), Axis.of(found));
      Collections.swap(current, i, found);
    }
    return view;
  }
}
