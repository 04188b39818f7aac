package io.github.bartj.linop;

import io.github.bartj.array.ArrayMath;
import io.github.bartj.array.Axis;
import io.github.bartj.array.Complex;
import io.github.bartj.array.ComplexArray;
import io.github.bartj.array.Shape;
import io.github.bartj.fft.Fft;
import io.github.bartj.internal.kernel.WaveletFilter;
import io.github.bartj.internal.memory.Workspace;
import java.util.List;
import java.util.function.BiConsumer;

/**
 * The simple operators, from which {@link LinearOperator#after} and its like build encodings and
 * transforms. Each takes the shape of its input.
 *
 * <pre>{@code
 * LinearOperator sense =
 *     Operators.multiply(pattern)
 *         .after(Operators.fft(maps.shape(), Axis.spatial()))
 *         .after(Operators.multiply(maps));
 * }</pre>
 */
public final class Operators {
  /** The axis along which {@link #differences} puts its directions. */
  public static final Axis DIRECTIONS = Axis.LEVEL;

  private Operators() {}

  /**
   * Returns an operator of your own. Each function gets (in, out), which are contiguous and lie
   * apart, and must write all of {@code out} and leave {@code in} alone. {@link OperatorChecks}
   * tells whether the two agree.
   */
  public static LinearOperator of(
      Shape input,
      Shape output,
      BiConsumer<ComplexArray, ComplexArray> forward,
      BiConsumer<ComplexArray, ComplexArray> adjoint) {
    return new Lambdas("Custom", input, output, forward, adjoint, true);
  }

  /** Returns the identity. */
  public static LinearOperator identity(Shape shape) {
    return new Scale(shape, new Complex(1, 0));
  }

  /** Returns the map to the real part. It is linear over the real numbers only. */
  public static LinearOperator realPart(Shape shape) {
    BiConsumer<ComplexArray, ComplexArray> real = (in, out) -> ArrayMath.real(out, in);
    return new Lambdas("Real part", shape, shape, real, real, false);
  }

  /**
   * Returns the product with coil maps, a pattern or any other array. The input has the factor's
   * axes but the coils, and the product is summed over {@link Axis#MAPS}. As an operand of {@link
   * LinearOperator#after}, it also repeats along the further axes of the other operand.
   */
  public static LinearOperator multiply(ComplexArray factor) {
    Shape shape = finite(factor).shape();
    return new Multiply(factor, shape.without(Axis.COIL), shape.without(Axis.MAPS), true);
  }

  /**
   * Returns the product with an array, repeated along the axes that only the output has and summed
   * along those that only the input has. A temporal basis maps coefficients to echoes in this way.
   */
  public static LinearOperator multiply(ComplexArray factor, Shape input, Shape output) {
    return new Multiply(finite(factor), input, output, false);
  }

  /** Returns the product with weights that repeat along their axes of size 1. */
  public static LinearOperator diagonal(ComplexArray weights, Shape shape) {
    return multiply(weights, shape, shape);
  }

  /**
   * Returns the product of a matrix with each line along an axis. The matrix has its rows along
   * axis 0 and its columns along axis 1.
   */
  public static LinearOperator matrix(ComplexArray matrix, Shape shape, Axis axis) {
    Shape expected = Shape.of(matrix.size(Axis.READ), shape.size(axis));
    matrix.shape().require(expected, "a matrix along " + axis.describe());
    return Matrix.along(axis, finite(matrix), shape);
  }

  /** Returns the centred unitary FFT along the axes, as {@code bart fft -u}. */
  public static LinearOperator fft(Shape shape, Axis... axes) {
    return fft(Fft.of(shape, axes).centred().unitary());
  }

  /**
   * Returns the transform that a plan describes; the plan stays the caller's. A real transform is
   * linear over the real numbers only, and its adjoint is not its inverse.
   */
  public static LinearOperator fft(Fft plan) {
    return new Fourier(plan);
  }

  /**
   * Returns the circular convolution along the axes, as {@code bart conv}. The origin of a kernel
   * of size k is at ⌊(k − 1) / 2⌋. Along an axis where only the kernel has several positions, the
   * output has them too. For zeros beyond the edges, put a {@link #resize} on each side.
   */
  public static LinearOperator convolution(ComplexArray kernel, Shape shape, Axis... axes) {
    Shape padded = kernel.shape().without(axes).broadcast(shape.only(axes));
    Shape output = shape.broadcast(padded);
    try (Workspace owner = new Workspace()) {
      ComplexArray spectrum = owner.own(kernel.like(padded)).fill(0, 0);
      ComplexArray corner = spectrum;
      for (Axis axis : axes) {
        if (kernel.size(axis) > shape.size(axis)) {
          throw new IllegalArgumentException(
              "the kernel ("
                  + kernel.shape()
                  + ") is larger than the input ("
                  + shape
                  + ") along "
                  + axis.describe());
        }
        corner = corner.range(axis, 0, kernel.size(axis));
      }
      corner.copyFrom(finite(kernel));
      for (Axis axis : axes) {
        spectrum = owner.own(ArrayMath.roll(spectrum, axis, -((kernel.size(axis) - 1) / 2)));
      }
      owner.own(Fft.of(padded, axes)).execute(spectrum, spectrum);
      return fft(Fft.of(output, axes).unitary().inverse())
          .after(multiply(spectrum, shape, output))
          .after(fft(Fft.of(shape, axes).unitary()));
    }
  }

  /**
   * Returns x[i + 1] − x[i] along each axis, wrapping round at the end, as in BART's total
   * variation. The results follow each other along the axis of {@link #directionsFor}, in the order
   * of the axes' positions.
   */
  public static LinearOperator differences(Shape shape, Axis... axes) {
    if (axes.length == 0) {
      throw new IllegalArgumentException("name at least one axis to take differences along");
    }
    return new Differences(shape, Axis.fromMask(Axis.mask(axes)), directionsFor(shape));
  }

  /** Returns {@link #DIRECTIONS}, or for a shape that has that axis, the last one that it lacks. */
  public static Axis directionsFor(Shape shape) {
    Axis free = DIRECTIONS;
    for (int axis = Axis.values().length - 1; shape.size(free) > 1; axis--) {
      if (axis < 0) {
        throw new IllegalArgumentException(
            "the differences of " + shape + " need an axis of size 1");
      }
      free = Axis.of(axis);
    }
    return free;
  }

  /**
   * Returns the {@linkplain #wavelet(Shape, WaveletFamily, Axis...) wavelet transform} of
   * Daubechies.
   */
  public static LinearOperator wavelet(Shape shape, Axis... axes) {
    return wavelet(shape, WaveletFamily.DAUBECHIES_2, axes);
  }

  /**
   * Returns the wavelet transform W, with zeros beyond the edges, so that WᴴW is the identity for
   * an orthogonal family at any size. An axis is split until its bands have fewer than 16 points.
   * As in {@code bart wavelet}, the coefficients lie along the first transformed axis, coarsest
   * first, and outnumber the points a little.
   */
  public static LinearOperator wavelet(Shape shape, WaveletFamily family, Axis... axes) {
    return Wavelet.of(shape, WaveletFilter.valueOf(family.name()), axes);
  }

  /** Returns the sum along the axes, which are left with size 1. */
  public static LinearOperator sum(Shape shape, Axis... axes) {
    return repeat(shape.without(axes), shape).adjoint();
  }

  /** Returns the repetition along the axes that only the output has. */
  public static LinearOperator repeat(Shape input, Shape output) {
    return new Repeat(input, output);
  }

  /** Returns the crop or the padding with zeros about the centre, as {@link ArrayMath#resize}. */
  public static LinearOperator resize(Shape input, Shape output) {
    return Rearrangement.resize(input, output);
  }

  /**
   * Returns the selection of the positions from {@code from} up to but not including {@code to}.
   */
  public static LinearOperator range(Shape shape, Axis axis, long from, long to) {
    if (from < 0 || to <= from || to > shape.size(axis)) {
      throw new IllegalArgumentException(
          "cannot take " + from + " up to " + to + " along " + axis.describe() + " of " + shape);
    }
    return Rearrangement.view(
        "Range", shape, shape.with(axis, to - from), x -> x.range(axis, from, to));
  }

  /** Returns the map to another shape with the same elements in the same order. */
  public static LinearOperator reshape(Shape input, Shape output) {
    if (input.elements() != output.elements()) {
      throw new IllegalArgumentException(
          "cannot reshape " + input + " to " + output + ": their numbers of elements differ");
    }
    return Rearrangement.view("Reshape", input, output, x -> x.reshape(output));
  }

  /** Returns the permutation in which axis i of the output is {@code order[i]} of the input. */
  public static LinearOperator permute(Shape shape, Axis... order) {
    return Rearrangement.permute(shape, order.clone());
  }

  /** Returns the exchange of two axes. */
  public static LinearOperator transpose(Shape shape, Axis first, Axis second) {
    Axis[] order = Axis.values();
    order[first.index()] = second;
    order[second.index()] = first;
    return permute(shape, order);
  }

  /** Returns the reversal along an axis. */
  public static LinearOperator flip(Shape shape, Axis axis) {
    return Rearrangement.view("Flip", shape, shape, x -> x.flip(axis));
  }

  /** Returns the circular shift that moves the element at 0 to {@code shift}. */
  public static LinearOperator roll(Shape shape, Axis axis, long shift) {
    return Rearrangement.roll(shape, axis, shift);
  }

  /**
   * Returns the warp out(r) = in(r + u(r)), by cubic interpolation, with zeros around the input.
   * The adjoint is exact, and is not the inverse warp. It is computed on the host.
   *
   * @param displacement u, real and in voxels, with its components x, y and optionally z along
   *     {@link #DIRECTIONS}. It repeats along its axes of size 1. Along the axes that only it has,
   *     such as frames, the input repeats.
   */
  public static LinearOperator warp(Shape shape, ComplexArray displacement) {
    return Warp.of(shape, displacement);
  }

  /**
   * Returns the {@link #warp(Shape, ComplexArray) warp} that moves the image by each motion in turn
   * along an axis. Voxels are cubes of size 1; {@link RigidMotion#displacement} takes others.
   */
  public static LinearOperator warp(Shape shape, Axis axis, RigidMotion... motions) {
    try (ComplexArray field =
        RigidMotion.displacement(shape, new double[] {1, 1, 1}, axis, motions)) {
      return warp(shape, field);
    }
  }

  /**
   * Returns operators on one input, with their outputs one after the other along an axis. The
   * normal map is the sum of theirs. Outputs that differ along other axes can be flattened with
   * {@link #reshape} first.
   */
  public static LinearOperator stack(Axis axis, LinearOperator... operators) {
    if (operators.length == 0) {
      throw new IllegalArgumentException("a stack needs at least one operator");
    }
    return new Stack(axis, List.of(operators));
  }

  /**
   * Returns the wave encoding P Fyz Ψ Fx R S: coil maps, padding of the readout, the FFT along it,
   * the wave's point-spread function, the FFT along both phase encodings, and the pattern.
   *
   * @param psf Ψ in (kx, y, z), as {@code bart wavepsf} makes it; its readout is the oversampled
   *     one
   */
  public static LinearOperator wave(ComplexArray maps, ComplexArray psf, ComplexArray pattern) {
    Shape coilImages = maps.shape().without(Axis.MAPS);
    if (psf.size(Axis.READ) < maps.size(Axis.READ)) {
      throw new IllegalArgumentException(
          "the point-spread function ("
              + psf.shape()
              + ") has a shorter readout than the maps ("
              + maps.shape()
              + ")");
    }
    Shape kspace = coilImages.with(Axis.READ, psf.size(Axis.READ));
    psf.shape().requireBroadcastsTo(kspace, "the point-spread function", "k-space");
    pattern.shape().requireBroadcastsTo(kspace, "the pattern", "k-space");
    return diagonal(pattern, kspace)
        .after(fft(kspace, Axis.PHASE1, Axis.PHASE2))
        .after(diagonal(psf, kspace))
        .after(fft(kspace, Axis.READ))
        .after(resize(coilImages, kspace))
        .after(multiply(maps));
  }

  private static ComplexArray finite(ComplexArray factor) {
    ArrayMath.requireFinite(factor, "an element of the operator's array");
    return factor;
  }
}
