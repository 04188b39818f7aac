package io.github.bartj.raw.route;

import io.github.bartj.array.ComplexArray;
import io.github.bartj.array.Shape;
import io.github.bartj.linop.LinearOperator;
import io.github.bartj.mri.Pics;
import java.util.function.UnaryOperator;

/** The samples that one solve explains, and how an image gives them. */
interface Samples {
  /** Where the outer part of k-space begins, as a share of the samples' reach. */
  double OUTER = 0.75;

  /** An axis shorter than this has no outer part, and is too short for a calibration region. */
  int SHORT = 16;

  ComplexArray kspace();

  /** The root of each position's weight, which is 0 where nothing was measured. */
  ComplexArray roots();

  /** 1 in the outer part of k-space, where there is more noise than signal. */
  ComplexArray outer();

  /** The shape of an image that fills the field of view. */
  Shape grid();

  /** The weighted encoding of images of this shape. */
  LinearOperator encoding(ComplexArray maps, Shape image);

  /** Returns the image that the solver finds with these settings. */
  ComplexArray solve(ComplexArray maps, UnaryOperator<Pics> settings);

  /** About the variance of one sample's noise. */
  double noise();
}
