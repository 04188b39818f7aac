package io.github.bartj.internal.memory;

/**
 * Facts about an array's values on which a plan rests, so that an estimate needs them too. Each is
 * false unless the values can be read: contiguous, on the host, and not hollow.
 */
public final class Contents {
  private Contents() {}

  public static boolean areZero(Viewed array) {
    return vanish(View.of(array), 0, Float.BYTES);
  }

  public static boolean areReal(Viewed array) {
    return vanish(View.of(array), Float.BYTES, View.ELEMENT);
  }

  private static boolean vanish(View view, long first, long step) {
    if (!view.isContiguous() || !view.buffer().isOnHost() || Ledger.isHollow(view.address())) {
      return false;
    }
    view.buffer().acquire();
    try {
      long at = first;
      long end = view.elements() * View.ELEMENT;
      while (at < end && Raw.getFloat(view.address() + at) == 0) {
        at += step;
      }
      return at >= end;
    } finally {
      view.buffer().release();
    }
  }
}
