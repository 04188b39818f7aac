package io.github.bartj.newton;

import io.github.bartj.array.ArrayMath;
import io.github.bartj.array.Axis;
import io.github.bartj.array.ComplexArray;
import io.github.bartj.array.Shape;
import io.github.bartj.fft.Fft;
import io.github.bartj.internal.memory.Workspace;
import org.jspecify.annotations.Nullable;

/**
 * k-space on a Cartesian grid. The caller keeps the arrays open.
 *
 * @param pattern weights that multiply the model's samples; or, if gridded, the transfer function
 *     of AᴴA. It broadcasts, and repeats along {@link Axis#TIME}.
 * @param basis functions of {@link Axis#ECHO} along {@link Axis#COEFFICIENT}, if there are any
 * @param gridded whether k-space is the transform of Aᴴy, for samples that lay elsewhere
 */
public record GridSamples(
    ComplexArray kspace, ComplexArray pattern, @Nullable ComplexArray basis, boolean gridded)
    implements Acquisition {
  @Override
  public Shape channels() {
    return SampleArrays.channels(kspace, basis);
  }

  @Override
  public GridSamples frames(long from, long to, Workspace owner) {
    return new GridSamples(
        kspace.range(Axis.TIME, from, to),
        SampleArrays.frames(pattern, from, to, owner),
        basis,
        gridded);
  }

  @Override
  public ComplexArray coilImages(Shape image) {
    Shape whole = kspace.shape().only(Axis.spatial()).broadcast(channels());
    try (Workspace owner = new Workspace()) {
      ComplexArray weights = gridded ? owner.own(kspace.like(Shape.of())).fill(1, 0) : pattern;
      if (basis != null) {
        weights = owner.own(ArrayMath.multiply(weights, basis));
      }
      ComplexArray coil = owner.own(kspace.like(whole.without(Axis.COIL)));
      Fft toImage = owner.own(Fft.of(coil.shape(), Axis.spatial()).inverse().centred().unitary());
      ComplexArray images = owner.own(kspace.like(image.broadcast(channels())));
      for (long index = 0; index < whole.size(Axis.COIL); index++) {
        ArrayMath.multiplyConjugate(coil, kspace.slice(Axis.COIL, index), weights);
        ComplexArray target = images.slice(Axis.COIL, index);
        target.copyFrom(toImage.execute(coil, coil).centre(target.shape()));
      }
      return images.share();
    }
  }

  @Override
  public Convolution normal(Shape image) {
    try (Workspace owner = new Workspace()) {
      ComplexArray transfer = ArrayMath.withoutRepeats(pattern);
      if (!gridded) {
        ComplexArray squares = owner.own(pattern.like(transfer.shape()));
        transfer = ArrayMath.multiplyConjugate(squares, transfer, transfer);
      }
      if (basis != null) {
        ComplexArray products = owner.own(SampleArrays.products(basis));
        Shape matrices = transfer.shape().broadcast(products.shape()).without(Axis.ECHO);
        transfer = ArrayMath.multiply(owner.own(pattern.like(matrices)), transfer, products);
      }
      boolean complex = SampleArrays.isComplex(gridded ? pattern : basis);
      return Convolution.ofTransfer(transfer, image, basis != null, complex);
    }
  }

  @Override
  public double norm() {
    return ArrayMath.norm(kspace);
  }
}
