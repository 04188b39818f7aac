package io.github.bartj.internal.backend;

import io.github.bartj.internal.bindings.bartj_h;
import io.github.bartj.internal.bindings.bartj_nufft_policy;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;

/** The numbers of a {@code NufftPolicy}, and which ones hold, for the layers below that class. */
public record Accuracy(double tolerance, double oversampling, int width) {
  public static final Accuracy RECONSTRUCTION = new Accuracy(1e-3, 1.25, 0);
  public static final Accuracy CALIBRATION = new Accuracy(1e-6, 2, 0);

  /** Where it is bound, it holds for every purpose. */
  public static final ScopedValue<Accuracy> PER_CALL = ScopedValue.newInstance();

  private static volatile Accuracy processDefault = RECONSTRUCTION;

  /** What one command gets, depending on its tool. */
  public record ForCommand(Accuracy reconstruction, Accuracy calibration) {
    /** Takes those of the calling thread. */
    public static ForCommand current() {
      return new ForCommand(forReconstruction(), forCalibration());
    }

    /** Call this on the thread that is about to run the command. */
    public void install() {
      try (Arena arena = Arena.ofConfined()) {
        bartj_h.bartj_nufft_set_policies(
            reconstruction.toNative(arena), calibration.toNative(arena));
      }
    }
  }

  public static Accuracy forReconstruction() {
    return PER_CALL.orElse(processDefault);
  }

  public static Accuracy forCalibration() {
    return PER_CALL.orElse(CALIBRATION);
  }

  public static void setDefault(Accuracy accuracy) {
    processDefault = accuracy;
  }

  public MemorySegment toNative(Arena arena) {
    MemorySegment policy = bartj_nufft_policy.allocate(arena);
    bartj_nufft_policy.tolerance(policy, tolerance);
    bartj_nufft_policy.oversampling(policy, oversampling);
    bartj_nufft_policy.width(policy, width);
    return policy;
  }
}
