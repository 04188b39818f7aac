package io.github.bartj.newton;

import io.github.bartj.array.ArrayMath;
import io.github.bartj.array.Axis;
import io.github.bartj.array.ComplexArray;
import io.github.bartj.array.Shape;
import io.github.bartj.fft.Fft;
import io.github.bartj.internal.memory.Workspace;
import io.github.bartj.linop.LinearOperator;
import java.util.List;

/**
 * The products from the array primitives and the FFT library: coil by coil on the host, for the
 * cache's sake, and all coils at once on a device, where each call costs a launch.
 */
final class ComposedProducts implements Products {
  private final ImageModel.Room room;
  private final LinearOperator toCoils;
  private final ComplexArray image;
  private final ComplexArray coils;
  private final ComplexArray change;
  private final ComplexArray products;
  private final ComplexArray padded;
  private final ComplexArray weighted;
  private final ComplexArray spectrum;
  private final Fft forward;
  private final Fft backward;

  ComposedProducts(
      ImageModel.Room room, Shape bands, Shape period, Convolution normal, Workspace owner) {
    this.room = room;
    ComplexArray example = room.images();
    Shape images = example.shape();
    toCoils = Smoothness.expansion(bands, period, images, List.of(period.axes()), owner);
    image = owner.own(example.like(images));
    coils = owner.own(example.like(toCoils.outputShape()));
    change = owner.own(example.like(coils.shape()));
    products = owner.own(example.like(images.broadcast(coils.shape()).without(Axis.MAPS)));
    spectrum = owner.own(example.like(normal.spectrum().shape()));
    Shape grid = spectrum.shape().only(Axis.spatial());
    Shape batch = products.shape().without(grid.axes()).broadcast(grid);
    padded = owner.own(example.like(example.device().isHost() ? batch.without(Axis.COIL) : batch));
    weighted =
        normal.mixes()
            ? owner.own(
                example.like(padded.transpose(Convolution.TAKEN, Convolution.GIVEN).shape()))
            : padded;
    forward = owner.own(Fft.of(padded.shape(), grid.axes()));
    backward = owner.own(Fft.of(padded.shape(), grid.axes()).inverse());
  }

  @Override
  public void convolveWith(Convolution normal) {
    long points = spectrum.shape().only(Axis.spatial()).elements();
    ArrayMath.scale(spectrum, normal.spectrum(), 1.0 / (double) points);
  }

  @Override
  public double moveTo(ComplexArray bands, ComplexArray data) {
    ArrayMath.multiply(products, image.copyFrom(room.images()), toCoils.apply(bands, coils));
    convolve();
    ArrayMath.combine(products, -1, products, 1, data);
    adjoint(bands);
    return ArrayMath.realDot(products, products);
  }

  @Override
  public void normal(ComplexArray bands) {
    if (room.jacobian() != null) {
      ArrayMath.multiply(signals(room.jacobian()), room.jacobian(), room.steps());
    }
    ArrayMath.multiply(products, image, toCoils.apply(bands, change));
    ArrayMath.multiplyAdd(products, room.images(), coils, false);
    convolve();
    adjoint(bands);
  }

  private void adjoint(ComplexArray bands) {
    ArrayMath.multiplyConjugate(room.images(), products, coils);
    if (room.jacobian() != null) {
      ArrayMath.multiplyConjugate(room.steps(), signals(room.jacobian()), room.jacobian());
    }
    toCoils.applyAdjoint(ArrayMath.multiplyConjugate(change, products, image), bands);
  }

  private ComplexArray signals(ComplexArray jacobian) {
    return room.images().reshape(jacobian.shape().without(Axis.COEFFICIENT));
  }

  private void convolve() {
    ComplexArray result = weighted.reshape(padded.shape());
    long batch = padded.size(Axis.COIL);
    for (long first = 0; first < products.size(Axis.COIL); first += batch) {
      ComplexArray part = products.range(Axis.COIL, first, first + batch);
      if (part.nbytes() < padded.nbytes()) {
        padded.fill(0, 0);
      }
      corner(padded).copyFrom(part);
      ArrayMath.multiply(weighted, forward.execute(padded, padded), spectrum);
      part.copyFrom(corner(backward.execute(result, result)));
    }
  }

  private ComplexArray corner(ComplexArray grid) {
    ComplexArray part = grid;
    for (Axis axis : Axis.spatial()) {
      part = part.range(axis, 0, products.size(axis));
    }
    return part;
  }
}
