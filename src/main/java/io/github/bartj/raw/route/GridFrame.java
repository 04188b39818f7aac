package io.github.bartj.raw.route;

import io.github.bartj.array.ArrayMath;
import io.github.bartj.array.Axis;
import io.github.bartj.array.ComplexArray;
import io.github.bartj.array.Shape;
import io.github.bartj.internal.VectorModule;
import io.github.bartj.internal.memory.Limit;
import io.github.bartj.internal.memory.Rounds;
import io.github.bartj.internal.memory.View;
import io.github.bartj.internal.memory.Workspace;
import io.github.bartj.internal.parallel.SideBySide;
import io.github.bartj.raw.route.Journal.Span;
import io.github.bartj.raw.source.Part;
import io.github.bartj.raw.source.Region;
import java.io.IOException;
import java.util.Collections;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.IntConsumer;

/**
 * A frame of Cartesian k-space. A volume that is sampled alike all along an axis can be transformed
 * along it and solved plane by plane, with one block of planes in memory at a time.
 */
record GridFrame(Slice slice, Region position, Slabs slabs, Coverage coverage) implements Frame {
  /** The axis along which a block holds its planes, each of them contiguous. */
  private static final Axis PLANES = Axis.MAPS;

  /** The work on one plane or a whole frame. It may run on any thread, and be rehearsed. */
  interface Piece<T> {
    /**
     * Writes the image last, since that may lie in k-space's memory.
     *
     * @param plane the position along the axis that was separated, or 0
     * @param kspace with its coils compressed; it may be overwritten
     * @param image the middle of what k-space shows
     */
    T solve(int plane, ComplexArray kspace, ComplexArray image, Span span);
  }

  static Optional<GridFrame> read(Slice slice, Region position) {
    try (Workspace owner = new Workspace()) {
      Slabs slabs = owner.own(new Slabs(slice.plan, Part.KSPACE, position));
      Coverage coverage = slice.plan.source().inspect(slabs::coverage);
      if (coverage.isEmpty()) {
        return Optional.empty();
      }
      var _ = owner.handOver();
      return Optional.of(new GridFrame(slice, position, slabs, coverage));
    }
  }

  @Override
  public String describe() {
    return "Cartesian k-space";
  }

  @Override
  public void close() {
    slabs.close();
  }

  /** Notes how the frame is solved. */
  void note(String route, Cut cut) {
    String sampled =
        coverage.isFull()
            ? "fully sampled"
            : String.format(Locale.ROOT, "%.1f %% sampled", 100 * coverage.density());
    String planes = cut.axis().isPresent() ? ", plane by plane" : "";
    slice.journal.note(Stage.SOLVE, route + " (" + sampled + planes + ")");
  }

  /** Whether a side of k-space is missing and is to be estimated, which the journal is told. */
  boolean notesPartialFourier() {
    if (!slice.choices.wants(Stage.PARTIAL_FOURIER) || coverage.partialAxes().isEmpty()) {
      return false;
    }
    slice.journal.note(Stage.PARTIAL_FOURIER, "POCS along " + coverage.partialAxes());
    return true;
  }

  /** Fills the image piece by piece, and returns each piece's result under its plane. */
  <T> Map<Integer, T> solve(Cut cut, ComplexArray image, Span span, Piece<T> piece) {
    if (cut.axis().isEmpty()) {
      return slice.fitted(position, 1, _ -> () -> Map.of(0, solveWhole(image, span, piece)));
    }
    Axis axis = cut.axis().get();
    // Half of the limit is left to the solver and to the pages of the files that are streamed.
    long planeBytes = cut.piece(compressed()).elements() * View.ELEMENT;
    long wanted = Math.min(slice.choices.block, image.size(axis));
    long most = Math.clamp(Limit.BYTES.get() / 2 / planeBytes, 1, wanted);
    return slice.fitted(position, most, size -> () -> solvePlanes(axis, size, image, span, piece));
  }

  /** The shape of k-space as the pieces get it, all together. */
  Shape compressed() {
    return slabs.shape().with(Axis.COIL, slice.compressedCoils());
  }

  private <T> T solveWhole(ComplexArray image, Span span, Piece<T> piece) throws IOException {
    try (ComplexArray kspace = ComplexArray.allocate(compressed())) {
      slabs.forEach(
          (slab, first) -> {
            try (ComplexArray fewer = slice.compress(slab)) {
              kspace.range(Axis.PHASE2, first, first + slab.size(Axis.PHASE2)).copyFrom(fewer);
            }
          });
      return piece.solve(0, kspace, image, span);
    }
  }

  private <T> Map<Integer, T> solvePlanes(
      Axis axis, long blockSize, ComplexArray image, Span span, Piece<T> piece) throws IOException {
    Map<Integer, T> results = Collections.synchronizedMap(new TreeMap<>());
    long count = image.size(axis);
    long offset = compressed().size(axis) / 2 - count / 2;
    for (long round : Rounds.of(Math.ceilDiv(count, blockSize))) {
      long from = round * blockSize;
      long to = Math.min(from + blockSize, count);
      try (ComplexArray block = readPlanes(axis, offset + from, offset + to)) {
        // Each plane's image replaces its first coil, so the output is written block by block.
        Shape kept = image.shape().without(axis).broadcast(block.shape().only(Axis.COIL, PLANES));
        ComplexArray images = block.centre(kept).slice(Axis.COIL, 0);
        forEachPlane(
            (int) (to - from),
            i -> {
              int plane = (int) (offset + from + i);
              ComplexArray kspace = block.slice(PLANES, i);
              if (ArrayMath.norm(kspace) > 0) {
                Span unreported = new Journal(_ -> {}).all();
                results.put(plane, piece.solve(plane, kspace, images.slice(PLANES, i), unreported));
              }
            },
            done -> span.reach((double) (from + done) / (double) count));
        image.range(axis, from, to).copyFrom(images.transpose(axis, PLANES));
      }
    }
    return results;
  }

  /** A plane is too small to occupy several threads, so each thread takes planes of its own. */
  private void forEachPlane(int count, IntConsumer plane, IntConsumer progress) {
    // A user's prior need not be safe for threads, and BART's kernels bring their own.
    if (slice.choices.prior == null && slice.device().isHost() && VectorModule.isAvailable()) {
      SideBySide.run(count, plane, progress);
      return;
    }
    for (long i : Rounds.of(count)) {
      plane.accept((int) i);
      progress.accept((int) i + 1);
    }
  }

  private ComplexArray readPlanes(Axis axis, long from, long to) throws IOException {
    Shape shape = compressed().without(axis).with(PLANES, to - from);
    boolean acrossSlabs = axis == Axis.PHASE2;
    try (ComplexArray block =
        acrossSlabs ? ComplexArray.zeros(shape) : ComplexArray.allocate(shape)) {
      slabs.forEach(
          (slab, first) -> {
            try (ComplexArray fewer = slice.compress(slab)) {
              if (acrossSlabs) {
                addPartitions(block, from, fewer, first);
                return;
              }
              try (ComplexArray profiles = Transforms.toImage(fewer.copy(), axis)) {
                block
                    .range(Axis.PHASE2, first, first + slab.size(Axis.PHASE2))
                    .copyFrom(profiles.range(axis, from, to).transpose(axis, PLANES));
              }
            }
          });
      return block.share();
    }
  }

  /** Adds a slab's terms of the transform across the partitions, of which few are in memory. */
  private void addPartitions(ComplexArray block, long from, ComplexArray slab, long first) {
    for (long i : Rounds.of(block.size(PLANES))) {
      try (ComplexArray wave = Transforms.wave(compressed(), Axis.PHASE2, from + i)) {
        ComplexArray own = wave.range(Axis.PHASE2, first, first + slab.size(Axis.PHASE2));
        ArrayMath.multiplyAdd(block.slice(PLANES, i), slab, own, false);
      }
    }
  }
}
