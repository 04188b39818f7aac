package io.github.bartj.cli.fast;

import io.github.bartj.array.ArrayMath;
import io.github.bartj.array.Axis;
import io.github.bartj.array.ComplexArray;
import io.github.bartj.array.Shape;
import io.github.bartj.internal.memory.Workspace;
import io.github.bartj.newton.Estimate;
import io.github.bartj.newton.Frames;
import java.io.IOException;
import java.util.List;
import java.util.function.UnaryOperator;

/** Gathers the image and the maps of {@code nlinv} and {@code rtnlinv}, problem by problem. */
final class NlinvOutputs implements AutoCloseable {
  private final List<String> names;
  private final boolean weighs;
  private final boolean combines;
  private final boolean unscales;
  private final Shape imageSizes;
  private final Shape mapSizes;

  private final Workspace workspace = new Workspace();
  private final Frames image;
  private final Frames maps;

  /**
   * Reads {@code -N}, {@code -U} and {@code -S}.
   *
   * @param names of the image, and perhaps of the maps
   * @param frames the number of problems, which lie along {@link Axis#TIME}
   */
  NlinvOutputs(
      BartOptions options, List<String> names, Shape imageSizes, Shape mapSizes, long frames) {
    this.names = names;
    weighs = !options.has("N");
    combines = !options.has("U");
    unscales = options.has("S");
    this.imageSizes = imageSizes;
    this.mapSizes = mapSizes;
    image = new Frames(frames, workspace);
    maps = new Frames(frames, workspace);
  }

  void take(Estimate estimate) {
    image.add(imageOf(estimate));
    if (names.size() > 1) {
      maps.add(estimate.maps(mapSizes));
    }
  }

  /** Hands over the results, after a change to the maps. */
  void write(Operands operands, UnaryOperator<ComplexArray> change) throws NotCovered, IOException {
    operands.output(names.get(0), image.all().share());
    if (names.size() > 1) {
      operands.output(names.get(1), change.apply(maps.all()).share());
    }
  }

  @Override
  public void close() {
    workspace.close();
  }

  private ComplexArray imageOf(Estimate estimate) {
    try (Workspace owner = new Workspace()) {
      ComplexArray sets = owner.own(estimate.images(imageSizes));
      ArrayMath.scale(sets, sets, unscales ? 1 / estimate.scale() : 1);
      boolean sums = combines && sets.size(Axis.MAPS) > 1;
      if (!weighs) {
        return sums ? ArrayMath.sum(sets, Axis.MAPS) : sets.share();
      }
      ComplexArray coils = owner.own(estimate.maps(imageSizes));
      if (!sums) {
        return ArrayMath.multiply(sets, owner.own(ArrayMath.rss(coils, Axis.COIL)));
      }
      Shape each = sets.shape().broadcast(coils.shape()).without(Axis.MAPS);
      return ArrayMath.rss(ArrayMath.multiply(owner.own(sets.like(each)), sets, coils), Axis.COIL);
    }
  }
}
