package io.github.bartj.newton;

import io.github.bartj.array.ArrayMath;
import io.github.bartj.array.Axis;
import io.github.bartj.array.ComplexArray;
import io.github.bartj.array.Shape;
import io.github.bartj.internal.memory.Workspace;

/**
 * Images times smooth coil maps, through an encoding. The unknown is the image model's vector, and
 * then the coefficients of the coils' bands.
 */
public final class JointModel implements Linearisation {
  /** What is left of a set that differs this little from the earlier ones is rounding error. */
  private static final double DEPENDENT = 1e-5;

  private final ImageModel imageModel;

  private final ComplexArray bands;
  private final ComplexArray weights;
  private final Products products;
  private ComplexArray data;

  /**
   * Plans the model for measurements like these.
   *
   * @param shared the axes along which the frames have the same coils
   */
  JointModel(
      ImageModel.Kind kind,
      Smoothness coils,
      int sets,
      Axis[] shared,
      ComplexArray data,
      Convolution normal,
      Workspace owner) {
    this.data = data;
    Shape all = data.shape().with(Axis.MAPS, sets);
    imageModel = kind.plan(owner.own(data.like(all.without(Axis.COIL))), owner);
    bands =
        owner.own(data.like(coils.band().broadcast(all.without(Axis.spatial()).without(shared))));
    weights = owner.own(coils.weights(coils.period(), data.device()));
    products = Products.of(imageModel.room(), bands.shape(), coils.period(), normal, owner);
  }

  @Override
  public double moveTo(ComplexArray x, ComplexArray descent) {
    imageModel.moveTo(imagePart(x));
    double squares = products.moveTo(ArrayMath.multiply(bands, coilPart(x), weights), data);
    collect(descent);
    return Math.sqrt(squares);
  }

  @Override
  public void normal(ComplexArray in, ComplexArray out) {
    imageModel.derive(imagePart(in));
    products.normal(ArrayMath.multiply(bands, coilPart(in), weights));
    collect(out);
  }

  Shape shape() {
    return Shape.of(imageModel.unknowns() + bands.shape().elements());
  }

  ImageModel imageModel() {
    return imageModel;
  }

  ComplexArray imagePart(ComplexArray x) {
    return x.range(Axis.READ, 0, imageModel.unknowns());
  }

  ComplexArray coilPart(ComplexArray x) {
    return x.range(Axis.READ, imageModel.unknowns(), x.size(Axis.READ)).reshape(bands.shape());
  }

  /** Takes Aᴴy and AᴴA, which the caller keeps open. */
  void measure(ComplexArray coilImages, Convolution normal) {
    data = coilImages;
    products.convolveWith(normal);
  }

  /** Makes each set of maps orthogonal to those before it, which is all that tells them apart. */
  void separateSets(ComplexArray x) {
    ComplexArray coils = coilPart(x);
    for (long set = 1; set < coils.size(Axis.MAPS); set++) {
      ComplexArray own = coils.slice(Axis.MAPS, set);
      double before = ArrayMath.norm(own);
      for (long earlier = 0; earlier < set; earlier++) {
        ComplexArray other = coils.slice(Axis.MAPS, earlier);
        double squares = ArrayMath.realDot(other, other);
        ComplexArray along = bands.slice(Axis.MAPS, 0);
        ArrayMath.scale(along, other, ArrayMath.dot(own, other));
        ArrayMath.combine(own, 1, own, squares > 0 ? -1 / squares : 0, along);
      }
      if (ArrayMath.norm(own) < DEPENDENT * before) {
        own.fill(0, 0);
      }
    }
  }

  private void collect(ComplexArray out) {
    imageModel.adjoint(imagePart(out));
    ArrayMath.multiply(coilPart(out), bands, weights);
  }
}
