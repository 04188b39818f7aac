package io.github.bartj.internal.device;

import io.github.bartj.internal.backend.LibraryFft.Option;
import io.github.bartj.internal.device.DeviceBackend.Batch;
import io.github.bartj.internal.device.DeviceBackend.BatchedFft;
import io.github.bartj.internal.kernel.Primitives;
import io.github.bartj.internal.memory.Raw;
import io.github.bartj.internal.memory.View;
import io.github.bartj.internal.memory.Workspace;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.function.LongToDoubleFunction;
import org.jspecify.annotations.Nullable;

/**
 * Any transform of the public plan, on a device: plain batches in place on a contiguous array,
 * between two products that centre and scale it.
 */
public final class DeviceFft implements AutoCloseable {
  private static final int MOST_AXES_AT_ONCE = 3;
  private static final int NONE = -1;

  private final DeviceBackend device;
  private final Primitives math;
  private final long[] sizes;
  private final int[] axes;
  private final float scale;
  private final boolean inverse;

  /** The axis of which a real signal's spectrum has only half. */
  private final int halved;

  private final List<Pass> passes = new ArrayList<>();
  private final @Nullable View signalFactors;
  private final @Nullable View spectrumFactors;
  private final Workspace parts;

  /** A batch, and how often it runs at which step, since it can loop along only one axis. */
  private record Pass(BatchedFft batch, long repeats, long step) {}

  /** The sizes are the signal's, all sixteen. */
  public DeviceFft(
      DeviceBackend device, long[] sizes, int[] axes, double scale, Set<Option> options) {
    this.device = device;
    this.sizes = sizes.clone();
    this.axes = axes.clone();
    this.scale = (float) scale;
    math = device.primitives();
    inverse = options.contains(Option.INVERSE);
    halved = options.contains(Option.REAL) ? axes[0] : NONE;
    boolean centred = options.contains(Option.CENTRED);
    try (Workspace owner = new Workspace()) {
      planPasses(owner);
      if (halved != NONE) {
        signalFactors = factors(owner, centred, false, 1);
        spectrumFactors = factors(owner, centred, true, scale);
      } else {
        signalFactors = centred ? factors(owner, true, false, Math.sqrt(scale)) : null;
        spectrumFactors = signalFactors;
      }
      parts = owner.handOver();
    }
  }

  public DeviceBackend device() {
    return device;
  }

  /** The views may be strided and may overlap. */
  public synchronized void execute(View in, View out) {
    parts.checkOpen();
    try (Workspace owner = new Workspace()) {
      boolean direct =
          halved == NONE && out.isContiguous() && (out.coincides(in) || !out.overlaps(in));
      View work = direct ? out : Views.allocate(device, owner, sizes);
      load(work, in);
      for (Pass pass : passes) {
        for (long i = 0; i < pass.repeats; i++) {
          pass.batch.execute(work, i * pass.step);
        }
      }
      store(out, work);
    }
  }

  @Override
  public synchronized void close() {
    parts.close();
  }

  private void load(View work, View in) {
    if (signalFactors == null || spectrumFactors == null) {
      math.copy(work, in);
    } else if (halved == NONE) {
      math.multiply(work, in, signalFactors, false);
    } else if (inverse) {
      math.fill(work, 0, 0);
      math.multiply(half(work), in, spectrumFactors, false);
    } else {
      math.apply(work, in, Primitives.Function.REAL_PART);
      math.multiply(work, work, signalFactors, false);
    }
  }

  private void store(View out, View work) {
    if (signalFactors == null || spectrumFactors == null) {
      if (scale == 1) {
        math.copy(out, work);
      } else {
        math.scale(out, work, scale, 0);
      }
    } else if (halved != NONE && inverse) {
      math.multiply(work, work, signalFactors, false);
      math.apply(out, work, Primitives.Function.REAL_PART);
    } else {
      math.multiply(out, halved == NONE ? work : half(work), spectrumFactors, false);
    }
  }

  private View half(View work) {
    return Views.range(work, halved, 0, sizes[halved] / 2 + 1);
  }

  /** Takes each run of up to three transformed axes that only axes of size 1 interrupt. */
  private void planPasses(Workspace owner) {
    long inner = 1;
    for (int axis = 0; axis < View.AXES; ) {
      long[] run = new long[MOST_AXES_AT_ONCE];
      int rank = 0;
      for (; axis < View.AXES && rank < run.length; axis++) {
        if (sizes[axis] > 1 && isTransformed(axis)) {
          run[rank++] = sizes[axis];
        } else if (sizes[axis] > 1 && rank > 0) {
          break;
        } else {
          inner *= sizes[axis];
        }
      }
      if (rank > 0) {
        run = Arrays.copyOf(run, rank);
        passes.add(pass(run, inner, owner));
        inner *= Views.elements(run);
      }
    }
  }

  /** The batch is the longer of the loops below and above the transformed axes. */
  private Pass pass(long[] run, long inner, Workspace owner) {
    long block = inner * Views.elements(run);
    long outer = Views.elements(sizes) / block;
    boolean above = outer >= inner;
    Batch batch = new Batch(run, inner, above ? block : 1, above ? outer : inner, inverse);
    return new Pass(owner.own(device.planFft(batch)), above ? inner : outer, above ? 1 : block);
  }

  private boolean isTransformed(int axis) {
    return Arrays.stream(axes).anyMatch(other -> other == axis);
  }

  /** The product of one factor along each axis, so that only those are computed on the host. */
  private View factors(Workspace owner, boolean centred, boolean ofSpectrum, double gain) {
    long[] shape = new long[View.AXES];
    Arrays.setAll(shape, axis -> isTransformed(axis) ? sizes[axis] : 1);
    if (ofSpectrum && halved != NONE) {
      shape[halved] = sizes[halved] / 2 + 1;
    }
    View product = Views.allocate(device, owner, shape);
    math.fill(product, (float) gain, 0);
    for (int axis : axes) {
      long n = sizes[axis];
      long centre = centred ? n / 2 : 0;
      LongToDoubleFunction size = _ -> 1;
      // Expanding (j - c)(k - c) leaves c (j - c / 2) on one side and c (k - c / 2) on the other.
      LongToDoubleFunction turns = i -> Math.floorMod(centre * (2 * i - centre), 2 * n) / (2.0 * n);
      if (axis == halved) {
        // Here the spectrum starts at frequency 0, and going back it stands for its mirror too.
        turns = i -> ofSpectrum ? (double) (centre * i % n) / n : 0;
        size = i -> ofSpectrum && inverse && i > 0 && 2 * i < n ? 2 : 1;
      }
      multiplyAlong(product, axis, size, turns);
    }
    return product;
  }

  private void multiplyAlong(
      View product, int axis, LongToDoubleFunction size, LongToDoubleFunction turns) {
    long[] line = new long[axis + 1];
    Arrays.setAll(line, other -> other == axis ? product.size(axis) : 1);
    Views.Contents values =
        address -> {
          for (long i = 0; i < product.size(axis); i++) {
            double angle = (inverse ? -2 : 2) * Math.PI * turns.applyAsDouble(i);
            Raw.setComplex(
                address + i * View.ELEMENT,
                (float) (size.applyAsDouble(i) * Math.cos(angle)),
                (float) (size.applyAsDouble(i) * Math.sin(angle)));
          }
        };
    try (Workspace owner = new Workspace()) {
      math.multiply(product, product, Views.upload(device, owner, line, values), false);
    }
  }
}
