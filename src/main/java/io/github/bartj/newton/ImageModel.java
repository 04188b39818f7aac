package io.github.bartj.newton;

import io.github.bartj.array.Axis;
import io.github.bartj.array.ComplexArray;
import io.github.bartj.array.Shape;
import io.github.bartj.internal.memory.Workspace;
import org.jspecify.annotations.Nullable;

/** Makes the images that the coils see from unknowns, which are a contiguous vector. */
public interface ImageModel {
  /** A model that is yet to be planned. */
  interface Kind {
    /** Plans it to write these images, in memory that the workspace owns. */
    ImageModel plan(ComplexArray images, Workspace owner);
  }

  /**
   * The contiguous arrays through which a model works.
   *
   * @param steps a change of the images, or, with a Jacobian, of the parameters
   * @param jacobian the images' derivatives, with their frames along {@link Axis#ECHO} and the
   *     parameters along {@link Axis#COEFFICIENT}
   */
  record Room(ComplexArray images, ComplexArray steps, @Nullable ComplexArray jacobian) {}

  Room room();

  /** Returns the length of the vector. */
  long unknowns();

  /** Writes the first estimate. */
  void start(ComplexArray unknowns);

  /** Writes the images of a point, and their Jacobian. */
  void moveTo(ComplexArray unknowns);

  /** Writes the steps for a change of the unknowns. */
  void derive(ComplexArray change);

  /** Applies the adjoint of that to the steps, which it may spoil. */
  void adjoint(ComplexArray change);

  /** Moves the unknowns inside their bounds. */
  default void bound(ComplexArray unknowns) {}

  /** Returns a copy of what the unknowns stand for, on a centre of these spatial sizes. */
  ComplexArray result(ComplexArray unknowns, Shape sizes);
}
