package io.github.bartj.internal.device;

import static java.lang.foreign.ValueLayout.JAVA_DOUBLE;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import io.github.bartj.internal.memory.Raw;
import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.SymbolLookup;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;

/**
 * A library with cuFINUFFT's symbols that computes the sums of its manual directly, on the
 * reference device's memory. Modes run from -⌊n/2⌋ upwards with the first axis fastest, and nothing
 * is scaled.
 */
final class DocumentedCuFinufft implements SymbolLookup {
  private static final int CUDA_FAILURE = 15;

  static final class Plan {
    int type;
    int sign;
    int channels;
    long[] modes = {};
    double oversampling;
    int gpu;
    long count;
    long[] angles = {};
    int sorts;
    boolean destroyed;
    boolean hasGrids = true;

    /** What release 2.4.1 allocates besides cuFFT's work area and a few numbers for each bin. */
    long bytes() {
      long cells = Math.min(channels, 8);
      for (long size : modes) {
        cells *= smoothAndEven((long) Math.ceil(oversampling * (double) size));
      }
      return 8 * cells + 2 * Integer.BYTES * count;
    }
  }

  final List<Plan> plans = new ArrayList<>();

  /** Release 2.3 has 2 here. */
  double defaultOversampling;

  boolean failsToSort;

  @Override
  @SuppressWarnings("restricted")
  public Optional<MemorySegment> find(String name) {
    FunctionDescriptor types = Objects.requireNonNull(CuFinufftLibrary.FUNCTIONS.get(name));
    String method = name.endsWith("opts") ? "defaults" : name.substring(name.indexOf('_') + 1);
    try {
      MethodHandle target = MethodHandles.lookup().bind(this, method, types.toMethodType());
      return Optional.of(Linker.nativeLinker().upcallStub(target, types, Arena.global()));
    } catch (ReflectiveOperationException e) {
      throw new AssertionError(e);
    }
  }

  void defaults(MemorySegment options) {
    Raw.ALL.set(JAVA_DOUBLE, options.address(), defaultOversampling);
    Raw.ALL.set(JAVA_INT, options.address() + 40, 1024);
    Raw.ALL.set(JAVA_INT, options.address() + 44, 1);
  }

  int makeplan(
      int type,
      int rank,
      MemorySegment modes,
      int sign,
      int channels,
      float tolerance,
      MemorySegment result,
      MemorySegment options) {
    Plan plan = new Plan();
    plan.type = type;
    plan.sign = sign;
    plan.channels = channels;
    plan.modes = Raw.ALL.asSlice(modes.address(), (long) rank * Long.BYTES).toArray(JAVA_LONG);
    plan.oversampling = Raw.ALL.get(JAVA_DOUBLE, options.address());
    plan.gpu = Raw.getInt(options.address() + 56);
    plans.add(plan);
    Raw.setLong(result.address(), plans.size());
    return tolerance < Math.ulp(1f) ? 26 : 0;
  }

  int setpts(
      MemorySegment handle,
      long count,
      MemorySegment x,
      MemorySegment y,
      MemorySegment z,
      long targets,
      MemorySegment s,
      MemorySegment t,
      MemorySegment u) {
    Plan plan = plan(handle);
    if (failsToSort) {
      plan.hasGrids = false;
      return CUDA_FAILURE;
    }
    plan.count = count;
    plan.angles = new long[] {x.address(), y.address(), z.address()};
    plan.sorts++;
    return targets == 0 && s.address() + t.address() + u.address() == 0 ? 0 : 21;
  }

  int execute(MemorySegment handle, MemorySegment samples, MemorySegment images) {
    Plan plan = plan(handle);
    if (!plan.hasGrids || plan.destroyed) {
      return CUDA_FAILURE;
    }
    long voxels = Views.elements(plan.modes);
    boolean toImage = plan.type == 1;
    long outputs = toImage ? voxels : plan.count;
    long inputs = toImage ? plan.count : voxels;
    for (long out = 0; out < outputs * plan.channels; out++) {
      double real = 0;
      double imaginary = 0;
      for (long in = 0; in < inputs; in++) {
        double angle = toImage ? angle(plan, out % outputs, in) : angle(plan, in, out % outputs);
        long at = (toImage ? samples : images).address() + 8 * (out / outputs * inputs + in);
        real += Raw.getFloat(at) * Math.cos(angle) - Raw.getFloat(at + 4) * Math.sin(angle);
        imaginary += Raw.getFloat(at) * Math.sin(angle) + Raw.getFloat(at + 4) * Math.cos(angle);
      }
      Raw.setComplex(
          (toImage ? images : samples).address() + 8 * out, (float) real, (float) imaginary);
    }
    return 0;
  }

  int destroy(MemorySegment handle) {
    plan(handle).destroyed = true;
    return 0;
  }

  private Plan plan(MemorySegment handle) {
    return plans.get((int) handle.address() - 1);
  }

  private static long smoothAndEven(long least) {
    for (long size = least + least % 2; ; size += 2) {
      long rest = size;
      for (int factor : new int[] {2, 3, 5}) {
        while (rest % factor == 0) {
          rest /= factor;
        }
      }
      if (rest == 1) {
        return size;
      }
    }
  }

  private static double angle(Plan plan, long voxel, long sample) {
    double sum = 0;
    long rest = voxel;
    for (int axis = 0; axis < plan.modes.length; rest /= plan.modes[axis++]) {
      long mode = rest % plan.modes[axis] - plan.modes[axis] / 2;
      sum += (double) mode * Raw.getFloat(plan.angles[axis] + 4 * sample);
    }
    return plan.sign < 0 ? -sum : sum;
  }
}
