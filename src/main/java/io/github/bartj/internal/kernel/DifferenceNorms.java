package io.github.bartj.internal.kernel;

import java.util.ArrayList;
import java.util.List;

/**
 * A sum of Euclidean norms of finite differences, as data, from which both the fused and the
 * composed form of a prior are made. It acts on <em>components</em> of the image's shape: the image
 * is number 0, and further unknowns follow.
 *
 * @param jointAxes the bit mask of the axes along which each norm is taken too
 */
public record DifferenceNorms(int components, List<Norm> norms, int jointAxes) {
  /** A prior of this form, which the solvers can fuse with their updates. */
  public abstract static class Source {
    protected Source() {}

    /** Describes the prior for images of these sizes. */
    protected abstract DifferenceNorms describe(long[] sizes);
  }

  /** The weight times the sum, over all positions, of the norm of the rows. */
  public record Norm(double weight, List<Row> rows) {}

  /** The factor times the sum of the terms. */
  public record Row(double factor, List<Term> terms) {}

  /** The factor times a component, or times its circular forward difference along an axis. */
  public record Term(double factor, int component, int axis) {
    public static final int NO_AXIS = -1;
  }

  public static DifferenceNorms of(Source prior, long[] sizes) {
    return prior.describe(sizes);
  }

  /**
   * The second-order total generalised variation, with BART's placing of the scales and of the
   * second norm: first ‖s ∇x + v‖ + second Σⱼ ‖sⱼ (∂ⱼv + ∇vⱼ) / 2‖.
   */
  public static DifferenceNorms generalisedVariation(
      int[] axes, double[] scales, double first, double second, int jointAxes) {
    List<Norm> norms = new ArrayList<>();
    List<Row> slopes = new ArrayList<>();
    for (int j = 0; j < axes.length; j++) {
      slopes.add(
          new Row(1, List.of(new Term(scales[j], 0, axes[j]), new Term(1, 1 + j, Term.NO_AXIS))));
      List<Row> strains = new ArrayList<>();
      for (int i = 0; i < axes.length; i++) {
        int low = Math.min(i, j);
        int high = Math.max(i, j);
        Term one = new Term(1, 1 + low, axes[high]);
        strains.add(
            i == j
                ? new Row(scales[j], List.of(one))
                : new Row(scales[j] / 2, List.of(one, new Term(1, 1 + high, axes[low]))));
      }
      norms.add(new Norm(second, strains));
    }
    if (!slopes.isEmpty()) {
      norms.addFirst(new Norm(first, slopes));
    }
    return new DifferenceNorms(1 + axes.length, norms, jointAxes);
  }
}
