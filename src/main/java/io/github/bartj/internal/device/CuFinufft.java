package io.github.bartj.internal.device;

import static java.lang.foreign.ValueLayout.JAVA_DOUBLE;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import io.github.bartj.internal.NufftChoice;
import io.github.bartj.internal.Settings;
import io.github.bartj.internal.backend.Accuracy;
import io.github.bartj.internal.bindings.bartj_h;
import io.github.bartj.internal.kernel.NufftEngine;
import io.github.bartj.internal.memory.Buffer;
import io.github.bartj.internal.memory.Ledger;
import io.github.bartj.internal.memory.Raw;
import io.github.bartj.internal.memory.View;
import io.github.bartj.internal.memory.Workspace;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.Optional;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The non-uniform transform by cuFINUFFT, with one plan for each direction that is used. */
final class CuFinufft implements NufftEngine {
  /** cuFINUFFT keeps a grid for each of up to this many channels. */
  private static final int CHANNELS_AT_ONCE = 8;

  private final Accelerator device;
  private final int gpu;
  private final CuFinufftLibrary library;
  private final Problem problem;
  private final int[] axes;
  private final long[] modes;
  private final double tolerance;
  private final double request;

  /** Floats in pairs: by frame, then axis, then sample. */
  private final View angles;

  private final Direction forward = new Direction(false);
  private final Direction adjoint = new Direction(true);
  private final Workspace parts = new Workspace();

  CuFinufft(Accelerator device, int gpu, CuFinufftLibrary library, Problem problem) {
    if (problem.oversampling() != 2 && problem.oversampling() != 1.25) {
      throw new IllegalArgumentException(
          "cuFINUFFT takes an oversampling of 2 or 1.25, not " + problem.oversampling());
    }
    this.device = device;
    this.gpu = gpu;
    this.library = library;
    this.problem = problem;
    axes = IntStream.range(0, 3).filter(axis -> problem.sizes()[axis] > 1).toArray();
    modes = Arrays.stream(axes).mapToLong(axis -> problem.sizes()[axis]).toArray();
    try (Arena arena = Arena.ofConfined()) {
      Accuracy asked = new Accuracy(problem.tolerance(), problem.oversampling(), problem.width());
      MemorySegment found = arena.allocate(JAVA_DOUBLE);
      tolerance =
          bartj_h.bartj_nufft_gpu_tolerance(
              modes.length, arena.allocateFrom(JAVA_LONG, modes), asked.toNative(arena), found);
      request = found.get(JAVA_DOUBLE, 0);
    }
    long[] sizes = {Math.ceilDiv(problem.samples(), 2), axes.length, problem.frames()};
    angles = Views.upload(device, parts, sizes, this::writeAngles);
  }

  /** What {@code BARTJ_NUFFT} means on a GPU. */
  static NufftEngine choose(Accelerator device, int gpu, Problem problem) {
    NufftChoice choice = Settings.NUFFT.get();
    if (choice == NufftChoice.BATCHED) {
      throw new IllegalStateException(
          "the batched NUFFT runs only on the host; the choices on "
              + device
              + " are auto, finufft and bart");
    }
    Optional<CuFinufftLibrary> library =
        choice == NufftChoice.BART ? Optional.empty() : CuFinufftLibrary.find();
    if (library.isEmpty() && choice == NufftChoice.FINUFFT) {
      throw new IllegalStateException(
          "cuFINUFFT 2.4 or 2.5 is not found; set BARTJ_CUFINUFFT_LIBRARY, or "
              + Cuda.howToBuild(" --cufinufft"));
    }
    return library.isPresent() && fits(problem)
        ? new CuFinufft(device, gpu, library.get(), problem)
        : GriddingNufft.plan(device, problem);
  }

  @Override
  public String name() {
    return "cufinufft";
  }

  @Override
  public void forward(int frame, long samples, long images) {
    forward.run(frame, samples, images);
  }

  @Override
  public void adjoint(int frame, long images, long samples) {
    adjoint.run(frame, samples, images);
  }

  @Override
  public double tolerance() {
    return tolerance;
  }

  @Override
  public void close() {
    parts.close();
  }

  /** cuFINUFFT needs an axis to transform, and indexes its arrays with 32 bits. */
  private static boolean fits(Problem problem) {
    long samples = (long) problem.channels() * Math.max(problem.samples(), problem.voxels());
    long cells = Math.min(CHANNELS_AT_ONCE, problem.channels()) * gridCells(problem);
    return problem.voxels() > 1 && Math.max(samples, cells) <= Integer.MAX_VALUE;
  }

  /** With a tenth more along each axis, for the rounding up to a size that suits the FFT. */
  private static long gridCells(Problem problem) {
    long rank = Arrays.stream(problem.sizes()).filter(size -> size > 1).count();
    return (long) (problem.voxels() * Math.pow(1.1 * problem.oversampling(), (double) rank));
  }

  /** An estimate for one direction: its grids, as much for cuFFT, and two indices a sample. */
  private long libraryBytes() {
    long grids = Math.min(CHANNELS_AT_ONCE, problem.channels()) * gridCells(problem);
    return 2 * grids * View.ELEMENT + 2L * Integer.BYTES * problem.samples();
  }

  private void writeAngles(long address) {
    long row = Math.ceilDiv(problem.samples(), 2) * (long) View.ELEMENT;
    for (long frame = 0; frame < problem.frames(); frame++) {
      for (int i = 0; i < axes.length; i++) {
        long start = address + (frame * axes.length + i) * row;
        for (long sample = 0; sample < problem.samples(); sample++) {
          double turns =
              (double) problem.coordinate(frame * problem.samples() + sample, axes[i]) / modes[i];
          Raw.setFloat(
              start + sample * Float.BYTES, (float) (2 * Math.PI * (turns - Math.rint(turns))));
        }
      }
    }
  }

  private final class Direction {
    private final boolean toImage;

    /** Its address is the library's handle. */
    private @Nullable Buffer plan;

    private @Nullable Buffer reserved;
    private int sortedFrame = -1;

    Direction(boolean toImage) {
      this.toImage = toImage;
    }

    void run(int frame, long samples, long images) {
      if (reserved == null) {
        reserved = parts.own(device.reserve(libraryBytes()));
      }
      if (Ledger.skipsWork()) {
        return;
      }
      View kspace = device.at(samples, problem.samples(), problem.channels());
      View image = device.at(images, problem.voxels(), problem.channels());
      View out = toImage ? image : kspace;
      device.fenced(
          () -> {
            library.execute(
                planFor(frame), Accelerator.pointer(kspace), Accelerator.pointer(image));
            device
                .primitives()
                .scale(out, out, (float) (1 / Math.sqrt((double) problem.voxels())), 0);
          });
    }

    private MemorySegment planFor(int frame) {
      if (plan == null) {
        plan = makePlan();
      }
      MemorySegment handle = MemorySegment.ofAddress(plan.address());
      if (frame != sortedFrame) {
        sortedFrame = -1;
        long[] rows = new long[axes.length];
        Arrays.setAll(
            rows,
            i -> Accelerator.pointer(angles) + i * angles.stride(1) + frame * angles.stride(2));
        try {
          library.setPoints(handle, problem.samples(), rows);
        } catch (IllegalStateException e) {
          // The library has freed the plan's grids, and would go on without them.
          plan.close();
          plan = null;
          throw e;
        }
        sortedFrame = frame;
      }
      return handle;
    }

    private Buffer makePlan() {
      MemorySegment made =
          library.plan(
              toImage,
              modes,
              problem.channels(),
              request,
              problem.oversampling(),
              gpu,
              device.fencedStream());
      return parts.own(Buffer.borrow(made.address(), 0, destroyer(device, library, made)));
    }
  }

  /** Static, because a cleaner must not keep the engine reachable. */
  private static Runnable destroyer(
      Accelerator device, CuFinufftLibrary library, MemorySegment plan) {
    return () -> {
      device.synchronize();
      library.destroy(plan);
    };
  }
}
