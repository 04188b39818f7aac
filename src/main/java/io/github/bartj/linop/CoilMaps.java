package io.github.bartj.linop;

import io.github.bartj.array.ArrayMath;
import io.github.bartj.array.Axis;
import io.github.bartj.array.ComplexArray;
import io.github.bartj.array.Shape;

/** The check that every SENSE encoding makes of its maps. */
final class CoilMaps {
  private CoilMaps() {}

  /** Returns the shape of the coil images, if the maps are finite and fit the image. */
  static Shape coilImages(ComplexArray maps, Shape image) {
    image.require(image.without(Axis.COIL), "the image");
    Shape all = image.with(Axis.COIL, maps.size(Axis.COIL));
    maps.shape().requireBroadcastsTo(all, "the maps", "the coil images");
    Axis[] exact = {Axis.READ, Axis.PHASE1, Axis.PHASE2, Axis.COIL, Axis.MAPS};
    maps.shape().only(exact).require(all.only(exact), "the array of maps");
    ArrayMath.requireFinite(maps, "a coil map");
    return all.without(Axis.MAPS);
  }
}
