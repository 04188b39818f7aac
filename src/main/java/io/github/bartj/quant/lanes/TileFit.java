package io.github.bartj.quant.lanes;

import io.github.bartj.internal.parallel.Cancellation;
import io.github.bartj.quant.lanes.Linearisation.Unknown;
import java.util.Arrays;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The least-squares fit of one tile of voxels. Parameters that start finite stay so. */
public final class TileFit {
  /** A step that promises less than this share of the misfit cannot be told from rounding. */
  private static final double SETTLED = 1e-6;

  /** The misfit that rounding leaves of each sample, if the largest is about 1. */
  private static final double ROUNDING = 1e-14;

  /** Keeps parameters where they are allowed. */
  public interface Limits {
    void project(Rows rows, Row[] values);

    /** 0 where a real part rests on a bound against which the descent pushes it, and else 1. */
    default float[] movable(Rows rows, int parameter, float[] value, float[] descent) {
      return Rows.ONES;
    }
  }

  /**
   * The damping of Levenberg and Marquardt: its first weight, and the factors after a step that is
   * taken and one that is refused.
   *
   * @param scales the unit in which each parameter is damped. Without them the curvature gives it,
   *     and the fit ends once every voxel has settled; the largest sample must then be about 1.
   */
  public record Damping(double first, double taken, double refused, double @Nullable [] scales) {}

  private final Rows rows;
  private final Formula formula;
  private final Limits limits;
  private final Row[] data;
  private final Row[] values;
  private final Row[] trial;
  private final Linearisation here;
  private final Linearisation there;

  /** Of each parameter it takes whether it is complex, and whether it is fitted. */
  public TileFit(
      Rows rows,
      Formula formula,
      boolean complexData,
      boolean[] complex,
      boolean[] varied,
      Limits limits) {
    this.rows = rows;
    this.formula = formula;
    this.limits = limits;
    data =
        IntStream.range(0, formula.echoes())
            .mapToObj(_ -> Row.create(complexData))
            .toArray(Row[]::new);
    values = create(complex);
    trial = create(complex);
    here = new Linearisation(rows, values, varied);
    there = new Linearisation(rows, values, varied);
  }

  private static Row[] create(boolean[] complex) {
    return IntStream.range(0, complex.length)
        .mapToObj(p -> Row.create(complex[p]))
        .toArray(Row[]::new);
  }

  /** The samples by echo, for the caller to fill. */
  public Row[] data() {
    return data;
  }

  /** The parameters, for the caller to set and to read. */
  public Row[] values() {
    return values;
  }

  /** The misfit that {@link #descend} left. */
  public float[] misfit() {
    return here.misfit();
  }

  /**
   * Takes a full Gauss-Newton step.
   *
   * @param shortest whether an unknown on which no signal depends becomes 0, as it does in the
   *     shortest solution for the new parameters
   */
  public void step(boolean shortest) {
    step(here, shortest);
  }

  /** Takes a full step in some parameters alone. It is exact if the signal is linear in them. */
  public void step(boolean[] varied) {
    step(new Linearisation(rows, values, varied), false);
  }

  /** Takes damped steps, each only in the lanes where it lowers the misfit. */
  public void descend(Damping damping, int steps) {
    int outer = rows.mark();
    float[] weight = rows.affine(damping.first, Rows.ONES, 0);
    double[] scales = damping.scales;
    int mark = rows.mark();
    here.measure(formula, values, data);
    for (int round = 0; round < steps; round++) {
      Cancellation.check("the fit");
      float[][] step =
          here.step(
              i ->
                  scales == null
                      ? rows.multiply(weight, here.curvature(i))
                      : rows.affine(
                          Math.pow(scales[here.unknowns.get(i).parameter()], -2), weight, 0),
              this::movable);
      if (scales == null && hasSettled(step)) {
        break;
      }
      propose(here, step, false);
      there.measure(formula, trial, data);
      float[] gain =
          rows.multiply(rows.combine(1, here.misfit(), -1, there.misfit()), isFinite(trial));
      accept(gain);
      here.adopt(gain, there);
      rows.choose(
          weight,
          gain,
          rows.affine(damping.taken, weight, 0),
          rows.affine(damping.refused, weight, 0));
      rows.release(mark);
    }
    rows.release(outer);
  }

  private void step(Linearisation system, boolean shortest) {
    int mark = rows.mark();
    system.measure(formula, values, data);
    propose(system, system.step(_ -> Rows.ZEROS, _ -> Rows.ONES), shortest);
    accept(rows.multiply(isFinite(trial), rows.isFinite(system.misfit())));
    rows.release(mark);
  }

  private float[] movable(int i) {
    Unknown unknown = here.unknowns.get(i);
    return unknown.imaginary()
        ? Rows.ONES
        : limits.movable(rows, unknown.parameter(), unknown.of(values), here.descent(i));
  }

  private boolean hasSettled(float[][] step) {
    float[] excess = rows.affine(-SETTLED, here.misfit(), -ROUNDING * data.length);
    for (int i = 0; i < step.length; i++) {
      rows.addProduct(excess, 1, step[i], here.descent(i));
    }
    return Arrays.equals(rows.choose(excess, Rows.ONES, Rows.ZEROS), Rows.ZEROS);
  }

  private void propose(Linearisation system, float[][] step, boolean shortest) {
    for (int p = 0; p < values.length; p++) {
      trial[p].set(values[p]);
    }
    for (int i = 0; i < step.length; i++) {
      float[] part = system.unknowns.get(i).of(trial);
      rows.combine(part, 1, part, 1, step[i]);
      if (shortest) {
        rows.choose(part, system.curvature(i), part, Rows.ZEROS);
      }
    }
    limits.project(rows, trial);
  }

  /** 1, or NaN. */
  private float[] isFinite(Row[] parameters) {
    float[] sum = Rows.ZEROS;
    for (Row parameter : parameters) {
      sum = rows.combine(1, sum, 1, rows.combine(0, parameter.real(), 0, parameter.imaginary()));
    }
    return rows.isFinite(sum);
  }

  private void accept(float[] test) {
    for (int p = 0; p < values.length; p++) {
      values[p].set(rows, test, trial[p]);
    }
  }
}
