package io.github.bartj.raw.route;

import io.github.bartj.array.ArrayMath;
import io.github.bartj.array.Axis;
import io.github.bartj.array.ComplexArray;
import io.github.bartj.array.Shape;
import io.github.bartj.internal.VectorModule;
import io.github.bartj.internal.memory.Limit;
import io.github.bartj.internal.memory.Rounds;
import io.github.bartj.internal.memory.View;
import io.github.bartj.internal.parallel.SideBySide;
import io.github.bartj.mri.Pics;
import io.github.bartj.mri.sampling.DataScale;
import io.github.bartj.raw.PartialFourier;
import io.github.bartj.raw.Scan.Part;
import io.github.bartj.raw.route.Journal.Span;
import io.github.bartj.raw.source.Region;
import java.io.IOException;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.function.IntConsumer;
import org.jspecify.annotations.Nullable;

/**
 * A slice or slab of Cartesian k-space. A volume whose readout is fully sampled is transformed
 * along it and solved plane by plane, with one block of planes in memory at a time.
 */
final class CartesianSlice extends Slice {
  private static final int ITERATIONS = 60;

  /** The axis along which a block holds its planes, each of them contiguous. */
  private static final Axis PLANES = Axis.MAPS;

  private boolean prepared;

  private @Nullable ComplexArray maps;
  private @Nullable Calibration calibration;

  private record Job(
      Slabs slabs,
      Coverage coverage,
      boolean direct,
      double scale,
      ComplexArray image,
      Span span) {}

  CartesianSlice(Plan plan, Region region) {
    super(plan, region);
  }

  @Override
  boolean reconstruct(Region frame, ComplexArray image, Span span) throws IOException {
    try (Slabs slabs = new Slabs(plan, Part.KSPACE, frame)) {
      Coverage coverage = plan.source().inspect(slabs::coverage);
      if (coverage.isEmpty()) {
        return false;
      }
      boolean direct = choices.direct(plan.coils() == 1 || coverage.isFull());
      if (!prepared && (!direct || choices.virtualCoils > 0)) {
        prepare(slabs, direct);
      }
      note(coverage, direct);
      double scale = direct ? 0 : plan.source().inspect(() -> brightness(slabs));
      Job job = new Job(slabs, coverage, direct, scale, image, span);
      Optional<ComplexArray> newMaps =
          coverage.separates()
              ? fitPlanes(frame, job)
              : fitted(frame, 1, _ -> () -> solveWhole(job));
      newMaps.ifPresent(made -> maps = owned.own(made));
      return true;
    }
  }

  private void note(Coverage coverage, boolean direct) {
    String sampled =
        coverage.isFull()
            ? "fully sampled"
            : String.format(Locale.ROOT, "%.1f %% sampled", 100 * coverage.density());
    String route = direct ? "inverse FFT" + describeCombination() : describeSolver(ITERATIONS);
    String planes = coverage.separates() ? ", plane by plane" : "";
    journal.note(Stage.SOLVE, route + " (" + sampled + planes + ")");
    if (fills(coverage, direct)) {
      journal.note(Stage.PARTIAL_FOURIER, "POCS along " + coverage.partialAxes());
    }
  }

  private boolean fills(Coverage coverage, boolean direct) {
    return choices.wants(Stage.PARTIAL_FOURIER)
        && !coverage.partialAxes().isEmpty()
        && (!direct || coverage.isFull());
  }

  private void prepare(Slabs first, boolean direct) {
    boolean calibrates = !direct && choices.maps == null && plan.coils() > 1;
    ComplexArray lines =
        plan.source()
            .inspect(
                () -> {
                  try (ComplexArray all =
                      calibrates ? CalibrationLines.find(this, first) : first.centre(CENTRE)) {
                    chooseCompression(all);
                    return compress(all);
                  }
                });
    if (calibrates) {
      calibration = owned.own(plan.source().inspect(() -> new Calibration(lines, plan.solved())));
    } else {
      lines.close();
      ComplexArray known = direct ? null : knownMaps();
      maps = known == null ? null : owned.own(known);
    }
    prepared = !direct;
  }

  /** Returns the maps if it had to make them. */
  private Optional<ComplexArray> solveWhole(Job job) throws IOException {
    boolean calibrates = !job.direct() && maps == null;
    Span span = job.span();
    try (ComplexArray made = calibrates ? calibration().whole(span.part(0, CALIBRATING)) : null;
        ComplexArray kspace =
            ComplexArray.allocate(job.slabs().shape().with(Axis.COIL, compressedCoils()))) {
      job.slabs()
          .forEach(
              (slab, first) -> {
                try (ComplexArray fewer = compress(slab)) {
                  kspace.range(Axis.PHASE2, first, first + slab.size(Axis.PHASE2)).copyFrom(fewer);
                }
              });
      ComplexArray used = job.direct() ? null : calibrates ? made : maps;
      solve(kspace, used, job, job.image(), span.part(calibrates ? CALIBRATING : 0, 1));
      return Optional.ofNullable(made).map(ComplexArray::share);
    }
  }

  private Optional<ComplexArray> fitPlanes(Region frame, Job job) {

    // Half of the limit is left to the solver and to the pages of the files that are streamed.
    long planeBytes =
        plan.solved().without(Axis.READ).elements() * compressedCoils() * View.ELEMENT;
    long most =
        Math.clamp(
            Limit.BYTES.get() / 2 / planeBytes,
            1,
            Math.min(choices.block, job.image().size(Axis.READ)));
    return fitted(frame, most, size -> () -> solvePlanes(job, size));
  }

  /** Returns the maps if it made them and has room to keep them for further frames. */
  private Optional<ComplexArray> solvePlanes(Job job, long blockSize) throws IOException {
    ComplexArray image = job.image();
    long count = image.size(Axis.READ);
    long offset = plan.solved().size(Axis.READ) / 2 - count / 2;
    boolean keeps = !job.direct() && maps == null && frameCount() > 1 && blockSize >= count;
    try (ComplexArray kept =
        keeps ? ComplexArray.zeros(plan.solved().with(Axis.COIL, compressedCoils())) : null) {
      for (long round : Rounds.of(Math.ceilDiv(count, blockSize))) {
        long from = round * blockSize;
        long to = Math.min(from + blockSize, count);
        try (ComplexArray block = readPlanes(job.slabs(), offset + from, offset + to)) {
          // Each plane's image replaces its first coil, so the output is written block by block.
          ComplexArray images =
              block
                  .centre(
                      image
                          .shape()
                          .without(Axis.READ)
                          .broadcast(block.shape().only(Axis.COIL, PLANES)))
                  .slice(Axis.COIL, 0);
          forEachPlane(
              (int) (to - from),
              i ->
                  solvePlane(
                      job,
                      offset + from + i,
                      block.slice(PLANES, i),
                      images.slice(PLANES, i),
                      kept),
              done -> job.span().reach((double) (from + done) / (double) count));
          image.range(Axis.READ, from, to).copyFrom(images.transpose(Axis.READ, PLANES));
        }
      }
      return Optional.ofNullable(kept).map(ComplexArray::share);
    }
  }

  /** A plane is too small to occupy several threads, so each thread takes planes of its own. */
  private void forEachPlane(int count, IntConsumer plane, IntConsumer progress) {
    // A user's prior need not be safe for threads, and BART's kernels bring their own.
    if (choices.prior == null && device().isHost() && VectorModule.isAvailable()) {
      SideBySide.run(count, plane, progress);
      return;
    }
    for (long i : Rounds.of(count)) {
      plane.accept((int) i);
      progress.accept((int) i + 1);
    }
  }

  private void solvePlane(
      Job job, long x, ComplexArray kspace, ComplexArray image, @Nullable ComplexArray kept) {
    Span unreported = new Journal(_ -> {}).all();
    try (ComplexArray coilMaps = job.direct() ? null : mapsAt(x, unreported)) {
      if (kept != null && coilMaps != null) {
        kept.slice(Axis.READ, x).copyFrom(coilMaps);
      }
      if (ArrayMath.norm(kspace) > 0) {
        solve(kspace, coilMaps, job, image, unreported);
      }
    }
  }

  /**
   * The scale that the prior's weight refers to. A volume's planes share it, since their own would
   * turn the noise of an empty plane into signal.
   */
  private double brightness(Slabs slabs) throws IOException {
    try (ComplexArray all = slabs.centre(CENTRE);
        ComplexArray lines = compress(all)) {
      double share = (double) all.shape().elements() / (double) slabs.shape().elements();
      double found =
          calibration == null ? DataScale.ofKspace(lines) : calibration.brightness(lines);
      return found * Math.sqrt(share);
    }
  }

  private ComplexArray readPlanes(Slabs slabs, long from, long to) throws IOException {
    Shape plane = slabs.shape().without(Axis.READ).with(Axis.COIL, compressedCoils());
    try (ComplexArray block = ComplexArray.allocate(plane.with(PLANES, to - from))) {
      slabs.forEach(
          (slab, first) -> {
            try (ComplexArray fewer = compress(slab);
                ComplexArray profiles = fewer.copy()) {
              Transforms.toImage(profiles, Axis.READ);
              block
                  .range(Axis.PHASE2, first, first + slab.size(Axis.PHASE2))
                  .copyFrom(profiles.range(Axis.READ, from, to).transpose(Axis.READ, PLANES));
            }
          });
      return block.share();
    }
  }

  private ComplexArray mapsAt(long x, Span span) {
    return maps != null ? maps.slice(Axis.READ, x).copy() : calibration().plane(x, span);
  }

  private Calibration calibration() {
    return Objects.requireNonNull(calibration);
  }

  /** Overwrites k-space. Without maps it takes the direct route. */
  private void solve(
      ComplexArray kspace,
      @Nullable ComplexArray coilMaps,
      Job job,
      ComplexArray image,
      Span span) {
    Coverage coverage = job.coverage();
    boolean fills = fills(coverage, coilMaps == null);
    ComplexArray solved;
    if (coilMaps == null) {
      ComplexArray full = fills ? PartialFourier.fill(kspace, coverage) : kspace.share();
      solved =
          Lines.replace(full, lines -> combineCoils(Transforms.toImage(lines, Axis.spatial())));
    } else {
      Pics pics = solver(kspace, coilMaps, ITERATIONS, span);
      solved = (job.scale() > 0 ? pics.scale(job.scale()) : pics).run();
      if (fills) {
        solved = Lines.replace(solved, blurred -> sharpen(blurred, coverage));
      }
    }
    try (ComplexArray result = solved) {
      image.copyFrom(result.centre(image.shape()));
    }
    span.reach(1);
  }

  private static ComplexArray sharpen(ComplexArray image, Coverage coverage) {
    Transforms.toKspace(image, Axis.spatial());
    return Transforms.toImage(PartialFourier.fill(image, coverage), Axis.spatial());
  }
}
