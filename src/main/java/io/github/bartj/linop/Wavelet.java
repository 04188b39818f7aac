package io.github.bartj.linop;

import io.github.bartj.array.Axis;
import io.github.bartj.array.ComplexArray;
import io.github.bartj.array.Shape;
import io.github.bartj.internal.kernel.WaveletFilter;
import io.github.bartj.internal.kernel.WaveletTransforms;
import io.github.bartj.internal.memory.View;
import io.github.bartj.internal.memory.Viewed;
import io.github.bartj.internal.provider.Kernels;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The wavelet transform: a plan computes the bands, and this lays them out as BART does. */
final class Wavelet extends LinearOperator {
  private final WaveletFilter filter;
  private final WaveletLevel finest;
  private final ViewCache places;
  private ComplexArray[] bands = {};
  private WaveletTransforms.@Nullable Plan plan;

  private Wavelet(Shape shape, WaveletFilter filter, WaveletLevel finest) {
    super(shape, finest.flattened());
    this.filter = filter;
    this.finest = finest;
    places = new ViewCache(array -> places(finest, array).toArray(ComplexArray[]::new));
  }

  static LinearOperator of(Shape shape, WaveletFilter filter, Axis[] axes) {
    WaveletLevel finest = WaveletLevel.of(shape, shape, Axis.mask(axes), filter);
    if (finest == null) {
      throw new IllegalArgumentException(
          shape
              + " is too short for a wavelet of "
              + filter.taps()
              + " taps along "
              + Arrays.toString(axes));
    }
    return new Wavelet(shape, filter, finest);
  }

  @Override
  public String explain() {
    return super.explain()
        + " with "
        + filter
        + " along "
        + Arrays.toString(Axis.fromMask(finest.axes()));
  }

  @Override
  protected void forward(ComplexArray in, ComplexArray out) {
    plan(in).analyse(View.of(in));
    ComplexArray[] targets = places.all(out);
    for (int i = 0; i < bands.length; i++) {
      targets[i].copyFrom(bands[i]);
    }
  }

  @Override
  protected void backward(ComplexArray in, ComplexArray out) {
    WaveletTransforms.Plan transform = plan(in);
    ComplexArray[] sources = places.all(in);
    for (int i = 0; i < bands.length; i++) {
      bands[i].copyFrom(sources[i]);
    }
    transform.synthesise(View.of(out));
  }

  @Override
  protected void gram(ComplexArray in, ComplexArray out) {
    if (isIsometry()) {
      out.copyFrom(in);
    } else {
      plan(in).analyse(View.of(in));
      plan(in).synthesise(View.of(out));
    }
  }

  @Override
  boolean isIsometry() {
    return filter != WaveletFilter.CDF_44;
  }

  private WaveletTransforms.Plan plan(ComplexArray example) {
    if (plan != null && !bands[0].device().equals(example.device())) {
      plan.close();
      plan = null;
    }
    if (plan == null) {
      plan =
          own(
              Kernels.vector(WaveletTransforms.class, View.of(example))
                  .map(kernels -> kernels.plan(inputShape().sizes(), finest.axes(), filter))
                  .orElseGet(() -> new ComposedWavelet(example, inputShape(), finest, filter)));
      bands = bands(plan, finest, 0).toArray(ComplexArray[]::new);
    }
    return plan;
  }

  private static List<ComplexArray> bands(
      WaveletTransforms.Plan plan, WaveletLevel level, int depth) {
    WaveletLevel coarser = level.coarser();
    List<ComplexArray> all = coarser == null ? new ArrayList<>() : bands(plan, coarser, depth + 1);
    for (int high = coarser == null ? 0 : 1; high <= level.axes(); high++) {
      if ((high & ~level.axes()) == 0) {
        all.add(Viewed.array(ComplexArray.class, plan.band(depth, high), false));
      }
    }
    return all;
  }

  /** Where the bands lie in an array of coefficients, in the order of {@link #bands}. */
  private static List<ComplexArray> places(WaveletLevel level, ComplexArray flat) {
    ComplexArray lowest = unflatten(level, flat, 0, level.lowest());
    WaveletLevel coarser = level.coarser();
    List<ComplexArray> all =
        coarser == null ? new ArrayList<>(List.of(lowest)) : places(coarser, lowest);
    long end = flat.size(level.first());
    for (long at = level.length(level.lowest()); at < end; at += level.length(level.band())) {
      all.add(unflatten(level, flat, at, level.band()));
    }
    return all;
  }

  /** A view that spreads a run of positions along the level's first axis over all its axes. */
  private static ComplexArray unflatten(
      WaveletLevel level, ComplexArray flat, long from, Shape shape) {
    View view = View.of(flat);
    long[] strides = view.strides();
    long stride = view.stride(level.first().index());
    long address = view.address() + from * stride;
    for (Axis axis : Axis.fromMask(level.axes())) {
      strides[axis.index()] = stride;
      stride *= shape.size(axis);
    }
    return Viewed.array(
        ComplexArray.class, new View(view.buffer(), address, shape.sizes(), strides), false);
  }
}
