package io.github.bartj.internal.backend;

import io.github.bartj.internal.bindings.bartj_error;
import io.github.bartj.internal.bindings.bartj_operands;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;

/** A thread's own native arguments, so that a call into the core allocates nothing. */
final class Scratch {
  private static final ThreadLocal<Scratch> OWN = ThreadLocal.withInitial(Scratch::new);

  final MemorySegment error = bartj_error.allocate(Arena.ofAuto());
  final MemorySegment operands = bartj_operands.allocate(Arena.ofAuto());

  private Scratch() {}

  /** Returns the calling thread's scratch memory, with the core loaded and configured. */
  static Scratch get() {
    Libraries.configure();
    return OWN.get();
  }

  /** Throws the core's message unless the status is 0. */
  void check(int status) {
    if (status != 0) {
      throw new IllegalArgumentException(error.getString(0));
    }
  }
}
