package io.github.bartj.raw.source;

import io.github.bartj.array.Axis;
import io.github.bartj.array.Shape;
import io.github.bartj.io.Geometry;
import org.jspecify.annotations.Nullable;

/**
 * How a scan's k-space becomes an image.
 *
 * @param grid the sizes of k-space that give voxels of the intended size
 * @param matrix the image, which is the middle of the grid's
 * @param geometry where the matrix lies
 */
public record Encoding(
    boolean cartesian,
    Shape grid,
    Shape matrix,
    @Nullable Geometry geometry,
    @Nullable Ramps rampTiming) {

  public static Encoding plain(Shape kspace) {
    Shape space = kspace.only(Axis.spatial());
    return new Encoding(true, space, space, null, null);
  }
}
