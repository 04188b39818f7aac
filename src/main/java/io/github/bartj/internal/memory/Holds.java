package io.github.bartj.internal.memory;

import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;

/** Keeps several buffers until it is closed, after which it can be used again. */
public final class Holds implements AutoCloseable {
  private final List<Buffer> held;

  /** Up to this many holds allocate nothing. */
  public Holds(int capacity) {
    held = new ArrayList<>(capacity);
  }

  /** Throws if the view's buffer is closed. */
  public void add(View view) {
    view.buffer().acquire();
    held.add(view.buffer());
  }

  @Override
  public void close() {
    UncheckedIOException cutShort = null;
    while (!held.isEmpty()) {
      try {
        held.removeLast().release();
      } catch (UncheckedIOException e) {
        cutShort = e;
      }
    }
    if (cutShort != null) {
      throw cutShort;
    }
  }
}
