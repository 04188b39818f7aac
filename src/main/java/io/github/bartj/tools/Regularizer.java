package io.github.bartj.tools;

import io.github.bartj.array.Axis;

/** A term of BART's generalised regularisation, the value of {@code pics -R}. Immutable. */
public final class Regularizer {
  private final String head;
  private final int joint;
  private final double lambda;

  private Regularizer(String head, int joint, double lambda) {
    this.head = head;
    this.joint = joint;
    this.lambda = lambda;
  }

  /** Returns the l2 norm of the image. */
  public static Regularizer l2(double lambda) {
    return new Regularizer("Q", 0, lambda);
  }

  /** Returns the l1 norm of the image. */
  public static Regularizer l1(double lambda) {
    return new Regularizer("I", 0, lambda);
  }

  /** Returns the l1 norm of the wavelet transform along these axes. */
  public static Regularizer wavelet(double lambda, Axis... axes) {
    return along("W", lambda, axes);
  }

  /** Returns the l1 norm of the Fourier transform along these axes. */
  public static Regularizer fourier(double lambda, Axis... axes) {
    return along("F", lambda, axes);
  }

  /** Returns the total variation along these axes. */
  public static Regularizer totalVariation(double lambda, Axis... axes) {
    return along("T", lambda, axes);
  }

  /** Returns the total generalised variation along these axes. */
  public static Regularizer totalGeneralisedVariation(double lambda, Axis... axes) {
    return along("G", lambda, axes);
  }

  /** Returns the nuclear norm of blocks along these axes, each against the other axes. */
  public static Regularizer locallyLowRank(double lambda, Axis... axes) {
    return along("L", lambda, axes).jointlyAlong(axes);
  }

  private static Regularizer along(String letter, double lambda, Axis[] axes) {
    if (axes.length == 0) {
      throw new IllegalArgumentException("name the axes along which the regulariser acts");
    }
    return new Regularizer(letter + ":" + Axis.mask(axes), 0, lambda);
  }

  /** Returns this term with its threshold taken jointly along these axes. */
  public Regularizer jointlyAlong(Axis... axes) {
    return new Regularizer(head, Axis.mask(axes), lambda);
  }

  /** Returns BART's spelling, such as {@code W:3:0:0.005}. */
  @Override
  public String toString() {
    return head.equals("Q") ? "Q:" + lambda : head + ":" + joint + ":" + lambda;
  }
}
