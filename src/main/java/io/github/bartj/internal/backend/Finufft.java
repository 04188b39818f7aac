package io.github.bartj.internal.backend;

import static java.lang.foreign.ValueLayout.JAVA_LONG;

import io.github.bartj.internal.NufftChoice;
import io.github.bartj.internal.bindings.bartj_h;
import io.github.bartj.internal.kernel.NufftEngine;
import io.github.bartj.internal.memory.Buffer;
import io.github.bartj.internal.memory.Ledger;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;

/** Non-uniform transforms of host memory on FINUFFT, which the core loads. */
public final class Finufft implements NufftEngine {
  private final MemorySegment plan;
  private final double tolerance;
  private final Buffer handle;

  private Finufft(MemorySegment plan) {
    this.plan = plan;
    tolerance = bartj_h.bartj_nufft_tolerance(plan);
    // Counted as live, so that plans which nobody closes prompt a collection.
    handle =
        Buffer.adopt(
            plan.address(),
            bartj_h.bartj_nufft_bytes(plan),
            Ledger.Kind.LIBRARY_PLAN,
            () -> bartj_h.bartj_nufft_destroy(plan));
  }

  /** Loads the library if it is there. */
  public static boolean isAvailable() {
    Scratch scratch = Scratch.get();
    return bartj_h.bartj_nufft_load(scratch.error) == 0;
  }

  public static Finufft plan(Problem problem) {
    Scratch scratch = Scratch.get();
    int[] sizes = problem.sizes();
    Accuracy accuracy = new Accuracy(problem.tolerance(), problem.oversampling(), problem.width());
    try (Arena arena = Arena.ofConfined()) {
      MemorySegment plan =
          bartj_h.bartj_nufft_create(
              arena.allocateFrom(JAVA_LONG, sizes[0], sizes[1], sizes[2]),
              problem.coordinates(),
              problem.samples(),
              problem.frames(),
              problem.channels(),
              accuracy.toNative(arena),
              scratch.error);
      scratch.check(plan.address() == 0 ? 1 : 0);
      return new Finufft(plan);
    }
  }

  @Override
  public String name() {
    return NufftChoice.FINUFFT.toString();
  }

  @Override
  public void forward(int frame, long samples, long images) {
    run(frame, 0, images, samples);
  }

  @Override
  public void adjoint(int frame, long images, long samples) {
    run(frame, 1, images, samples);
  }

  @Override
  public double tolerance() {
    return tolerance;
  }

  @Override
  public void close() {
    handle.close();
  }

  private void run(int frame, int adjoint, long images, long samples) {
    if (Ledger.skipsWork()) {
      return;
    }
    Scratch scratch = Scratch.get();
    handle.acquire();
    try {
      scratch.check(
          bartj_h.bartj_nufft_execute(plan, frame, adjoint, images, samples, scratch.error));
    } finally {
      handle.release();
    }
  }
}
