package io.github.bartj.internal.provider;

import io.github.bartj.internal.kernel.Primitives;
import io.github.bartj.internal.kernel.Squares;
import io.github.bartj.internal.kernel.Sweep;
import io.github.bartj.internal.memory.Holds;
import io.github.bartj.internal.memory.View;
import io.github.bartj.internal.memory.Viewed;

/** A sweep that hands each step to the array primitives at once. */
final class ComposedSweep implements Sweep {
  private final Holds holds = new Holds(2);

  @Override
  public Sweep set(Viewed out, double weight, Viewed x) {
    try (holds) {
      provider(out, x).scale(View.of(out), View.of(x), (float) weight, 0);
    }
    return this;
  }

  @Override
  public Sweep add(Viewed out, double weight, Viewed x) {
    try (holds) {
      provider(out, x).combine(View.of(out), 1, View.of(out), (float) weight, View.of(x));
    }
    return this;
  }

  @Override
  public double dot(Viewed x, Viewed y) {
    try (holds) {
      double sum = provider(x, y).realDot(View.of(x), View.of(y));
      return Squares.checkedDot(sum, View.of(x), View.of(y));
    }
  }

  @Override
  public void flush() {}

  @Override
  public void close() {}

  private Primitives provider(Viewed first, Viewed second) {
    View.of(first).buffer().requireSameDevice(View.of(second).buffer());
    holds.add(View.of(first));
    holds.add(View.of(second));
    return Kernels.primitives(View.of(first));
  }
}
