package io.github.bartj.raw.route;

import io.github.bartj.internal.parallel.Cancellation;
import java.util.Collections;
import java.util.EnumMap;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.DoubleConsumer;

/** What a run has done: the steps for its summary, and how far it has come. */
public final class Journal {
  private final Map<Stage, String> steps = new EnumMap<>(Stage.class);
  private final DoubleConsumer listener;
  private final Set<String> remarks = new TreeSet<>();
  private Residual residual = Residual.NONE;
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

  /** Adds a piece to the check's line, which covers the whole image. */
  void note(Outcome outcome) {
    residual = residual.plus(outcome.residual());
    remarks.addAll(outcome.remarks());
  }

  public Map<Stage, String> steps() {
    Map<Stage, String> all = new EnumMap<>(steps);
    if (!remarks.isEmpty()) {
      all.computeIfPresent(
          Stage.SOLVE, (_, text) -> text + "; where needed, " + String.join(" and ", remarks));
    }
    if (residual.data().total() > 0) {
      all.put(
          Stage.CHECK,
          String.format(
              Locale.ROOT,
              "the image misses %.1f %% of the samples' norm, %.1f %% without their noise",
              100 * residual.size(),
              100 * residual.misfit()));
    }
    return Collections.unmodifiableMap(all);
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
