package io.github.bartj.raw.route;

import io.github.bartj.array.ArrayMath;
import io.github.bartj.array.Axis;
import io.github.bartj.array.ComplexArray;
import io.github.bartj.array.Shape;
import io.github.bartj.internal.memory.Rounds;
import io.github.bartj.raw.source.Part;
import io.github.bartj.raw.source.Region;
import io.github.bartj.raw.source.Source;
import java.io.IOException;
import java.util.function.ObjLongConsumer;
import org.jspecify.annotations.Nullable;

/** One frame of Cartesian k-space on the grid that is solved, a few partitions at a time. */
final class Slabs implements AutoCloseable {
  /** Fixed, so that the rounding does not depend on how much memory a run may use. */
  private static final long SLAB_ELEMENTS = 1 << 17;

  private final Plan plan;
  private final Part part;
  private final Region frame;

  /** A frame that is a single slab is read once. */
  private @Nullable ComplexArray whole;

  /** Takes a box of k-space that has one position on each axis after the coils, averages aside. */
  Slabs(Plan plan, Part part, Region frame) {
    this.plan = plan;
    this.part = part;
    Source source = plan.source();
    this.frame =
        part == Part.KSPACE ? frame : frame.in(source.shape(part).orElseThrow(), source.shape());
  }

  Shape shape() {
    return plan.solved().with(Axis.COIL, frame.size().size(Axis.COIL));
  }

  Coverage coverage() throws IOException {
    Coverage coverage = new Coverage(shape());
    forEach(coverage::add);
    return coverage;
  }

  /** Lends each slab in turn, with the number of its first partition. */
  void forEach(ObjLongConsumer<ComplexArray> action) throws IOException {
    long partitions = shape().size(Axis.PHASE2);
    long thickness = thickness();
    for (long round : Rounds.of(Math.ceilDiv(partitions, thickness))) {
      long first = round * thickness;
      try (ComplexArray slab = read(first, Math.min(first + thickness, partitions))) {
        action.accept(slab, first);
      }
    }
  }

  /** Returns a box about the centre. */
  ComplexArray centre(Shape kept) throws IOException {
    Shape shape = shape();
    long partitions = kept.size(Axis.PHASE2);
    long first = shape.size(Axis.PHASE2) / 2 - partitions / 2;
    try (ComplexArray centre = ComplexArray.allocate(kept)) {
      for (long from = 0; from < partitions; from += thickness()) {
        long to = Math.min(from + thickness(), partitions);
        try (ComplexArray slab = read(first + from, first + to)) {
          centre
              .range(Axis.PHASE2, from, to)
              .copyFrom(slab.centre(kept.with(Axis.PHASE2, to - from)));
        }
      }
      return centre.share();
    }
  }

  @Override
  public void close() {
    if (whole != null) {
      whole.close();
    }
  }

  private long thickness() {
    return Math.max(1, SLAB_ELEMENTS / shape().without(Axis.PHASE2).elements());
  }

  private ComplexArray read(long from, long to) throws IOException {
    plan.journal().all().reach(0);
    if (to - from < shape().size(Axis.PHASE2)) {
      return load(from, to);
    }
    if (whole == null) {
      whole = load(from, to);
    }
    return whole.share();
  }

  private ComplexArray load(long from, long to) throws IOException {
    long stored = frame.size().size(Axis.PHASE2);
    long shift = stored / 2 - shape().size(Axis.PHASE2) / 2;
    long first = Math.max(from + shift, 0);
    long end = Math.min(to + shift, stored);
    Shape wanted = shape().with(Axis.PHASE2, to - from);
    if (first >= end) {
      return ComplexArray.zeros(wanted);
    }
    ComplexArray lines = plan.lines().read(part, frame.range(Axis.PHASE2, first, end));
    Shape padded =
        wanted.with(Axis.READ, plan.grid().size(Axis.READ)).with(Axis.PHASE2, end - first);
    if (!lines.shape().equals(padded)) {
      lines = Lines.replace(lines, smaller -> ArrayMath.resize(smaller, padded));
    }
    if (wanted.size(Axis.READ) < padded.size(Axis.READ)) {
      lines = Lines.replace(lines, wide -> Transforms.narrowed(wide, wanted.size(Axis.READ)));
    }
    if (end - first == to - from) {
      return lines;
    }
    try (ComplexArray measured = lines) {
      ComplexArray slab = ComplexArray.zeros(wanted);
      slab.range(Axis.PHASE2, first - shift - from, end - shift - from).copyFrom(measured);
      return slab;
    }
  }
}
