package io.github.bartj.fft;

import io.github.bartj.array.Axis;
import io.github.bartj.array.ComplexArray;
import io.github.bartj.array.Shape;
import io.github.bartj.internal.backend.LibraryFft;
import io.github.bartj.internal.backend.LibraryFft.Dimension;
import io.github.bartj.internal.backend.LibraryFft.Option;
import io.github.bartj.internal.device.DeviceBackend;
import io.github.bartj.internal.device.DeviceFft;
import io.github.bartj.internal.memory.Ledger;
import io.github.bartj.internal.memory.Parts;
import io.github.bartj.internal.memory.View;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A reusable plan for the discrete Fourier transform of arrays of one shape.
 *
 * <p>Along each chosen axis of size n it computes y[k] = s Σ x[j] exp(∓2πi (j − c)(k − c) / n). The
 * sign is − unless the plan is {@linkplain #inverse inverse}; c is 0 unless it is {@linkplain
 * #centred centred}; s is 1 unless it is {@linkplain #unitary unitary}. So, as in BART, an inverse
 * plan undoes a forward plan only if both are unitary.
 *
 * <pre>{@code
 * try (Fft toImage = Fft.of(kspace.shape(), Axis.spatial()).inverse().centred().unitary()) {
 *   toImage.execute(kspace, coilImages);
 * }
 * }</pre>
 *
 * <p>Each option returns a new plan, and a plan holds no native memory until it first runs. It then
 * keeps the library and the instruction-set level of that moment. Threads may share a plan.
 */
public final class Fft implements AutoCloseable {
  /** More layouts than a program alternates between; beyond it they are planned afresh. */
  private static final int MAX_LAYOUTS = 32;

  private final Shape shape;
  private final List<Axis> axes;
  private final Set<Option> options;
  private final boolean unitary;
  private final Shape spectrumShape;

  private volatile Layout[] layouts = {};
  private final List<DeviceFft> devicePlans = new ArrayList<>(0);
  private boolean closed;

  private Fft(Shape shape, List<Axis> axes, Set<Option> options, boolean unitary) {
    this.shape = shape;
    this.axes = axes;
    this.options = options;
    this.unitary = unitary;
    Axis first = axes.getFirst();
    this.spectrumShape =
        options.contains(Option.REAL) ? shape.with(first, shape.size(first) / 2 + 1) : shape;
  }

  /** Returns the plain forward transform along the given axes, of which there is at least one. */
  public static Fft of(Shape shape, Axis... axes) {
    if (axes.length == 0 || Integer.bitCount(Axis.mask(axes)) != axes.length) {
      throw new IllegalArgumentException(
          "name each axis to transform once, such as Axis.spatial(), not " + Arrays.toString(axes));
    }
    return new Fft(shape, List.of(axes), EnumSet.noneOf(Option.class), false);
  }

  /** Returns the transform in the other direction, which is this one's adjoint if not real. */
  public Fft inverse() {
    Set<Option> changed = EnumSet.copyOf(options);
    if (!changed.add(Option.INVERSE)) {
      changed.remove(Option.INVERSE);
    }
    return new Fft(shape, axes, changed, unitary);
  }

  /** Returns this transform with the origin of both domains at index ⌊n/2⌋, as in BART. */
  public Fft centred() {
    return with(Option.CENTRED);
  }

  /** Returns this transform scaled by 1/√n along each axis, so that it keeps the norm. */
  public Fft unitary() {
    return new Fft(shape, axes, options, true);
  }

  /**
   * Returns this transform for real signals. Going forward it reads only real parts, and going back
   * it writes imaginary parts of 0. Along the first named axis the spectrum holds only frequencies
   * 0 to ⌊n/2⌋, in that order even if the plan is centred.
   */
  public Fft real() {
    return with(Option.REAL);
  }

  /** Returns the transformed axes, in the order in which they were named. */
  public List<Axis> axes() {
    return axes;
  }

  /** Returns whether the plan is {@linkplain #inverse inverse}. */
  public boolean isInverse() {
    return options.contains(Option.INVERSE);
  }

  /** Returns whether the plan is {@linkplain #centred centred}. */
  public boolean isCentred() {
    return options.contains(Option.CENTRED);
  }

  /** Returns whether the plan is {@linkplain #unitary unitary}. */
  public boolean isUnitary() {
    return unitary;
  }

  /** Returns whether the plan is for {@linkplain #real real} signals. */
  public boolean isReal() {
    return options.contains(Option.REAL);
  }

  /** Returns the shape of the arrays that this plan reads. */
  public Shape inputShape() {
    return options.contains(Option.INVERSE) ? spectrumShape : shape;
  }

  /** Returns the shape of the arrays that this plan writes. */
  public Shape outputShape() {
    return options.contains(Option.INVERSE) ? shape : spectrumShape;
  }

  /** Returns the transform as a new array. */
  public ComplexArray execute(ComplexArray in) {
    in.shape().require(inputShape(), "the input");
    ComplexArray out = in.like(outputShape());
    try {
      return execute(in, out);
    } catch (RuntimeException | Error e) {
      out.close();
      throw e;
    }
  }

  /**
   * Writes the transform into {@code out} and returns it. Both may be any views, or the same array.
   * After the first call with given strides it allocates nothing, unless the two overlap without
   * being the same.
   */
  public ComplexArray execute(ComplexArray in, ComplexArray out) {
    in.shape().require(inputShape(), "the input");
    out.shape().require(outputShape(), "the output");
    View source = View.of(in);
    View target = View.of(out);
    if (target.repeats()) {
      throw new IllegalArgumentException(out + " is a broadcast view and cannot be an output");
    }
    source.buffer().requireSameDevice(target.buffer());
    source.buffer().acquire();
    try {
      target.buffer().acquire();
      try (var _ = Ledger.as(Fft.class)) {
        run(source, target);
      } finally {
        target.buffer().release();
      }
    } finally {
      source.buffer().release();
    }
    return out;
  }

  /** Returns the plain sum of the bytes in its parts, of which some are made on first use. */
  public long nbytes() {
    return new Parts(this).bytes();
  }

  /** Frees the plan once the calls that are using it have returned. Later calls throw. */
  @Override
  public synchronized void close() {
    closed = true;
    for (Layout layout : layouts) {
      layout.plan.close();
    }
    layouts = new Layout[0];
    devicePlans.forEach(DeviceFft::close);
  }

  @Override
  public String toString() {
    return "Fft of " + shape + " along " + axes + " " + options + (unitary ? ", unitary" : "");
  }

  private Fft with(Option option) {
    Set<Option> changed = EnumSet.copyOf(options);
    changed.add(option);
    return new Fft(shape, axes, changed, unitary);
  }

  private void run(View in, View out) {
    DeviceBackend device = DeviceBackend.of(in.buffer());
    if (device != null) {
      planOn(device).execute(in, out);
      return;
    }
    LibraryFft kept = find(in, out);
    if (kept == null) {
      kept = keep(in, out);
    }
    if (kept != null) {
      kept.execute(in.address(), out.address());
      return;
    }
    try (LibraryFft passing = plan(in, out)) {
      passing.execute(in.address(), out.address());
    }
  }

  private @Nullable LibraryFft find(View in, View out) {
    for (Layout layout : layouts) {
      if (layout.fits(in, out)) {
        return layout.plan;
      }
    }
    return null;
  }

  private synchronized DeviceFft planOn(DeviceBackend device) {
    requireOpen();
    for (DeviceFft plan : devicePlans) {
      if (plan.device().equals(device)) {
        return plan;
      }
    }
    int[] indices = axes.stream().mapToInt(Axis::index).toArray();
    devicePlans.add(new DeviceFft(device, shape.sizes(), indices, scale(), options));
    return devicePlans.getLast();
  }

  private void requireOpen() {
    if (closed) {
      throw new IllegalStateException(this + " is closed");
    }
  }

  private double scale() {
    return unitary ? 1 / Math.sqrt((double) shape.only(axes.toArray(new Axis[0])).elements()) : 1;
  }

  private synchronized @Nullable LibraryFft keep(View in, View out) {
    requireOpen();
    if (find(in, out) == null && layouts.length < MAX_LAYOUTS) {
      Layout[] more = Arrays.copyOf(layouts, layouts.length + 1);
      more[layouts.length] = new Layout(in.strides(), out.strides(), plan(in, out));
      layouts = more;
    }
    return find(in, out);
  }

  private LibraryFft plan(View in, View out) {
    List<Dimension> transformed = new ArrayList<>();
    List<Dimension> loops = new ArrayList<>();
    for (Axis axis : axes) {
      transformed.add(dimension(axis, in, out));
    }
    for (Axis axis : Axis.values()) {
      if (shape.size(axis) > 1 && !axes.contains(axis)) {
        loops.add(dimension(axis, in, out));
      }
    }
    return LibraryFft.of(transformed, loops, scale(), options.toArray(new Option[0]));
  }

  private Dimension dimension(Axis axis, View in, View out) {
    return new Dimension(shape.size(axis), in.stride(axis.index()), out.stride(axis.index()));
  }

  private record Layout(long[] inStrides, long[] outStrides, LibraryFft plan) {
    boolean fits(View in, View out) {
      for (int axis = 0; axis < View.AXES; axis++) {
        if (in.stride(axis) != inStrides[axis] || out.stride(axis) != outStrides[axis]) {
          return false;
        }
      }
      return true;
    }
  }
}
