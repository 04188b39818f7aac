package io.github.bartj.raw.reader;

import io.github.bartj.array.Axis;
import io.github.bartj.array.ComplexArray;
import io.github.bartj.array.Shape;
import io.github.bartj.raw.source.Encoding;
import io.github.bartj.raw.source.Part;
import io.github.bartj.raw.source.Region;
import io.github.bartj.raw.source.Source;
import java.util.HashMap;
import java.util.Map;

/** An array that fills only a box of a larger k-space. */
record PaddedSource(ArraySource array, Shape shape, Region box) implements Source {
  @Override
  public Encoding encoding() {
    return Encoding.plain(shape);
  }

  @Override
  public ComplexArray read(Part part, Region region) {
    Region common = region;
    for (Axis axis : Axis.spatial()) {
      long from = Math.max(0, box.start(axis) - region.start(axis));
      long end = box.start(axis) + box.size().size(axis) - region.start(axis);
      long to = Math.min(region.size().size(axis), end);
      if (from >= to) {
        return ComplexArray.zeros(region.size());
      }
      common = common.range(axis, from, to);
    }
    try (ComplexArray samples = array.read(part, common.within(box));
        ComplexArray all = ComplexArray.zeros(region.size())) {
      common.within(region).of(all).copyFrom(samples);
      return all.share();
    }
  }

  @Override
  public Map<String, String> facts() {
    Map<String, String> facts = new HashMap<>(array.facts());
    String note = "padded to " + shape.only(Axis.spatial()) + ", which puts the peak in the middle";
    facts.merge(AXES, note, (first, second) -> first + "; " + second);
    return facts;
  }
}
