package io.github.bartj.newton;

import io.github.bartj.array.Axis;
import io.github.bartj.array.ComplexArray;
import io.github.bartj.internal.memory.Workspace;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Gathers the results of an {@link Inversion}'s problems along {@link Axis#TIME}. */
public final class Frames {
  private final long count;
  private final Workspace owner;
  private @Nullable ComplexArray all;
  private long next;

  /** Begins so many, in an array that the workspace owns. */
  public Frames(long count, Workspace owner) {
    this.count = count;
    this.owner = owner;
  }

  /** Takes over the next result. */
  public void add(ComplexArray part) {
    try (part) {
      if (all == null) {
        all = owner.own(count == 1 ? part.share() : part.like(part.shape().with(Axis.TIME, count)));
      }
      if (count > 1) {
        all.slice(Axis.TIME, next++).copyFrom(part);
      }
    }
  }

  /** Lends them all. */
  public ComplexArray all() {
    return Objects.requireNonNull(all);
  }
}
