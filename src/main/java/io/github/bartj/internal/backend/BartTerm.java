package io.github.bartj.internal.backend;

import static java.lang.foreign.ValueLayout.JAVA_FLOAT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import io.github.bartj.internal.bindings.bartj_h;
import io.github.bartj.internal.memory.Buffer;
import io.github.bartj.internal.memory.Ledger;
import io.github.bartj.internal.memory.View;
import java.lang.foreign.Arena;

/** One of BART's regularisation terms: pairs of a transform and a proximal map. */
public final class BartTerm implements AutoCloseable {
  /** What a part can do, in the core's order. */
  public enum Action {
    FORWARD,
    ADJOINT,
    PROXIMAL
  }

  private final long handle;

  /** It has no bytes, but counts the owners and frees the term after the last. */
  private final Buffer life;

  /** The parameters are those of {@code bartj_term_create}. */
  public BartTerm(String spelling, float[] parameters, long[] sizes) {
    Ledger.requireInEarnest("BART computes the term " + spelling);
    Scratch scratch = Scratch.get();
    long created;
    try (Arena arena = Arena.ofConfined()) {
      created =
          bartj_h.bartj_term_create(
              arena.allocateFrom(spelling),
              arena.allocateFrom(JAVA_FLOAT, parameters),
              arena.allocateFrom(JAVA_LONG, sizes),
              scratch.error);
    }
    if (created == 0) {
      throw new IllegalArgumentException(
          "BART refuses the term " + spelling + " for this image: " + scratch.error.getString(0));
    }
    handle = created;
    life = Buffer.borrow(created, 0, () -> bartj_h.bartj_term_destroy(created));
  }

  public int parts() {
    return bartj_h.bartj_term_parts(handle);
  }

  /** The number of elements that the transforms take. */
  public long unknowns() {
    return bartj_h.bartj_term_elements(handle, -1);
  }

  /** The number of elements that a part's transform gives. */
  public long coefficients(int part) {
    return bartj_h.bartj_term_elements(handle, part);
  }

  /** Returns a further owner, which keeps the term usable until it is closed too. */
  public AutoCloseable share() {
    return life.share();
  }

  /** The caller is an owner, and holds the contiguous arrays. */
  public void apply(int part, Action action, View out, View in, float step) {
    Scratch scratch = Scratch.get();
    scratch.check(
        bartj_h.bartj_term_apply(
            handle, part, action.ordinal(), out.address(), in.address(), step, scratch.error));
  }

  @Override
  public void close() {
    life.close();
  }
}
