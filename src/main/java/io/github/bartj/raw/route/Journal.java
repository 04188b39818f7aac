package io.github.bartj.raw.route;

import io.github.bartj.internal.parallel.Cancellation;
import java.util.Collections;
import java.util.EnumMap;
import java.util.Map;
import java.util.function.DoubleConsumer;

/** What a run has done: the steps for its summary, and how far it has come. */
public final class Journal {
  private final Map<Stage, String> steps = new EnumMap<>(Stage.class);
  private final DoubleConsumer listener;
  private double reported;

  /** A stretch of the whole run, whose own progress goes from 0 to 1. */
  public record Span(Journal journal, double from, double length) {
    Span part(double start, double end) {
      return new Span(journal, from + start * length, (end - start) * length);
    }

    public Span share(long index, long count) {
      return part((double) index / (double) count, (double) (index + 1) / (double) count);
    }

    /** Reports progress, and is where a run notices that it was cancelled. */
    public void reach(double fraction) {
      journal.report(from + fraction * length);
    }
  }

  public Journal(DoubleConsumer listener) {
    this.listener = listener;
  }

  public Span all() {
    return new Span(this, 0, 1);
  }

  /** The first piece speaks for the others, except that a second route is named too. */
  public void note(Stage step, String text) {
    steps.merge(
        step,
        text,
        (first, next) ->
            step == Stage.SOLVE && !first.contains(next.substring(0, next.indexOf(' ')))
                ? first + "; elsewhere " + next
                : first);
  }

  public Map<Stage, String> steps() {
    return Collections.unmodifiableMap(steps);
  }

  private void report(double fraction) {
    Cancellation.report("the reconstruction", this::advance, fraction);
  }

  private void advance(double fraction) {
    if (fraction > reported) {
      reported = Math.min(fraction, 1);
      listener.accept(reported);
    }
  }
}
