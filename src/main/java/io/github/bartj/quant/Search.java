package io.github.bartj.quant;

import io.github.bartj.array.Axis;
import io.github.bartj.array.ComplexArray;
import io.github.bartj.quant.lanes.Row;
import io.github.bartj.quant.lanes.Rows;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.stream.DoubleStream;

/**
 * The coarse search from which a fit starts. Each point of a grid stands for all the signals that
 * its amplitudes can give, and scores what those explain of the data.
 */
final class Search {
  private static final int POINTS = 600;
  private static final int MOST_PER_PARAMETER = 32;
  private static final int MOST_FREQUENCIES = 512;

  /** Magnitudes are not linear in a second amplitude, so its ratio to the first is searched. */
  private static final double[] RATIOS = {-2, -1, 0.25, 0.5, 1, 1.5, 2.5, 4};

  /** Rates of gradient echoes, times the span of the echo times. */
  private static final double[] DECAYS = {0.03, 0.15, 0.4, 0.9, 2};

  private final Grid grid;
  private final Span[] spans;
  private boolean crossesZero;

  Search(SignalModel model, boolean magnitudes) {
    List<Parameter> parameters = model.parameters();
    grid = new Grid(trials(model, magnitudes));
    spans = new Span[grid.size()];
    Arrays.setAll(spans, _ -> new Span());
    try (ComplexArray maps = grid.maps(_ -> true)) {
      if (magnitudes) {
        add(model, maps, true);
        return;
      }
      int[] amplitudes =
          parameters.stream()
              .filter(Parameter::isAmplitude)
              .mapToInt(parameters::indexOf)
              .toArray();
      for (int alone : amplitudes) {
        for (int p : amplitudes) {
          maps.slice(Axis.COEFFICIENT, p).fill(p == alone ? 1 : 0, 0);
        }
        add(model, maps, false);
      }
    }
  }

  Grid grid() {
    return grid;
  }

  /** Whether some signal changes its sign, which its magnitudes hide. */
  boolean crossesZero() {
    return crossesZero;
  }

  /** The energy of the data that the best amplitudes explain at a point. */
  private float[] score(Rows rows, Row[] data, int point) {
    float[] score = rows.affine(0, Rows.ZEROS, 0);
    for (double[] direction : spans[point].directions()) {
      float[] share = rows.affine(0, Rows.ZEROS, 0);
      for (int i = 0; i < direction.length; i++) {
        if (direction[i] != 0) {
          rows.combine(
              share,
              1,
              share,
              direction[i],
              i % 2 == 0 ? data[i / 2].real() : data[i / 2].imaginary());
        }
      }
      rows.addProduct(score, 1, share, share);
    }
    return score;
  }

  /** Returns the highest score among some points, and sets which point has it. */
  float[] best(Rows rows, Row[] data, int from, int to, float[] winner) {
    float[] best = rows.affine(0, Rows.ZEROS, -1);
    int mark = rows.mark();
    for (int point = from; point < to; point++) {
      float[] score = score(rows, data, point);
      float[] lead = rows.combine(1, score, -1, best);
      rows.choose(best, lead, score, best);
      rows.choose(winner, lead, rows.affine(0, Rows.ZEROS, point), winner);
      rows.release(mark);
    }
    return best;
  }

  /** Sets the parameters to each voxel's best point. */
  void start(Rows rows, Row[] data, Row[] values) {
    float[] winner = rows.affine(0, Rows.ZEROS, 0);
    var _ = best(rows, data, 0, spans.length, winner);
    for (int lane = 0; lane < Rows.WIDTH; lane++) {
      double[] point = grid.point((int) winner[lane]);
      for (int p = 0; p < point.length; p++) {
        values[p].real()[lane] = (float) point[p];
      }
    }
  }

  private void add(SignalModel model, ComplexArray maps, boolean magnitudes) {
    try (ComplexArray signals = model.signals(maps)) {
      float[] parts = signals.toFloatArray();
      for (int point = 0; point < spans.length; point++) {
        double[] curve = Span.curve(parts, spans.length, point, 0, model.echoes());
        for (int i = 2; i < curve.length; i += 2) {
          crossesZero |= curve[i] * curve[i - 2] + curve[i + 1] * curve[i - 1] < 0;
        }
        var _ = spans[point].add(magnitudes ? Span.magnitudes(curve) : curve, !magnitudes);
      }
    }
  }

  private static double[][] trials(SignalModel model, boolean magnitudes) {
    List<Parameter> parameters = model.parameters();
    long searched = parameters.stream().filter(Search::isBounded).count();
    int each =
        Math.clamp((long) Math.pow(POINTS, 1.0 / Math.max(1, searched)), 1, MOST_PER_PARAMETER);
    SignalModel.Field field = magnitudes ? null : model.field().orElse(null);
    double[][] trials = new double[parameters.size()][];
    int amplitudes = 0;
    for (int p = 0; p < trials.length; p++) {
      Parameter one = parameters.get(p);
      if (one.isAmplitude()) {
        trials[p] = magnitudes && ++amplitudes == 2 ? RATIOS : new double[] {one.start()};
      } else if (!isBounded(one) && (field == null || p < trials.length - 1)) {
        trials[p] = new double[] {one.start()};
      } else if (field == null) {
        trials[p] = Grid.inside(one.lower(), one.upper(), each);
      } else if (p < trials.length - 1) {
        trials[p] =
            DoubleStream.of(DECAYS)
                .map(decay -> Math.clamp(decay / field.span(), one.lower(), one.upper()))
                .toArray();
      } else {
        // To tell water from fat, the grid's own error must be below the difference in their
        // misfits.
        double cycles = (one.upper() - one.lower()) * field.span();
        if (cycles > MOST_FREQUENCIES / 4.0) {
          throw new IllegalArgumentException(
              String.format(
                  Locale.ROOT,
                  "over these echoes the range of B0 holds %.0f cycles, and a fit searches at most %d; give the times in seconds, or narrower bounds",
                  cycles,
                  MOST_FREQUENCIES / 4));
        }
        int count =
            Math.clamp((long) (cycles * (field.fatShift() > 0 ? 24 : 8)), 2, MOST_FREQUENCIES);
        trials[p] =
            DoubleStream.of(Grid.inside(0, one.upper() - one.lower(), count))
                .map(f -> one.lower() + f)
                .toArray();
      }
    }
    return trials;
  }

  private static boolean isBounded(Parameter parameter) {
    return Double.isFinite(parameter.upper() - parameter.lower());
  }
}
