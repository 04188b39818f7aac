package io.github.bartj.quant;

import io.github.bartj.quant.lanes.Formula;
import io.github.bartj.quant.lanes.Row;
import io.github.bartj.quant.lanes.Rows;
import io.github.bartj.quant.lanes.TileFit;
import io.github.bartj.quant.lanes.Voxels;
import java.util.List;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;

/** One thread's share of a {@link VoxelFit}. */
final class FitWorker implements LongConsumer {
  private static final TileFit.Damping DAMPING = new TileFit.Damping(1e-3, 0.2, 8, null);
  private static final int MOST_STEPS = 50;

  /**
   * @param maps the result. It comes with the known parameters, and without a search with the
   *     starts of all.
   */
  record Job(
      SignalModel model,
      Voxels images,
      Voxels maps,
      boolean magnitudes,
      boolean[] varied,
      @Nullable Search search) {}

  private final Job job;
  private final Rows rows;
  private final TileFit fit;
  private final boolean[] amplitudes;
  private final Row sample = Row.create(true);

  FitWorker(Job job, Rows rows) {
    this.job = job;
    this.rows = rows;
    List<Parameter> parameters = job.model.parameters();
    boolean[] complex = new boolean[parameters.size()];
    amplitudes = new boolean[complex.length];
    for (int p = 0; p < complex.length; p++) {
      complex[p] = !job.magnitudes && !parameters.get(p).isReal();
      amplitudes[p] = parameters.get(p).isAmplitude();
    }
    Formula formula = Formula.of(job.model);
    fit =
        new TileFit(
            rows,
            job.magnitudes ? formula.magnitudes() : formula,
            !job.magnitudes,
            complex,
            job.varied,
            new Bounds(parameters, job.varied));
  }

  @Override
  public void accept(long first) {
    float[] peak = loadScaled(first);
    Row[] values = fit.values();
    for (Row value : values) {
      value.set(Row.ZERO);
    }
    if (Rows.largestMagnitude(peak) > 0) {
      if (job.search != null) {
        job.search.start(rows, fit.data(), values);
      }
      for (int p = 0; p < values.length; p++) {
        if (job.search == null || !job.varied[p]) {
          job.maps.load(values[p], first, p);
        }
      }
      fit.step(amplitudes);
      fit.descend(DAMPING, MOST_STEPS);
      if (job.magnitudes && job.search != null && job.search.crossesZero()) {
        tryOtherSign();
      }
    }
    for (int p = 0; p < values.length; p++) {
      sample.set(Row.ZERO);
      sample.set(rows, peak, amplitudes[p] ? values[p].times(rows, Row.ofReal(peak)) : values[p]);
      job.maps.store(new Row(finite(sample.real()), finite(sample.imaginary())), first, p);
    }
  }

  private float[] finite(float[] x) {
    return rows.clamp(x, -Float.MAX_VALUE, Float.MAX_VALUE);
  }

  /** Divides each voxel by its peak, so that the data's units do not matter, and returns that. */
  private float[] loadScaled(long first) {
    Row[] data = fit.data();
    Row[] raw = new Row[data.length];
    for (int echo = 0; echo < data.length; echo++) {
      raw[echo] = new Row(rows.take(), rows.take());
      job.images.load(raw[echo], first, echo);
    }
    float[] peak = Row.peak(rows, raw);
    float[] divisor = rows.choose(peak, peak, Rows.ONES);
    int mark = rows.mark();
    for (int echo = 0; echo < data.length; echo++) {
      Row scaled =
          new Row(
              rows.divide(raw[echo].real(), divisor), rows.divide(raw[echo].imaginary(), divisor));
      data[echo].set(job.magnitudes ? Row.ofReal(scaled.magnitude(rows)) : scaled);
      rows.release(mark);
    }
    return peak;
  }

  /**
   * The least magnitude may lie on either side of the zero crossing, and each side has a minimum of
   * its own. A full step towards the negated sample crosses over.
   */
  private void tryOtherSign() {
    Row[] values = fit.values();
    float[] misfit = fit.misfit().clone();
    Row[] before = new Row[values.length];
    for (int p = 0; p < values.length; p++) {
      before[p] = Row.ofReal(values[p].real().clone());
    }
    int[] least = new int[Rows.WIDTH];
    Row[] data = fit.data();
    for (int echo = 1; echo < data.length; echo++) {
      for (int lane = 0; lane < least.length; lane++) {
        least[lane] = data[echo].real()[lane] < data[least[lane]].real()[lane] ? echo : least[lane];
      }
    }
    negate(least);
    fit.step(false);
    negate(least);
    fit.descend(DAMPING, MOST_STEPS);
    float[] worse = rows.choose(rows.combine(1, misfit, -1, fit.misfit()), Rows.ZEROS, Rows.ONES);
    for (int p = 0; p < values.length; p++) {
      values[p].set(rows, worse, before[p]);
    }
  }

  private void negate(int[] echoes) {
    for (int lane = 0; lane < echoes.length; lane++) {
      fit.data()[echoes[lane]].real()[lane] *= -1;
    }
  }
}
