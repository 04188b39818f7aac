package io.github.bartj.prior;

import io.github.bartj.array.Axis;
import io.github.bartj.array.ComplexArray;
import io.github.bartj.array.Shape;
import io.github.bartj.internal.kernel.BartRandom;
import io.github.bartj.internal.kernel.WaveletFilter;
import io.github.bartj.internal.kernel.WaveletShrinkage;
import io.github.bartj.internal.memory.Rehearsable;
import io.github.bartj.internal.memory.View;
import io.github.bartj.internal.provider.Kernels;
import io.github.bartj.linop.WaveletFamily;

/**
 * The term λ ‖W x‖₁, where W is BART's wavelet transform with mirrored edges. An axis is split
 * until its bands have fewer than 16 points; one that is too short to be halved is left alone.
 * Immutable.
 */
public final class WaveletPrior implements Prior, Rehearsable {
  private final double lambda;
  private final int axes;
  private final int jointAxes;
  private final WaveletFamily family;
  private final boolean cycleSpinning;

  WaveletPrior(double lambda) {
    this(lambda, Axis.mask(Axis.spatial()), 0, WaveletFamily.DAUBECHIES_2, true);
  }

  private WaveletPrior(
      double lambda, int axes, int jointAxes, WaveletFamily family, boolean spinning) {
    this.lambda = lambda;
    this.axes = axes;
    this.jointAxes = jointAxes;
    this.family = family;
    this.cycleSpinning = spinning;
  }

  /** Returns this term with the transform along other axes. */
  public WaveletPrior along(Axis... newAxes) {
    return new WaveletPrior(lambda, Axis.mask(newAxes), jointAxes, family, cycleSpinning);
  }

  /** Returns this term with coefficients shrunk by their joint norm along untransformed axes. */
  public WaveletPrior jointly(Axis... newAxes) {
    return new WaveletPrior(lambda, axes, Axis.mask(newAxes), family, cycleSpinning);
  }

  /** Returns this term with another wavelet. */
  public WaveletPrior family(WaveletFamily newFamily) {
    return new WaveletPrior(lambda, axes, jointAxes, newFamily, cycleSpinning);
  }

  /**
   * Returns this term with or without a shift before each shrinkage, which hides block artefacts.
   * The shifts are pseudo-random, and the same in every reconstruction.
   */
  public WaveletPrior cycleSpinning(boolean on) {
    return new WaveletPrior(lambda, axes, jointAxes, family, on);
  }

  @Override
  public boolean separatesAlong(Axis axis) {
    return ((axes | jointAxes) & Axis.mask(axis)) == 0;
  }

  @Override
  public Proximal plan(ComplexArray example) {
    return new Shrinkage(example);
  }

  private final class Shrinkage extends InPlaceProximal {
    private final int[] shiftRanges = new int[View.AXES];
    private final long[] shifts = new long[View.AXES];
    private final BartRandom sequence = new BartRandom(1);
    private final WaveletShrinkage kernel;

    Shrinkage(ComplexArray example) {
      super(example.shape(), example.device());
      Shape shape = example.shape();
      WaveletFilter filter = WaveletFilter.valueOf(family.name());
      int split = 0;
      for (Axis axis : Axis.fromMask(axes)) {
        long full = shape.size(axis);
        int splits = 0;
        for (long size = full;
            size > 2 && filter.splits(size, full);
            size = filter.bandSize(size)) {
          splits++;
        }
        if (splits > 0) {
          split |= Axis.mask(axis);
          shiftRanges[axis.index()] = cycleSpinning ? (2 << splits) + 1 : 0;
        }
      }
      if ((split & jointAxes) != 0) {
        throw new IllegalArgumentException(
            Axis.fromMask(split & jointAxes)[0].describe() + " is both transformed and joint");
      }
      kernel =
          workspace.own(
              Kernels.primitives(View.of(example))
                  .waveletShrinkage(shape.sizes(), split, jointAxes, filter));
    }

    @Override
    double normWeight() {
      return lambda;
    }

    @Override
    void update(ComplexArray x, double step) {
      View target = View.of(x);
      for (int axis = 0; axis < View.AXES; axis++) {
        shifts[axis] = sequence.next(shiftRanges[axis]) % target.size(axis);
      }
      kernel.apply(target, target, (float) (lambda * step), shifts);
    }
  }
}
