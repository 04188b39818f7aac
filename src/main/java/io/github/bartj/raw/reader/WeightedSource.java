package io.github.bartj.raw.reader;

import io.github.bartj.array.Axis;
import io.github.bartj.array.ComplexArray;
import io.github.bartj.array.Shape;
import io.github.bartj.internal.memory.Workspace;
import io.github.bartj.raw.source.Encoding;
import io.github.bartj.raw.source.Obstacle;
import io.github.bartj.raw.source.Part;
import io.github.bartj.raw.source.Region;
import io.github.bartj.raw.source.Source;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Non-Cartesian samples with density weights from elsewhere. */
public record WeightedSource(Source samples, ComplexArray weights) implements Source {
  /** Takes weights as people store them, for a scan that has its own trajectory. */
  public static Source of(Source samples, ComplexArray stored, Workspace owner) {
    if (samples.encoding().cartesian()) {
      throw Obstacle.of("density weights need a trajectory", Obstacle.TRAJECTORY).refusal();
    }
    return new ArraySource(stored)
        .inspect(
            () -> {
              ComplexArray weights =
                  owner.own(ComplexArray.allocate(samples.shape().only(Axis.spatial())));
              Points.copyWeights(stored, weights);
              return new WeightedSource(samples, weights);
            });
  }

  @Override
  public Optional<ComplexArray> densityWeights(Region region) {
    return Optional.of(region.in(weights.shape(), shape()).of(weights).copy());
  }

  @Override
  public Encoding encoding() {
    return samples.encoding();
  }

  @Override
  public Shape shape() {
    return samples.shape();
  }

  @Override
  public Optional<Shape> shape(Part part) {
    return samples.shape(part);
  }

  @Override
  public ComplexArray read(Part part, Region region) throws IOException {
    return samples.read(part, region);
  }

  @Override
  public Optional<ComplexArray> coordinates(Region region) throws IOException {
    return samples.coordinates(region);
  }

  @Override
  public boolean isHollow() {
    return samples.isHollow();
  }

  @Override
  public List<Obstacle> obstacles() {
    return samples.obstacles();
  }

  @Override
  public Map<String, String> facts() {
    return samples.facts();
  }
}
