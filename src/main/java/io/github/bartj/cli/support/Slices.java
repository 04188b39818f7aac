package io.github.bartj.cli.support;

import io.github.bartj.array.Axis;
import io.github.bartj.array.ComplexArray;

/** Lets an estimate cut a command's inputs to their first slice, which shows the fixed cost. */
public final class Slices {
  private static final ScopedValue<Slices> CURRENT = ScopedValue.newInstance();

  private long most = 1;
  private boolean firstOnly;

  /** Returns an input, or only its first slice. */
  public static ComplexArray cut(ComplexArray input, Axis axis) {
    return takesFirstOf(input.size(axis)) ? input.slice(axis, 0) : input;
  }

  /** Whether a command is to take only the first of this many slices. */
  public static boolean takesFirstOf(long count) {
    if (!CURRENT.isBound()) {
      return false;
    }
    Slices slices = CURRENT.get();
    slices.most = Math.max(slices.most, count);
    return slices.firstOnly;
  }

  /** Runs a command on its first slice if the count is 1, and else on all. */
  public void run(long count, Runnable command) {
    firstOnly = count == 1;
    ScopedValue.where(CURRENT, this).run(command);
  }

  /** The most slices that an input has had. */
  public long most() {
    return most;
  }
}
