package io.github.bartj.linop;

import io.github.bartj.array.ArrayMath;
import io.github.bartj.array.Axis;
import io.github.bartj.array.ComplexArray;
import io.github.bartj.array.Shape;
import io.github.bartj.fft.Fft;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * The SENSE encoding on a Cartesian grid: A = P F S. S multiplies by the coil maps and sums over
 * their sets, F is the centred unitary FFT over space, and P multiplies by the sampling pattern. A
 * temporal basis may come before P.
 *
 * <p>The normal map is fused, and transforms only the axes along which the pattern varies.
 */
public final class CartesianSense extends LinearOperator {
  private final ComplexArray maps;

  /** The pattern, times the basis if there is one. */
  private final ComplexArray pattern;

  private final boolean hasBasis;
  private final Coupling coupling;
  private final ComplexArray[] coilMaps;
  private final ComplexArray[] coilPatterns;
  private final ViewCache coils = new ViewCache(CartesianSense::byCoil);
  private final WorkingArray work;
  private final Fft toKspace;
  private final Fft toImage;
  private @Nullable CoilConvolution convolution;

  private CartesianSense(
      ComplexArray maps,
      ComplexArray weights,
      @Nullable ComplexArray basis,
      Shape image,
      Shape kspace) {
    super(image, kspace);
    this.maps = own(maps.share());
    ComplexArray varying = ArrayMath.withoutRepeats(weights);
    pattern = own(basis == null ? varying.copy() : ArrayMath.multiply(varying, basis));
    hasBasis = basis != null;
    coupling = Coupling.of(basis);
    coilMaps = byCoil(this.maps);
    coilPatterns = byCoil(this.pattern);
    work = own(new WorkingArray(image.without(Axis.MAPS)));
    toKspace = own(Fft.of(image.without(Axis.MAPS), Axis.spatial()).centred().unitary());
    toImage = own(toKspace.inverse());
  }

  /**
   * Returns the encoding of images that have every axis of the maps or the pattern but the coils.
   */
  public static CartesianSense of(ComplexArray maps, ComplexArray pattern) {
    return of(maps, pattern, maps.shape().broadcast(pattern.shape()).without(Axis.COIL));
  }

  /**
   * Returns the encoding of images of a shape, along whose further axes the maps and the pattern
   * may repeat.
   *
   * @param pattern 1 where k-space is sampled and 0 elsewhere, or any weights
   */
  public static CartesianSense of(ComplexArray maps, ComplexArray pattern, Shape image) {
    Shape kspace = CoilMaps.coilImages(maps, image);
    pattern.shape().requireBroadcastsTo(kspace, "the pattern", "k-space");
    ArrayMath.requireFinite(pattern, "the pattern");
    return new CartesianSense(maps, pattern, null, image, kspace);
  }

  /**
   * Returns the encoding of the coefficients of a temporal basis. The cost of its normal map does
   * not depend on the number of echoes.
   *
   * @param basis has the axes {@link Axis#ECHO}, as k-space does, and {@link Axis#COEFFICIENT}
   * @param image its size along those two axes is taken from the basis
   */
  public static CartesianSense ofSubspace(
      ComplexArray maps, ComplexArray pattern, ComplexArray basis, Shape image) {
    Shape coefficients = BasisMatrices.coefficients(image, basis);
    Shape series = CoilMaps.coilImages(maps, coefficients).with(Axis.ECHO, basis.size(Axis.ECHO));
    Shape kspace = series.without(Axis.COEFFICIENT);
    basis.shape().requireBroadcastsTo(series, "the basis", "k-space");
    pattern.shape().requireBroadcastsTo(kspace, "the pattern", "k-space");
    ArrayMath.requireFinite(basis, "an element of the basis");
    ArrayMath.requireFinite(pattern, "the pattern");
    return new CartesianSense(maps, pattern, basis, coefficients, kspace);
  }

  @Override
  public String explain() {
    return super.explain()
        + "; normal: "
        + (isConvolution() ? CoilConvolution.describe(maps, pattern.shape()) : "both transforms");
  }

  @Override
  protected void forward(ComplexArray in, ComplexArray out) {
    ComplexArray coil = work.like(in);
    ComplexArray[] kspace = coils.all(out);
    for (int i = 0; i < kspace.length; i++) {
      toKspace.execute(ArrayMath.multiply(coil, in, coilMaps[i]), coil);
      ArrayMath.multiply(kspace[i], coil, coilPatterns[i % coilPatterns.length]);
    }
  }

  @Override
  protected void backward(ComplexArray in, ComplexArray out) {
    ComplexArray coil = work.like(in);
    ComplexArray[] kspace = coils.all(in);
    out.fill(0, 0);
    for (int i = 0; i < kspace.length; i++) {
      ArrayMath.multiplyConjugate(coil, kspace[i], coilPatterns[i % coilPatterns.length]);
      ArrayMath.multiplyAdd(out, toImage.execute(coil, coil), coilMaps[i], true);
    }
  }

  @Override
  protected void gram(ComplexArray in, ComplexArray out) {
    if (!isConvolution()) {
      super.gram(in, out);
      return;
    }
    if (convolution == null) {
      try (ComplexArray spectrum = spectrum()) {
        convolution = own(CoilConvolution.of(inputShape(), maps, spectrum, coupling));
      }
    }
    convolution.apply(in, out);
  }

  private boolean isConvolution() {
    return pattern.size(Axis.COIL) == 1;
  }

  private static ComplexArray[] byCoil(ComplexArray array) {
    ComplexArray[] slices = new ComplexArray[Math.toIntExact(array.size(Axis.COIL))];
    Arrays.setAll(slices, coil -> array.slice(Axis.COIL, coil));
    return slices;
  }

  /** A convolution commutes with shifts, so of all the centring only the pattern's is left. */
  private ComplexArray spectrum() {
    ComplexArray spectrum =
        hasBasis
            ? BasisMatrices.overEchoes(pattern)
            : ArrayMath.multiplyConjugate(pattern.like(pattern.shape()), pattern, pattern);
    for (Axis axis : pattern.shape().only(Axis.spatial()).axes()) {
      try (ComplexArray centred = spectrum) {
        spectrum = ArrayMath.roll(centred, axis, -(centred.size(axis) / 2));
      }
    }
    return spectrum;
  }
}
