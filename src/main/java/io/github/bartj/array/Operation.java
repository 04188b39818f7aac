package io.github.bartj.array;

import io.github.bartj.internal.kernel.Primitives;
import io.github.bartj.internal.memory.View;
import io.github.bartj.internal.provider.Kernels;

/** One primitive, with the checks and the holds that make it safe to run on users' arrays. */
@FunctionalInterface
interface Operation {
  /** The scalars are arguments so that no implementation captures, and no call allocates. */
  double compute(Primitives provider, View out, View x, View y, float a, float b);

  /** Runs an operation that writes each element of the output once. */
  static ComplexArray write(
      ComplexArray out, ComplexArray x, ComplexArray y, double a, double b, Writing operation) {
    x.shape().requireBroadcastsTo(out.shape(), "the input", "the output");
    y.shape().requireBroadcastsTo(out.shape(), "the second input", "the output");
    return update(out, x, y, a, b, operation);
  }

  /** Runs an operation whose shapes the caller has checked. */
  static ComplexArray update(
      ComplexArray out, ComplexArray x, ComplexArray y, double a, double b, Writing operation) {
    if (View.of(out).repeats()) {
      throw new IllegalArgumentException(out + " is a broadcast view and cannot be an output");
    }
    if (clashes(out, x) || clashes(out, y)) {
      try (ComplexArray safeX = clashes(out, x) ? x.copy() : x.share();
          ComplexArray safeY = clashes(out, y) ? y.copy() : y.share()) {
        hold(View.of(out), View.of(safeX), View.of(safeY), a, b, operation);
      }
    } else {
      hold(View.of(out), View.of(x), View.of(y), a, b, operation);
    }
    return out;
  }

  static double hold(View out, View x, View y, double a, double b, Operation operation) {
    out.buffer().requireSameDevice(x.buffer());
    out.buffer().requireSameDevice(y.buffer());
    out.buffer().acquire();
    try {
      x.buffer().acquire();
      try {
        y.buffer().acquire();
        try {
          return operation.compute(Kernels.primitives(out), out, x, y, (float) a, (float) b);
        } finally {
          y.buffer().release();
        }
      } finally {
        x.buffer().release();
      }
    } finally {
      out.buffer().release();
    }
  }

  /** Throws what an operation on these inputs would, before its output is made or cleared. */
  static void requireUsable(ComplexArray x, ComplexArray y) {
    hold(View.of(x), View.of(x), View.of(y), 0, 0, (_, _, _, _, _, _) -> 0);
  }

  static ComplexArray resultOf(ComplexArray x, ComplexArray y) {
    requireUsable(x, y);
    return x.like(x.shape().broadcast(y.shape()));
  }

  static ComplexArray resultOf(ComplexArray x, Shape shape) {
    requireUsable(x, x);
    return x.like(shape);
  }

  /** One number, where x lies. */
  static ComplexArray constant(ComplexArray x, double value) {
    return resultOf(x, Shape.of()).fill(value, 0);
  }

  /** The elements of x, for the caller to close, where writing the output leaves them alone. */
  static ComplexArray apartFrom(ComplexArray out, ComplexArray x) {
    requireUsable(out, x);
    return View.of(out).overlaps(View.of(x)) ? x.copy() : x.share();
  }

  private static boolean clashes(ComplexArray out, ComplexArray in) {
    return View.of(out).overlaps(View.of(in)) && !View.of(out).coincides(View.of(in));
  }

  /** An operation without a scalar result. */
  interface Writing extends Operation {
    void write(Primitives provider, View out, View x, View y, float a, float b);

    @Override
    default double compute(Primitives provider, View out, View x, View y, float a, float b) {
      write(provider, out, x, y, a, b);
      return 0;
    }
  }
}
