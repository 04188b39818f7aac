package io.github.bartj.mri;

import io.github.bartj.array.ArrayMath;
import io.github.bartj.array.Axis;
import io.github.bartj.array.ComplexArray;
import io.github.bartj.array.Shape;
import io.github.bartj.internal.memory.DataCheck;
import io.github.bartj.internal.memory.Rounds;
import java.util.Arrays;
import java.util.Locale;

/**
 * How far an image is from a reference. Two real images are compared with their signs, and any
 * others by their magnitudes. The arrays stay the caller's.
 *
 * {@snippet :
 * Comparison.Scores scores = Comparison.of(truth, image).fitScale().scores();
 * }
 */
public final class Comparison {
  /**
   * The measures, each as scikit-image defines it by default.
   *
   * @param nrmse the norm of the difference over that of the reference
   * @param psnr in decibels; infinite for equal images
   * @param ssim over windows of 7 voxels along each spatial axis that has as many
   * @param range what PSNR and SSIM take for the range of the values
   * @param scale what the image was multiplied by
   */
  public record Scores(double nrmse, double psnr, double ssim, double range, double scale) {
    @Override
    public String toString() {
      return String.format(Locale.ROOT, "NRMSE %.6g, PSNR %.4f dB, SSIM %.6f", nrmse, psnr, ssim);
    }
  }

  private final ComplexArray reference;
  private final ComplexArray image;
  private final Shape planes;
  private final boolean signed;
  private double range;
  private double scale = 1;

  private Comparison(ComplexArray reference, ComplexArray image) {
    this.reference = reference;
    this.image = image;
    planes = reference.shape().without(Axis.READ, Axis.PHASE1);
    signed = isReal(reference) && isReal(image);
  }

  /** Begins a comparison of two finite images of one shape. */
  public static Comparison of(ComplexArray reference, ComplexArray image) {
    image.shape().require(reference.shape(), "the image");
    if (Arrays.stream(Axis.spatial()).allMatch(axis -> image.size(axis) < Similarity.WINDOW)) {
      throw new IllegalArgumentException(
          "SSIM needs 7 voxels along a spatial axis, and the images are " + image.shape());
    }
    ArrayMath.requireFinite(reference, "the reference");
    ArrayMath.requireFinite(image, "the image");
    return new Comparison(reference, image);
  }

  /** Sets the range of the values, which is else the reference's largest less its smallest. */
  public Comparison range(double span) {
    if (!(span > 0 && Double.isFinite(span))) {
      throw new IllegalArgumentException("the range must be above 0, but is " + span);
    }
    range = span;
    return this;
  }

  /** Multiplies the image by the number that brings it closest to the reference. */
  public Comparison fitScale() {
    double product = 0;
    double energy = 0;
    for (long plane : Rounds.of(planes.elements())) {
      double[] x = values(reference, plane, 1);
      double[] y = values(image, plane, 1);
      for (int i = 0; i < x.length; i++) {
        product += x[i] * y[i];
        energy += y[i] * y[i];
      }
    }
    scale = energy > 0 ? product / energy : 1;
    return this;
  }

  /** Returns whether the values keep their signs, which they do if both images are real. */
  public boolean isSigned() {
    return signed;
  }

  /** Computes the measures. */
  public Scores scores() {
    double span = range > 0 ? range : span();
    DataCheck.require(
        span > 0,
        () ->
            new IllegalArgumentException("the reference is constant, so the range must be given"));
    long depth = reference.size(Axis.PHASE2);
    Similarity similarity =
        new Similarity((int) reference.size(Axis.READ), (int) image.size(Axis.PHASE1), depth, span);
    double error = 0;
    double energy = 0;
    for (long plane : Rounds.of(planes.elements())) {
      double[] x = values(reference, plane, 1);
      double[] y = values(image, plane, scale);
      for (int i = 0; i < x.length; i++) {
        error += (y[i] - x[i]) * (y[i] - x[i]);
        energy += x[i] * x[i];
      }
      similarity.add(plane % depth, x, y);
    }
    double psnr = 10 * Math.log10(span * span * (double) image.shape().elements() / error);
    return new Scores(Math.sqrt(error / energy), psnr, similarity.mean(), span, scale);
  }

  /** Returns a new real array: the image's compared values less the reference's. */
  public ComplexArray difference() {
    try (ComplexArray difference = ComplexArray.allocate(image.shape())) {
      for (long plane : Rounds.of(planes.elements())) {
        double[] x = values(reference, plane, 1);
        double[] y = values(image, plane, scale);
        Arrays.setAll(y, i -> y[i] - x[i]);
        ComplexArray part = Parts.at(difference, planes, plane);
        try (ComplexArray values = ComplexArray.ofReal(part.shape(), y)) {
          part.copyFrom(values);
        }
      }
      return difference.share();
    }
  }

  private double span() {
    double least = Double.POSITIVE_INFINITY;
    double most = Double.NEGATIVE_INFINITY;
    for (long plane : Rounds.of(planes.elements())) {
      for (double value : values(reference, plane, 1)) {
        least = Math.min(least, value);
        most = Math.max(most, value);
      }
    }
    return most - least;
  }

  private boolean isReal(ComplexArray array) {
    for (long plane : Rounds.of(planes.elements())) {
      float[] parts = Parts.at(array, planes, plane).toFloatArray();
      for (int i = 1; i < parts.length; i += 2) {
        if (parts[i] != 0) {
          return false;
        }
      }
    }
    return true;
  }

  private double[] values(ComplexArray array, long plane, double factor) {
    float[] parts = Parts.at(array, planes, plane).toFloatArray();
    double[] values = new double[parts.length / 2];
    for (int i = 0; i < values.length; i++) {
      double x = parts[2 * i];
      double y = parts[2 * i + 1];
      values[i] = factor * (signed ? x : Math.sqrt(x * x + y * y));
    }
    return values;
  }
}
