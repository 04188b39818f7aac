package io.github.bartj.linop;

import io.github.bartj.array.ArrayMath;
import io.github.bartj.array.Axis;
import io.github.bartj.array.ComplexArray;
import io.github.bartj.array.Shape;
import io.github.bartj.internal.kernel.WaveletFilter;
import io.github.bartj.internal.kernel.WaveletTransforms;
import io.github.bartj.internal.memory.View;
import io.github.bartj.internal.memory.Workspace;
import io.github.bartj.internal.provider.Kernels;
import java.util.ArrayList;
import java.util.List;

/** The wavelet transform from the array primitives, one pass over a band for each tap. */
final class ComposedWavelet implements WaveletTransforms.Plan {
  private record Tap(ComplexArray points, ComplexArray coefficients, float weight) {}

  /** Splits one axis into its low band and, after it, its high band. */
  private record Step(ComplexArray points, ComplexArray bands, List<Tap> taps) {}

  private record Level(ComplexArray bands, WaveletLevel geometry) {}

  private final List<Step> steps = new ArrayList<>();
  private final List<Level> levels = new ArrayList<>();
  private final View image;
  private final Workspace workspace;

  ComposedWavelet(ComplexArray example, Shape shape, WaveletLevel finest, WaveletFilter filter) {
    try (Workspace owner = new Workspace()) {
      ComplexArray points = owner.own(example.like(shape));
      image = View.of(points);
      for (WaveletLevel level = finest; level != null; level = level.coarser()) {
        for (Axis axis : Axis.fromMask(level.axes())) {
          Shape split = points.shape().with(axis, 2 * level.band().size(axis));
          ComplexArray bands = owner.own(example.like(split));
          steps.add(new Step(points, bands, taps(points, bands, axis, filter)));
          points = bands;
        }
        levels.add(new Level(points, level));
        points = band(levels.getLast(), 0);
      }
      workspace = owner.handOver();
    }
  }

  @Override
  public void analyse(View in) {
    Kernels.primitives(image).copy(image, in);
    for (int i = 0; i < steps.size(); i++) {
      Step step = steps.get(i);
      step.bands.fill(0, 0);
      for (int t = 0; t < step.taps.size(); t++) {
        Tap tap = step.taps.get(t);
        ArrayMath.combine(tap.coefficients, 1, tap.coefficients, tap.weight, tap.points);
      }
    }
  }

  @Override
  public void synthesise(View out) {
    for (int i = steps.size() - 1; i >= 0; i--) {
      Step step = steps.get(i);
      step.points.fill(0, 0);
      for (int t = 0; t < step.taps.size(); t++) {
        Tap tap = step.taps.get(t);
        ArrayMath.combine(tap.points, 1, tap.points, tap.weight, tap.coefficients);
      }
    }
    Kernels.primitives(image).copy(out, image);
  }

  @Override
  public View band(int depth, int highAxes) {
    return View.of(band(levels.get(depth), highAxes));
  }

  @Override
  public void close() {
    workspace.close();
  }

  private static ComplexArray band(Level level, int highAxes) {
    ComplexArray band = level.bands;
    for (Axis axis : Axis.fromMask(level.geometry.axes())) {
      long size = level.geometry.band().size(axis);
      long from = (highAxes & Axis.mask(axis)) == 0 ? 0 : size;
      band = band.range(axis, from, from + size);
    }
    return band;
  }

  /** Coefficient j takes point 2j + 1 − t with tap t. */
  private static List<Tap> taps(
      ComplexArray points, ComplexArray bands, Axis axis, WaveletFilter filter) {
    List<Tap> taps = new ArrayList<>();
    for (int tap = 0; tap < filter.taps(); tap++) {
      ComplexArray alternate = points.range(axis, 1 - tap % 2, points.size(axis), 2);
      for (int high = 0; high < 2; high++) {
        long from = tap / 2 + high * bands.size(axis) / 2;
        ComplexArray coefficients = bands.range(axis, from, from + alternate.size(axis));
        taps.add(new Tap(alternate, coefficients, filter.analysis(high == 1, tap)));
      }
    }
    return taps;
  }
}
