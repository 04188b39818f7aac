package io.github.bartj.newton;

import io.github.bartj.array.ComplexArray;
import io.github.bartj.array.Shape;
import io.github.bartj.internal.memory.Workspace;

/** Makes the images that the coils see from unknowns, which are a contiguous vector. */
public interface ImageModel {
  /** A model that is yet to be planned. */
  interface Kind {
    /** Plans it for images like the example, in memory that the workspace owns. */
    ImageModel plan(ComplexArray example, Workspace owner);
  }

  /** Returns the length of the vector. */
  long unknowns();

  /** Writes the first estimate. */
  void start(ComplexArray unknowns);

  /** Moves to a point, and writes its images. */
  void moveTo(ComplexArray unknowns, ComplexArray images);

  /** Applies the derivative there. */
  void derive(ComplexArray step, ComplexArray images);

  /** Applies its adjoint. */
  void adjoint(ComplexArray images, ComplexArray step);

  /** Moves the unknowns inside their bounds. */
  default void bound(ComplexArray unknowns) {}

  /** Returns a copy of what the unknowns stand for, on a centre of these spatial sizes. */
  ComplexArray result(ComplexArray unknowns, Shape sizes);
}
