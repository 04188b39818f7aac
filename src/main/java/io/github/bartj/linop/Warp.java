package io.github.bartj.linop;

import static io.github.bartj.internal.memory.View.ELEMENT;

import io.github.bartj.array.ArrayMath;
import io.github.bartj.array.Axis;
import io.github.bartj.array.ComplexArray;
import io.github.bartj.array.Device;
import io.github.bartj.array.Shape;
import io.github.bartj.internal.memory.DataCheck;
import io.github.bartj.internal.memory.Raw;
import io.github.bartj.internal.memory.View;
import io.github.bartj.internal.parallel.Pool;

/**
 * Resamples each volume along a displacement field, with Keys' cubic kernel. Both directions use
 * the same weights. In the adjoint one thread fills a whole volume, so that sums have a fixed
 * order.
 */
final class Warp extends LinearOperator {
  private static final int TAPS = 4;

  private final View field;
  private final int components;
  private final int[] sizes = new int[3];
  private final long volumeBytes;
  private final int volumes;
  private final Shape outer;

  private Warp(Shape shape, ComplexArray displacement) {
    super(shape, shape);
    field = View.of(own(displacement.to(Device.cpu())));
    components = (int) displacement.size(Operators.DIRECTIONS);
    for (int axis = 0; axis < 3; axis++) {
      sizes[axis] = (int) shape.size(axis);
    }
    outer = shape.without(Axis.spatial());
    volumes = (int) outer.elements();
    volumeBytes = shape.only(Axis.spatial()).elements() * ELEMENT;
  }

  static LinearOperator of(Shape input, ComplexArray displacement) {
    long components = displacement.size(Operators.DIRECTIONS);
    if (components < 2 || components > 3) {
      throw new IllegalArgumentException(
          "a displacement has 2 or 3 components along "
              + Operators.DIRECTIONS.describe()
              + ", but this one is "
              + displacement.shape());
    }
    displacement
        .shape()
        .only(Axis.spatial())
        .requireBroadcastsTo(input, "the displacement", "the image");
    Shape output = input.broadcast(displacement.shape().without(Operators.DIRECTIONS));
    if (output.size(Axis.READ) > 1 << 30 || output.without(Axis.READ).elements() > 1 << 30) {
      throw new IllegalArgumentException(
          "a warp takes up to 2^30 lines of up to 2^30 voxels, not " + output);
    }
    ArrayMath.requireFinite(displacement, "the displacement");
    for (int axis = 0; axis < components; axis++) {
      requirePossible(displacement.slice(Operators.DIRECTIONS, axis), Axis.of(axis), input);
    }
    LinearOperator warp = new Warp(output, displacement);
    return output.equals(input) ? warp : warp.after(new Repeat(input, output));
  }

  private static void requirePossible(ComplexArray component, Axis axis, Shape image) {
    try (ComplexArray imaginary = ArrayMath.imaginary(component)) {
      DataCheck.require(
          ArrayMath.norm(imaginary) == 0,
          () ->
              new IllegalArgumentException(
                  "a displacement is real, but this one has imaginary parts"));
    }
    DataCheck.require(
        image.size(axis) > 1 || ArrayMath.norm(component) == 0,
        () ->
            new IllegalArgumentException(
                "the displacement moves along "
                    + axis.describe()
                    + ", where the image ("
                    + image
                    + ") has size 1"));
  }

  @Override
  protected void forward(ComplexArray in, ComplexArray out) {
    run(in, out, false);
  }

  @Override
  protected void backward(ComplexArray in, ComplexArray out) {
    run(in, out, true);
  }

  private void run(ComplexArray in, ComplexArray out, boolean adjoint) {
    if (!in.device().isHost()) {
      try (ComplexArray from = in.to(Device.cpu());
          ComplexArray to = from.like(from.shape())) {
        run(from, to, adjoint);
        out.copyFrom(to);
      }
      return;
    }
    long still = View.of(adjoint ? out.fill(0, 0) : in).address();
    long moved = View.of(adjoint ? in : out).address();
    int lines = sizes[1] * sizes[2];
    int workers = Pool.workersFor(in.shape().elements() * TAPS);
    int pieces = adjoint ? 1 : Math.min(lines, workers);
    Pool.run(
        volumes * pieces,
        workers,
        (task, _) -> {
          int volume = task / pieces;
          long piece = task % pieces;
          Stencil stencil = new Stencil(volume, still, moved, adjoint);
          for (long line = lines * piece / pieces; line < lines * (piece + 1) / pieces; line++) {
            stencil.visit((int) line);
          }
        });
  }

  /** The neighbours of one voxel after another, in one volume. */
  private final class Stencil {
    private final float[] weights = new float[3 * TAPS];
    private final long[] offsets = new long[3 * TAPS];
    private final int rowTaps = sizes[1] > 1 ? TAPS : 1;
    private final int planeTaps = sizes[2] > 1 && components > 2 ? TAPS : 1;
    private final long still;
    private final long moved;
    private final long displacements;
    private final boolean adjoint;

    Stencil(int volume, long still, long moved, boolean adjoint) {
      this.still = still + volume * volumeBytes;
      this.moved = moved + volume * volumeBytes;
      this.adjoint = adjoint;
      long[] index = outer.indices(volume);
      long start = field.address();
      for (int axis = 3; axis < index.length; axis++) {
        start += axis == Operators.DIRECTIONS.index() ? 0 : index[axis] * field.stride(axis);
      }
      displacements = start;
    }

    void visit(int line) {
      int y = line % sizes[1];
      int z = line / sizes[1];
      long row = (long) sizes[0] * ELEMENT;
      long plane = row * sizes[1];
      long next = field.stride(Operators.DIRECTIONS.index());
      long shift = displacements + y * field.stride(1) + z * field.stride(2);
      place(1, y, 0, row, 1);
      place(2, z, 0, plane, 1);
      for (int x = 0; x < sizes[0]; x++, shift += field.stride(0)) {
        place(0, x, Raw.getFloat(shift), ELEMENT, TAPS);
        if (rowTaps > 1) {
          place(1, y, Raw.getFloat(shift + next), row, TAPS);
        }
        if (planeTaps > 1) {
          place(2, z, Raw.getFloat(shift + 2 * next), plane, TAPS);
        }
        long voxel = moved + line * row + (long) x * ELEMENT;
        if (adjoint) {
          scatter(Raw.getFloat(voxel), Raw.getFloat(voxel + Float.BYTES));
        } else {
          gather(voxel);
        }
      }
    }

    /** A tap outside the volume has weight 0, and the address of one inside. */
    private void place(int axis, int index, float shift, long stride, int taps) {
      int at = axis * TAPS;
      if (taps == 1) {
        weights[at] = 1;
        offsets[at] = index * stride;
        return;
      }
      float whole = (float) Math.floor(shift);
      float t = shift - whole;
      float rest = 1 - t;
      weights[at] = -0.5f * t * rest * rest;
      weights[at + 1] = 1 + t * t * (1.5f * t - 2.5f);
      weights[at + 2] = 1 + rest * rest * (1.5f * rest - 2.5f);
      weights[at + 3] = -0.5f * rest * t * t;
      long first = index - 1L + (int) whole;
      for (int tap = 0; tap < TAPS; tap++) {
        long position = first + tap;
        if (position < 0 || position >= sizes[axis]) {
          weights[at + tap] = 0;
          position = index;
        }
        offsets[at + tap] = position * stride;
      }
    }

    private void gather(long voxel) {
      float real = 0;
      float imaginary = 0;
      for (int k = 2 * TAPS; k < 2 * TAPS + planeTaps; k++) {
        for (int j = TAPS; j < TAPS + rowTaps; j++) {
          long line = still + offsets[k] + offsets[j];
          float across = weights[k] * weights[j];
          real += across * along(line);
          imaginary += across * along(line + Float.BYTES);
        }
      }
      Raw.setComplex(voxel, real, imaginary);
    }

    private float along(long line) {
      return weights[0] * Raw.getFloat(line + offsets[0])
          + weights[1] * Raw.getFloat(line + offsets[1])
          + weights[2] * Raw.getFloat(line + offsets[2])
          + weights[3] * Raw.getFloat(line + offsets[3]);
    }

    private void scatter(float real, float imaginary) {
      for (int k = 2 * TAPS; k < 2 * TAPS + planeTaps; k++) {
        for (int j = TAPS; j < TAPS + rowTaps; j++) {
          long line = still + offsets[k] + offsets[j];
          float across = weights[k] * weights[j];
          for (int i = 0; i < TAPS; i++) {
            long at = line + offsets[i];
            float weight = across * weights[i];
            Raw.setFloat(at, Raw.getFloat(at) + weight * real);
            Raw.setFloat(at + Float.BYTES, Raw.getFloat(at + Float.BYTES) + weight * imaginary);
          }
        }
      }
    }
  }
}
