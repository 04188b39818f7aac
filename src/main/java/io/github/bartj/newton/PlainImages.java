package io.github.bartj.newton;

import io.github.bartj.array.ArrayMath;
import io.github.bartj.array.Axis;
import io.github.bartj.array.ComplexArray;
import io.github.bartj.array.Shape;
import java.util.Arrays;

/**
 * The unknowns are the images, which start at 1.
 *
 * <p>BART also solves for the voxels of its grid that lie outside the images. Only the penalty acts
 * on them, so they stay equal to each other, but they do sway the inner solver's steps. The last
 * unknown stands for them all: it is their value times the root of their number.
 */
public final class PlainImages implements ImageModel {
  private final ComplexArray images;
  private final Shape shape;
  private final double outside;
  private final double gain;
  private final boolean real;

  private PlainImages(ComplexArray images, Shape grid, double gain, boolean real) {
    this.images = images;
    shape = images.shape();
    this.gain = gain;
    this.real = real;
    long whole = shape.without(Axis.spatial()).elements() * grid.elements();
    outside = Math.sqrt((double) (whole - shape.elements()));
  }

  /**
   * Returns the model for images in the centre of a grid.
   *
   * @param gain what the unknowns are multiplied by
   * @param real whether only their real parts count
   */
  public static Kind on(Shape grid, double gain, boolean real) {
    return (images, _) -> new PlainImages(images, grid, gain, real);
  }

  @Override
  public Room room() {
    return new Room(images, images, null);
  }

  @Override
  public long unknowns() {
    return shape.elements() + 1;
  }

  @Override
  public void start(ComplexArray unknowns) {
    inside(unknowns).fill(1 / gain, 0);
    rest(unknowns).fill(outside / gain, 0);
  }

  @Override
  public void moveTo(ComplexArray unknowns) {
    derive(unknowns);
  }

  @Override
  public void derive(ComplexArray step) {
    transfer(inside(step), images);
  }

  @Override
  public void adjoint(ComplexArray step) {
    transfer(images, inside(step));
    rest(step).fill(0, 0);
  }

  @Override
  public ComplexArray result(ComplexArray unknowns, Shape sizes) {
    ComplexArray values = unknowns.like(sizes.broadcast(shape.without(Axis.spatial())));
    ArrayMath.scale(values, rest(unknowns), outside > 0 ? 1 / outside : 0);
    long[] common = shape.sizes();
    Arrays.setAll(common, axis -> Math.min(common[axis], values.shape().size(axis)));
    values.centre(Shape.of(common)).copyFrom(inside(unknowns).centre(Shape.of(common)));
    return values;
  }

  private void transfer(ComplexArray from, ComplexArray to) {
    ArrayMath.scale(to, from, gain);
    if (real) {
      ArrayMath.real(to, to);
    }
  }

  private ComplexArray inside(ComplexArray unknowns) {
    return unknowns.range(Axis.READ, 0, shape.elements()).reshape(shape);
  }

  private ComplexArray rest(ComplexArray unknowns) {
    return unknowns.range(Axis.READ, shape.elements(), unknowns());
  }
}
