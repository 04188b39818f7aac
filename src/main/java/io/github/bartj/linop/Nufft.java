package io.github.bartj.linop;

import io.github.bartj.array.Axis;
import io.github.bartj.array.ComplexArray;
import io.github.bartj.array.Device;
import io.github.bartj.array.Shape;
import io.github.bartj.fft.NufftPolicy;
import io.github.bartj.internal.device.DeviceBackend;
import io.github.bartj.internal.kernel.NufftEngine;
import io.github.bartj.internal.kernel.NufftEngine.Problem;
import io.github.bartj.internal.memory.Ledger;
import io.github.bartj.internal.memory.View;
import io.github.bartj.internal.memory.Viewed;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The non-uniform Fourier transform, in BART's convention. The sample at k, in cycles per field of
 * view, is Σ x(j) exp(−2πi k·(j − ⌊n/2⌋) / n) / √voxels: on the grid, the centred unitary FFT.
 *
 * <p>Along an axis beyond the third, a trajectory of size 1 serves every image, such as every
 * coil's; one of the image's size gives each image its own; and where only the trajectory has
 * several positions, all of them sample the same image.
 *
 * <p>It is planned for the trajectory's {@linkplain Trajectory#device device}, and again when it is
 * first applied on another.
 */
public final class Nufft extends LinearOperator {
  /** The most samples in one frame. */
  public static final int MAX_SAMPLES = 1 << 30;

  /** How an axis takes part. The engines want them in this order, fastest first. */
  private enum Role {
    SAMPLE,
    CHANNEL,
    FRAME
  }

  final Trajectory trajectory;
  final NufftPolicy policy;

  private final Role[] roles = new Role[View.AXES];
  private final Map<Device, Nufft> elsewhere = new HashMap<>();
  private final Problem problem;
  private final NufftEngine engine;
  private final @Nullable ComplexArray stagedImage;
  private final @Nullable ComplexArray stagedSamples;

  private Nufft(
      Trajectory trajectory, ComplexArray cycles, Shape image, Shape kspace, NufftPolicy policy) {
    super(image, kspace);
    long[] counts = {1, 1, 1};
    for (int axis = 0; axis < View.AXES; axis++) {
      roles[axis] =
          axis < 3 || image.size(axis) == 1
              ? Role.SAMPLE
              : cycles.shape().size(axis) == 1 ? Role.CHANNEL : Role.FRAME;
      counts[roles[axis].ordinal()] *= kspace.size(axis);
    }
    if (counts[0] > MAX_SAMPLES) {
      throw new IllegalArgumentException("a frame has " + counts[0] + " samples; the most is 2^30");
    }
    this.trajectory = own(trajectory.share());
    try (ComplexArray staged = stage(cycles.shape(), Device.cpu())) {
      View ordered = View.of(staged == null ? cycles : staged.copyFrom(cycles));
      problem =
          new Problem(
              Arrays.stream(image.sizes(), 0, 3).mapToInt(Math::toIntExact).toArray(),
              ordered.address(),
              (int) counts[0],
              Math.toIntExact(counts[Role.FRAME.ordinal()]),
              Math.toIntExact(counts[Role.CHANNEL.ordinal()]),
              policy.tolerance(),
              policy.oversampling(),
              policy.kernelWidth());
      engine = own(planEngine(ordered));
    }
    stagedImage = ownedStage(image);
    stagedSamples = ownedStage(kspace);
    this.policy = policy;
  }

  /** Returns the transform of images of this shape, under the default policy. */
  public static Nufft of(Trajectory trajectory, Shape image) {
    return of(trajectory, image, NufftPolicy.getDefault());
  }

  /** Returns the transform of images of this shape. */
  public static Nufft of(Trajectory trajectory, Shape image, NufftPolicy policy) {
    Shape kspace = trajectory.samples().broadcast(image.without(Axis.spatial()));
    try (var _ = Ledger.as(Nufft.class);
        ComplexArray cycles = trajectory.cycles(image)) {
      return new Nufft(trajectory, cycles, image, kspace, policy);
    }
  }

  /**
   * Returns what computes it: {@code batched}, {@code finufft}, {@code cufinufft} or {@code bart}.
   */
  public String engine() {
    return engine.name();
  }

  /** Returns the tolerance that was planned: the policy's, or the nearest that can be reached. */
  public double tolerance() {
    return engine.tolerance();
  }

  @Override
  public String explain() {
    return super.explain() + String.format(Locale.ROOT, " on %s to %.1e", engine(), tolerance());
  }

  @Override
  protected void forward(ComplexArray in, ComplexArray out) {
    transform(true, in, stagedImage, out, stagedSamples);
  }

  @Override
  protected void backward(ComplexArray in, ComplexArray out) {
    transform(false, in, stagedSamples, out, stagedImage);
  }

  /** The samples in the engine's order, if that is not a contiguous array's. */
  @Nullable ComplexArray stagedSamples() {
    return stagedSamples;
  }

  /** Transforms between an image and {@link #stagedSamples}, which spares a copy of them. */
  void runOnStage(Direction direction, ComplexArray image, ComplexArray stage) {
    if (direction == Direction.FORWARD) {
      transform(true, image, stagedImage, stage, null);
    } else {
      transform(false, stage, null, image, stagedImage);
    }
  }

  private void transform(
      boolean forward,
      ComplexArray in,
      @Nullable ComplexArray inStage,
      ComplexArray out,
      @Nullable ComplexArray outStage) {
    if (!in.device().equals(trajectory.device())) {
      Direction direction = forward ? Direction.FORWARD : Direction.ADJOINT;
      elsewhere.computeIfAbsent(in.device(), this::planOn).run(direction, in, out);
      return;
    }
    long source = View.of(inStage == null ? in : inStage.copyFrom(in)).address();
    long target = View.of(outStage == null ? out : outStage).address();
    for (int frame = 0; frame < problem.frames(); frame++) {
      long from = source + frame * (in.nbytes() / problem.frames());
      long to = target + frame * (out.nbytes() / problem.frames());
      if (forward) {
        engine.forward(frame, to, from);
      } else {
        engine.adjoint(frame, to, from);
      }
    }
    if (outStage != null) {
      out.copyFrom(outStage);
    }
  }

  private NufftEngine planEngine(View coordinates) {
    try (ComplexArray example = trajectory.device().allocate(Shape.of())) {
      DeviceBackend device = DeviceBackend.of(View.of(example).buffer());
      return device == null ? NufftEngines.plan(problem, coordinates) : device.planNufft(problem);
    }
  }

  private Nufft planOn(Device device) {
    try (Trajectory moved = trajectory.to(device)) {
      return own(of(moved, inputShape(), policy));
    }
  }

  private @Nullable ComplexArray ownedStage(Shape shape) {
    ComplexArray stage = stage(shape, trajectory.device());
    return stage == null ? null : own(stage);
  }

  /**
   * An array whose axes lie in memory in the order of their roles, unless a contiguous one's do.
   */
  private @Nullable ComplexArray stage(Shape shape, Device device) {
    Axis[] order = shape.axes();
    Arrays.sort(order, Comparator.comparing(axis -> roles[axis.index()]));
    if (Arrays.equals(order, shape.axes())) {
      return null;
    }
    long[] strides = new long[View.AXES];
    long stride = View.ELEMENT;
    for (Axis axis : order) {
      strides[axis.index()] = stride;
      stride *= shape.size(axis);
    }
    View memory = View.of(device.allocate(shape));
    return Viewed.array(
        ComplexArray.class,
        new View(memory.buffer(), memory.address(), shape.sizes(), strides),
        true);
  }
}
