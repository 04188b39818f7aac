package io.github.bartj.internal.simd.wavelet;

import static io.github.bartj.internal.simd.Lanes.BYTES;

import io.github.bartj.internal.kernel.JointThreshold;
import io.github.bartj.internal.kernel.Primitives;
import io.github.bartj.internal.kernel.WaveletFilter;
import io.github.bartj.internal.kernel.WaveletShrinkage;
import io.github.bartj.internal.kernel.WaveletTransforms;
import io.github.bartj.internal.memory.Buffer;
import io.github.bartj.internal.memory.View;
import io.github.bartj.internal.memory.Workspace;
import io.github.bartj.internal.parallel.Pool;
import java.util.Arrays;
import java.util.Objects;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * A wavelet transform as a chain of levels, each of which refines the lowest corner of the last.
 */
public final class VectorWavelet implements WaveletShrinkage, WaveletTransforms.Plan {
  /** Room for what the last row's synthesis reads past its end. */
  private static final int OVERREAD = 4 * BYTES;

  private final Primitives provider;
  private final WaveletFilter filter;
  private final FilterBank bank;
  private final int[] axes;
  private final long[] fullSizes;
  private final int jointAxes;
  private final int workers;
  private final int[] shifts;
  private final Level finest;
  private final Workspace workspace;

  public VectorWavelet(
      Primitives provider,
      long[] sizes,
      int splitAxes,
      int jointAxes,
      WaveletFilter filter,
      boolean mirrored) {
    this.provider = provider;
    this.filter = filter;
    this.jointAxes = jointAxes;
    bank = new FilterBank(filter, mirrored);
    int[] longAxes = IntStream.range(0, sizes.length).filter(axis -> sizes[axis] > 1).toArray();
    axes = longAxes.length > 0 ? longAxes : new int[] {0};
    fullSizes = Arrays.stream(axes).mapToLong(axis -> sizes[axis]).toArray();
    workers = Pool.workersFor(product(fullSizes, 0, axes.length));
    shifts = new int[axes.length];
    try (Workspace owner = new Workspace()) {
      finest = new Level(fullSizes, View.packedStrides(fullSizes), splitAxes, owner);
      workspace = owner.handOver();
    }
  }

  @Override
  public void apply(View out, View in, float threshold, long[] axisShifts) {
    for (int i = 0; i < axes.length; i++) {
      shifts[i] = (int) axisShifts[axes[i]];
    }
    finest.analyse(in.address());
    finest.shrinkAndSynthesise(out.address(), threshold);
  }

  @Override
  public void analyse(View in) {
    finest.analyse(in.address());
  }

  @Override
  public void synthesise(View out) {
    finest.synthesiseAll(out.address());
  }

  @Override
  public View band(int depth, int highAxes) {
    Level level = finest;
    for (int i = 0; i < depth; i++) {
      level = Objects.requireNonNull(level.coarser);
    }
    return level.band(highAxes);
  }

  @Override
  public void close() {
    workspace.close();
  }

  private static long product(long[] sizes, int from, int to) {
    return Arrays.stream(sizes, from, to).reduce(1, Math::multiplyExact);
  }

  private final class Level {
    private final WaveletRows rows;
    private final @Nullable WaveletColumns[] columns = new WaveletColumns[axes.length];
    private final View coefficients;
    private final long[] corner;
    private final long spare;
    private final int steps;
    private final View[] jointRoom;
    private final @Nullable Level coarser;

    Level(long[] sizes, long[] strides, int splitAxes, Workspace owner) {
      rows = new WaveletRows(bank, (splitAxes >> axes[0] & 1) != 0, sizes, strides, workers, owner);
      long[] packed = sizes.clone();
      packed[0] = rows.pitch();
      corner = sizes.clone();
      int splitAgain = 0;
      int columnSteps = 0;
      for (int i = 0; i < axes.length; i++) {
        if ((splitAxes >> axes[i] & 1) != 0) {
          corner[i] = filter.bandSize(sizes[i]);
          splitAgain |= filter.splits(corner[i], fullSizes[i]) ? 1 << axes[i] : 0;
          if (i > 0) {
            long inner = product(packed, 0, i);
            long outer = product(packed, i + 1, axes.length);
            columns[i] = new WaveletColumns(bank, inner, (int) sizes[i], outer, workers, owner);
            packed[i] = 2 * corner[i];
            columnSteps++;
          }
        }
      }
      steps = columnSteps;
      long bytes = product(packed, 0, axes.length) * View.ELEMENT + OVERREAD;
      coefficients = View.packed(owner.own(Buffer.allocate(bytes)), packed);
      spare = steps > 0 ? owner.allocate(bytes) : 0;
      jointRoom =
          jointAxes == 0 ? new View[0] : new View[] {norms(packed, owner), norms(packed, owner)};
      coarser =
          splitAgain == 0 ? null : new Level(corner, View.packedStrides(packed), splitAgain, owner);
    }

    void analyse(long points) {
      int left = steps;
      rows.run(true, points, buffer(left), shift(0));
      for (int i = 1; i < axes.length; i++) {
        WaveletColumns step = columns[i];
        if (step != null) {
          step.run(true, buffer(left), buffer(left - 1), shift(i));
          left--;
        }
      }
      if (coarser != null) {
        coarser.analyse(coefficients.address());
      }
    }

    /** The coarser level then overwrites the corner, so shrinking that too does no harm. */
    void shrinkAndSynthesise(long points, float threshold) {
      if (jointAxes == 0) {
        provider.softThreshold(coefficients, coefficients, threshold);
      } else {
        JointThreshold.apply(
            provider, coefficients, coefficients, threshold, jointRoom[0], jointRoom[1]);
      }
      if (coarser != null) {
        coarser.shrinkAndSynthesise(coefficients.address(), threshold);
      }
      synthesise(points);
    }

    void synthesiseAll(long points) {
      if (coarser != null) {
        coarser.synthesiseAll(coefficients.address());
      }
      synthesise(points);
    }

    View band(int highAxes) {
      long[] sizes = new long[View.AXES];
      long[] strides = new long[View.AXES];
      Arrays.fill(sizes, 1);
      long address = coefficients.address();
      for (int i = 0; i < axes.length; i++) {
        sizes[axes[i]] = corner[i];
        strides[axes[i]] = coefficients.stride(i);
        address += (highAxes >> axes[i] & 1) * (coefficients.size(i) / 2) * coefficients.stride(i);
      }
      return new View(coefficients.buffer(), address, sizes, strides);
    }

    private void synthesise(long points) {
      int done = 0;
      for (int i = axes.length - 1; i > 0; i--) {
        WaveletColumns step = columns[i];
        if (step != null) {
          step.run(false, buffer(done + 1), buffer(done), shift(i));
          done++;
        }
      }
      rows.run(false, points, buffer(done), shift(0));
    }

    /** The steps alternate between two buffers and end in the coefficients. */
    private long buffer(int stepsLeft) {
      return stepsLeft % 2 == 0 ? coefficients.address() : spare;
    }

    @SuppressWarnings("ReferenceEquality")
    private int shift(int axis) {
      return this == finest ? shifts[axis] : 0;
    }

    private View norms(long[] packed, Workspace owner) {
      long[] sizes = packed.clone();
      Arrays.setAll(sizes, i -> (jointAxes >> axes[i] & 1) != 0 ? 1 : packed[i]);
      return View.packed(
          owner.own(Buffer.allocate(product(sizes, 0, sizes.length) * View.ELEMENT)), sizes);
    }
  }
}
