package io.github.bartj.newton;

import io.github.bartj.array.ArrayMath;
import io.github.bartj.array.Axis;
import io.github.bartj.array.ComplexArray;
import io.github.bartj.array.Shape;
import io.github.bartj.fft.Fft;
import io.github.bartj.internal.kernel.GridSizes;
import io.github.bartj.internal.memory.Workspace;

/**
 * AᴴA as a convolution: zeros are appended up to the spectrum's grid, whose frequency 0 is first.
 * Along the first of several axes, a spectrum of size 1 is the same for all frequencies.
 *
 * @param spectrum contiguous. Along an axis of frames, size 1 serves them all.
 * @param mixes whether it is a matrix that takes frames along {@link #TAKEN} and gives them along
 *     {@link #GIVEN}
 * @param complex whether its imaginary part counts
 */
public record Convolution(ComplexArray spectrum, boolean mixes, boolean complex)
    implements AutoCloseable {
  static final Axis TAKEN = Axis.COEFFICIENT;
  static final Axis GIVEN = Axis.COEFFICIENT2;

  /** From a centred point-spread function that repeats beyond its edges. */
  static Convolution ofKernel(ComplexArray kernel, Shape image, boolean mixes, boolean complex) {
    try (Workspace owner = new Workspace()) {
      ComplexArray spectrum = kernel;
      for (Axis axis : image.axes()) {
        spectrum = onQuickGrid(originFirst(spectrum, axis, owner), axis, image.size(axis), owner);
      }
      owner.own(Fft.of(spectrum.shape(), image.axes())).execute(spectrum, spectrum);
      return finish(spectrum, mixes, complex);
    }
  }

  /** From a centred transfer function, which has size 1 along the axes along which it is flat. */
  static Convolution ofTransfer(
      ComplexArray transfer, Shape image, boolean mixes, boolean complex) {
    try (Workspace owner = new Workspace()) {
      ComplexArray spectrum = transfer;
      for (Axis axis : image.axes()) {
        long size = image.size(axis);
        if (spectrum.size(axis) == 1 && (axis != image.axes()[0] || image.axes().length == 1)) {
          spectrum = spectrum.broadcast(spectrum.shape().with(axis, size));
        }
        spectrum = originFirst(spectrum, axis, owner);
        long period = spectrum.size(axis);
        if (period > 1 && quickSize(period, size) != period) {
          owner.own(Fft.of(spectrum.shape(), axis).inverse()).execute(spectrum, spectrum);
          ArrayMath.scale(spectrum, spectrum, 1.0 / (double) period);
          spectrum = onQuickGrid(spectrum, axis, size, owner);
          owner.own(Fft.of(spectrum.shape(), axis)).execute(spectrum, spectrum);
        }
      }
      return finish(spectrum, mixes, complex);
    }
  }

  /** Returns one frame along {@link Axis#TIME}, for the caller to close. */
  Convolution frame(long index) {
    return new Convolution(
        spectrum.slice(Axis.TIME, index % spectrum.size(Axis.TIME)).contiguous(), mixes, complex);
  }

  @Override
  public void close() {
    spectrum.close();
  }

  private static Convolution finish(ComplexArray spectrum, boolean mixes, boolean complex) {
    return new Convolution(
        (complex ? spectrum : ArrayMath.real(spectrum, spectrum)).share(), mixes, complex);
  }

  private static ComplexArray originFirst(ComplexArray centred, Axis axis, Workspace owner) {
    return owner.own(ArrayMath.roll(centred, axis, -(centred.size(axis) / 2)));
  }

  /** Only distances below the image's size occur, and any grid of twice that size holds them. */
  private static long quickSize(long period, long size) {
    return period >= 2 * size - 1 || GridSizes.isAwkward(period)
        ? GridSizes.smooth(2 * size - 1)
        : period;
  }

  private static ComplexArray onQuickGrid(
      ComplexArray kernel, Axis axis, long size, Workspace owner) {
    long period = kernel.size(axis);
    long quick = quickSize(period, size);
    if (quick == period) {
      return kernel;
    }
    ComplexArray moved = owner.own(kernel.like(kernel.shape().with(axis, quick))).fill(0, 0);
    moved.range(axis, 0, size).copyFrom(kernel.range(axis, 0, size));
    moved
        .range(axis, quick - size + 1, quick)
        .copyFrom(kernel.range(axis, period - size + 1, period));
    return moved;
  }
}
