package io.github.bartj.newton;

import io.github.bartj.array.Axis;
import io.github.bartj.array.ComplexArray;
import io.github.bartj.array.Shape;
import io.github.bartj.internal.memory.Workspace;

/** Samples y and their encoding A, which sees a grid whose centre the images fill. */
public sealed interface Acquisition permits GridSamples, PathSamples {
  /** Returns the sizes of the coil images along the axes that are not spatial. */
  Shape channels();

  /** Returns the frames in a range along {@link Axis#TIME}, in arrays that the workspace owns. */
  Acquisition frames(long from, long to, Workspace owner);

  /** Returns Aᴴy on the centre of the grid. */
  ComplexArray coilImages(Shape image);

  /** Returns AᴴA for images on the centre of the grid. */
  Convolution normal(Shape image);

  /** Returns the norm of the data on the whole grid. */
  double norm();
}
