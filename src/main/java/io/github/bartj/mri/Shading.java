package io.github.bartj.mri;

import io.github.bartj.array.ArrayMath;
import io.github.bartj.array.Axis;
import io.github.bartj.array.ComplexArray;
import io.github.bartj.array.Shape;
import io.github.bartj.internal.memory.Rounds;
import java.util.Arrays;

/**
 * Evens out the brightness that surface coils give an image. A smooth field is fitted to the ratios
 * between places that seem to hold one tissue, so that steps between tissues stay. A slow change of
 * the object itself cannot be told from shading, and goes too.
 */
public final class Shading {
  /** The field is fitted to means over cells, of which there are at most this many on a side. */
  private static final int CELLS_IN_A_PLANE = 64;

  private static final int CELLS_IN_A_VOLUME = 24;

  private Shading() {}

  /**
   * Divides an image by its shading, in place. Each slice or volume gets a field whose geometric
   * mean over the object is 1. Its echoes and frames share it, so their ratios stay.
   *
   * @return the largest ratio of a field's brightest place to its darkest
   */
  public static double correct(ComplexArray image) {
    Shape slices = image.shape().only(Axis.SLICE, Axis.BATCH);
    double strongest = 1;
    for (long slice : Rounds.of(slices.elements())) {
      strongest = Math.max(strongest, correctOne(Parts.at(image, slices, slice)));
    }
    return strongest;
  }

  private static double correctOne(ComplexArray image) {
    Shape space = image.shape().only(Axis.spatial());
    Shape frames = image.shape().without(Axis.spatial());
    Shape plane = space.without(Axis.PHASE2);
    int[] cells = new int[3];
    int most = space.axes().length < 3 ? CELLS_IN_A_PLANE : CELLS_IN_A_VOLUME;
    Arrays.setAll(cells, axis -> (int) Math.min(space.size(axis), most));
    double[] means = new double[cells[0] * cells[1] * cells[2]];
    double[] counts = new double[means.length];
    for (long z : Rounds.of(space.size(2))) {
      for (long frame : Rounds.of(frames.elements())) {
        ComplexArray part = Parts.at(image.slice(Axis.PHASE2, z), frames, frame);
        float[] magnitudes = part.magnitudes();
        for (int y = 0, i = 0; y < space.size(1); y++) {
          long row = z * cells[2] / space.size(2) * cells[1] + (long) y * cells[1] / space.size(1);
          for (long x = 0; x < space.size(0); x++) {
            int cell = (int) (row * cells[0] + x * cells[0] / space.size(0));
            means[cell] += magnitudes[i++];
            counts[cell]++;
          }
        }
      }
    }
    Arrays.setAll(means, cell -> means[cell] / Math.max(1, counts[cell]));
    SmoothField field = new SmoothField(cells, means);
    for (long z : Rounds.of(space.size(2))) {
      ComplexArray part = image.slice(Axis.PHASE2, z);
      try (ComplexArray onHost = ComplexArray.ofReal(plane, field.gains(space, z));
          ComplexArray gains = onHost.to(image.device())) {
        ArrayMath.multiply(part, part, gains);
      }
    }
    return field.range();
  }
}
