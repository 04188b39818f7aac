package io.github.bartj.internal.device;

import io.github.bartj.internal.kernel.Primitives;
import io.github.bartj.internal.kernel.Squares;
import io.github.bartj.internal.kernel.WaveletFilter;
import io.github.bartj.internal.kernel.WaveletShrinkage;
import io.github.bartj.internal.memory.Ledger;
import io.github.bartj.internal.memory.View;
import io.github.bartj.internal.memory.Workspace;
import java.util.Arrays;
import java.util.Comparator;
import java.util.function.BiConsumer;
import java.util.stream.IntStream;

/**
 * Puts the primitives into the forms that BART has GPU kernels for. Those are copies and products
 * of any strides, and the other functions on contiguous arrays of one shape. For anything else BART
 * would launch a kernel for each contiguous run, which may be one element.
 */
final class DevicePrimitives implements Primitives {
  /** BART adds the terms of a sum one after the other; more than these are added in pairs. */
  private static final long MOST_SERIAL_TERMS = 64;

  /** Brings numbers whose products vanish, or by its inverse overflow, to where they do not. */
  private static final float RESCALING = 0x1p80f;

  private final DeviceBackend device;
  private final Primitives bart;

  DevicePrimitives(DeviceBackend device, Primitives bart) {
    this.device = device;
    this.bart = bart;
  }

  @Override
  public void copy(View out, View x) {
    bart.copy(out, x);
  }

  @Override
  public void fill(View out, float real, float imaginary) {
    if (out.isContiguous()) {
      bart.fill(out, real, imaginary);
      return;
    }
    try (Workspace owner = new Workspace()) {
      copy(out, scalar(owner, real, imaginary));
    }
  }

  @Override
  public void scale(View out, View x, float real, float imaginary) {
    if (alike(out, x)) {
      bart.scale(out, x, real, imaginary);
      return;
    }
    try (Workspace owner = new Workspace()) {
      multiply(out, x, scalar(owner, real, imaginary), false);
    }
  }

  @Override
  public void combine(View out, float a, View x, float b, View y) {
    if (alike(out, x) && alike(out, y)) {
      bart.combine(out, a, x, b, y);
    } else if (!out.coincides(y)) {
      if (a != 1 || !out.coincides(x)) {
        scale(out, x, a, 0);
      }
      addScaled(out, b, y);
    } else if (out.coincides(x)) {
      scale(out, x, a + b, 0);
    } else {
      combine(out, b, y, a, x);
    }
  }

  @Override
  public void multiply(View out, View x, View y, boolean conjugateY) {
    View[] forwards = inOrderOfOutput(out, x, y);
    bart.multiply(forwards[0], forwards[1], forwards[2], conjugateY);
  }

  @Override
  public void multiplyAdd(View out, View x, View y, boolean conjugateY) {
    long[] sizes = new long[View.AXES];
    Arrays.setAll(sizes, axis -> Math.max(out.size(axis), Math.max(x.size(axis), y.size(axis))));
    int first = 0;
    while (first < View.AXES - 1 && sizes[first] == 1) {
      first++;
    }
    if (out.size(first) == sizes[first]
        && Views.elements(sizes) / out.elements() <= MOST_SERIAL_TERMS) {
      View[] forwards = inOrderOfOutput(out, x, y);
      bart.multiplyAdd(forwards[0], forwards[1], forwards[2], conjugateY);
      return;
    }
    try (Workspace owner = new Workspace()) {
      View terms = Views.allocate(device, owner, sizes);
      multiply(terms, x, y, conjugateY);
      for (int axis = View.AXES - 1; axis >= 0; axis--) {
        while (terms.size(axis) > out.size(axis)) {
          terms = foldInHalf(terms, axis);
        }
      }
      addScaled(out, 1, terms);
    }
  }

  @Override
  public double realDot(View x, View y) {
    try (Workspace owner = new Workspace()) {
      View first = packed(x, owner);
      View second = x.coincides(y) ? first : packed(y, owner);
      double sum = bart.realDot(first, second);
      if (Squares.isSound(sum) || Ledger.skipsWork()) {
        return sum;
      }
      float factor = Double.isFinite(sum) ? RESCALING : 1 / RESCALING;
      View scaled = scaled(first, factor, owner);
      double again = bart.realDot(scaled, x.coincides(y) ? scaled : scaled(second, factor, owner));
      return Double.isFinite(again) ? again / factor / factor : sum;
    }
  }

  @Override
  public void apply(View out, View x, Function function) {
    map(out, x, (to, from) -> bart.apply(to, from, function));
  }

  @Override
  public void relate(View out, View x, View y, Relation relation) {
    try (Workspace owner = new Workspace()) {
      View second =
          alike(out, y) && !out.coincides(y) ? y : Views.allocate(device, owner, out.sizes());
      if (!second.coincides(y)) {
        copy(second, y);
      }
      map(out, x, (to, from) -> bart.relate(to, from, second, relation));
    }
  }

  @Override
  public void softThreshold(View out, View x, float threshold) {
    map(out, x, (to, from) -> bart.softThreshold(to, from, threshold));
  }

  @Override
  public WaveletShrinkage waveletShrinkage(
      long[] sizes, int axes, int jointAxes, WaveletFilter filter) {
    return bart.waveletShrinkage(sizes, axes, jointAxes, filter);
  }

  private void map(View out, View x, BiConsumer<View, View> function) {
    if (alike(out, x)) {
      function.accept(out, x);
      return;
    }
    try (Workspace owner = new Workspace()) {
      View work = out.isContiguous() ? out : Views.allocate(device, owner, out.sizes());
      copy(work, x);
      function.accept(work, work);
      copy(out, work);
    }
  }

  private void addScaled(View out, float factor, View x) {
    try (Workspace owner = new Workspace()) {
      multiplyAdd(out, x, scalar(owner, factor, 0), false);
    }
  }

  /** Adds the upper half to the lower one, and returns what is left to sum. */
  private View foldInHalf(View terms, int axis) {
    long half = terms.size(axis) / 2;
    long rest = terms.size(axis) - half;
    addScaled(Views.range(terms, axis, 0, half), 1, Views.range(terms, axis, rest, half));
    return Views.range(terms, axis, 0, rest);
  }

  private View scalar(Workspace owner, float real, float imaginary) {
    View scalar = Views.allocate(device, owner);
    bart.fill(scalar, real, imaginary);
    return scalar;
  }

  private View scaled(View x, float factor, Workspace owner) {
    View scaled = Views.allocate(device, owner, x.sizes());
    scale(scaled, x, factor, 0);
    return scaled;
  }

  private View packed(View x, Workspace owner) {
    if (x.isContiguous()) {
      return x;
    }
    View packed = Views.allocate(device, owner, x.sizes());
    copy(packed, x);
    return packed;
  }

  private static boolean alike(View out, View x) {
    return out.isContiguous() && x.isContiguous() && out.elements() == x.elements();
  }

  /**
   * Flips and exchanges axes of all operands alike, until the first one's strides are positive and
   * rising. Only then does one of BART's launches cover several axes. Summed axes stay in place.
   */
  private static View[] inOrderOfOutput(View... operands) {
    View out = operands[0];
    if (out.isContiguous()) {
      return operands;
    }
    int[] kept = IntStream.range(0, View.AXES).filter(axis -> out.size(axis) > 1).toArray();
    Integer[] sorted = Arrays.stream(kept).boxed().toArray(Integer[]::new);
    Arrays.sort(sorted, Comparator.comparingLong(axis -> Math.abs(out.stride(axis))));
    View[] ordered = new View[operands.length];
    for (int operand = 0; operand < operands.length; operand++) {
      View view = operands[operand];
      long address = view.address();
      long[] sizes = view.sizes();
      long[] strides = view.strides();
      for (int i = 0; i < kept.length; i++) {
        int axis = sorted[i];
        boolean backwards = out.stride(axis) < 0;
        address += backwards ? (view.size(axis) - 1) * view.stride(axis) : 0;
        sizes[kept[i]] = view.size(axis);
        strides[kept[i]] = backwards ? -view.stride(axis) : view.stride(axis);
      }
      ordered[operand] = new View(view.buffer(), address, sizes, strides);
    }
    return ordered;
  }
}
