package io.github.bartj.quant;

import io.github.bartj.array.ArrayMath;
import io.github.bartj.array.Axis;
import io.github.bartj.array.ComplexArray;
import io.github.bartj.array.Shape;
import io.github.bartj.internal.memory.Ledger;
import io.github.bartj.internal.parallel.Pool;
import io.github.bartj.quant.lanes.Voxels;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Fits a signal model to each voxel by least squares, within the parameters' bounds.
 *
 * {@snippet :
 * ParameterMaps maps = VoxelFit.of(SpinEchoDecay.of(0.01, 0.02, 0.04, 0.08), images).run();
 * ComplexArray t2 = maps.get("T2");
 * }
 *
 * <p>It needs no start and no scale: a coarse search finds the one, and each voxel gives the other.
 * The maps are finite, and 0 where the images are. With water and fat, the off-resonance starts
 * from a smooth map, which keeps the two from swapping.
 */
public final class VoxelFit {
  private final SignalModel model;
  private final ComplexArray images;
  private final Map<Integer, Consumer<ComplexArray>> known = new HashMap<>();
  private @Nullable ComplexArray basis;
  private boolean magnitudes;

  private VoxelFit(SignalModel model, ComplexArray images) {
    this.model = model;
    this.images = images;
  }

  /**
   * Starts a fit of images whose contrasts lie along {@link Axis#ECHO}. If they are real and
   * nowhere negative, they are taken as magnitudes. Arrays are read by {@link #run}, and stay the
   * caller's.
   */
  public static VoxelFit of(SignalModel model, ComplexArray images) {
    return new VoxelFit(model, images);
  }

  /** Fits the model's magnitudes to those of the images, whose phases may then be anything. */
  public VoxelFit magnitudes() {
    magnitudes = true;
    return this;
  }

  /**
   * Says that the images are coefficients along {@link Axis#COEFFICIENT} in an orthonormal basis,
   * such as {@link SignalDictionary#basis}.
   */
  public VoxelFit basis(ComplexArray temporalBasis) {
    basis = temporalBasis;
    return this;
  }

  /** Holds a parameter at a measured map, such as B1. The map repeats along its axes of size 1. */
  public VoxelFit known(String parameter, ComplexArray map) {
    map.shape()
        .requireBroadcastsTo(Voxels.grid(images.shape()), "the map of " + parameter, "the images");
    return hold(
        parameter,
        out -> {
          ArrayMath.requireFinite(map, "the map of " + parameter);
          try (ComplexArray near = map.to(out.device())) {
            out.copyFrom(near);
          }
        });
  }

  /** Holds a parameter at one value. */
  public VoxelFit known(String parameter, double value) {
    var _ = Protocol.finite("value of " + parameter, value);
    return hold(parameter, out -> out.fill(value, 0));
  }

  /**
   * Returns the maps. Interrupting the thread cancels it.
   *
   * @throws IllegalArgumentException if the echoes cannot determine the parameters
   */
  public ParameterMaps run() {
    if (magnitudes && basis != null) {
      throw new IllegalArgumentException("the coefficients of a basis have no magnitudes to fit");
    }
    SignalModel fitted = basis == null ? model : model.inBasis(basis);
    List<Parameter> parameters = model.parameters();
    try (var _ = Ledger.phase("voxel-wise fit", VoxelFit.class);
        Voxels data = Voxels.of(fitted.requireImages(images, basis != null));
        Voxels maps =
            Voxels.allocate(
                images.shape().without(Axis.ECHO).with(Axis.COEFFICIENT, parameters.size()))) {
      for (int p = 0; p < parameters.size(); p++) {
        double start = parameters.get(p).start();
        known
            .getOrDefault(p, out -> out.fill(start, 0))
            .accept(maps.array().slice(Axis.COEFFICIENT, p));
      }
      Pool.alone(() -> fit(fitted, data, maps));
      try (ComplexArray result = maps.array().to(images.device())) {
        return ParameterMaps.of(model, result);
      }
    }
  }

  private VoxelFit hold(String parameter, Consumer<ComplexArray> writer) {
    if (model.parameter(parameter).isAmplitude()) {
      throw new IllegalArgumentException("the amplitude " + parameter + " is always fitted");
    }
    known.put(model.indexOf(parameter), writer);
    return this;
  }

  private void fit(SignalModel fitted, Voxels data, Voxels maps) {
    boolean sizesOnly = magnitudes || (basis == null && data.holdsMagnitudes());
    boolean[] varied = new boolean[maps.channels()];
    for (int p = 0; p < varied.length; p++) {
      varied[p] = !known.containsKey(p);
    }
    int last = varied.length - 1;
    boolean hasField = fitted.field().isPresent();
    double fatShift = fitted.field().map(SignalModel.Field::fatShift).orElse(0.0);
    if (sizesOnly && fatShift > 0) {
      throw new IllegalArgumentException(
          "magnitudes cannot tell water from fat; the images must be complex");
    }
    varied[last] &= !(sizesOnly && hasField);
    requireDetermined(fitted, varied, sizesOnly);
    // The search cannot follow a field that differs from voxel to voxel, and the rest is benign.
    Search search = hasField && !sizesOnly && !varied[last] ? null : new Search(fitted, sizesOnly);
    if (search != null && fatShift > 0) {
      SmoothField.estimate(search, fatShift, data, maps);
      search = null;
    }
    FitWorker.Job job = new FitWorker.Job(fitted, data, maps, sizesOnly, varied, search);
    data.forTiles(rows -> new FitWorker(job, rows));
  }

  /** Too few echoes, or repeated ones, leave a derivative that the others explain. */
  private static void requireDetermined(SignalModel model, boolean[] varied, boolean magnitudes) {
    List<Parameter> parameters = model.parameters();
    Shape shape = Shape.of().with(Axis.COEFFICIENT, varied.length);
    int echoes = model.echoes();
    double[] point =
        IntStream.range(0, varied.length)
            .mapToDouble(p -> varied[p] ? parameters.get(p).offStart(p) : parameters.get(p).start())
            .toArray();
    try (ComplexArray maps = ComplexArray.ofReal(shape, point);
        ComplexArray signals = maps.like(model.signalShape(maps));
        ComplexArray jacobian = maps.like(shape.with(Axis.ECHO, echoes))) {
      model.evaluate(maps, signals, jacobian);
      if (magnitudes) {
        try (ComplexArray sizes = ArrayMath.abs(signals);
            ComplexArray phases = ArrayMath.divide(signals, sizes)) {
          ArrayMath.real(jacobian, ArrayMath.multiplyConjugate(jacobian, jacobian, phases));
        }
      }
      float[] slopes = jacobian.toFloatArray();
      Span span = new Span();
      for (int p = 0; p < varied.length; p++) {
        Parameter one = parameters.get(p);
        if (varied[p]
            && !span.add(
                Span.curve(slopes, 1, 0, p * echoes, echoes), !magnitudes && !one.isReal())) {
          throw new IllegalArgumentException(
              "these "
                  + echoes
                  + (magnitudes ? " magnitudes" : " samples")
                  + " of a voxel cannot determine "
                  + one.name()
                  + "; measure more contrasts, or give a parameter as known");
        }
      }
    }
  }
}
