package io.github.bartj.raw;

import io.github.bartj.internal.memory.Ledger;
import io.github.bartj.raw.Recon.Step;
import java.util.Collections;
import java.util.EnumMap;
import java.util.Map;
import java.util.concurrent.CancellationException;
import java.util.function.DoubleConsumer;

/** What a run has done: the steps for its summary, and how far it has come. */
final class Journal {
  private final Map<Step, String> steps = new EnumMap<>(Step.class);
  private final DoubleConsumer listener;
  private double reported;

  /** A stretch of the whole run, whose own progress goes from 0 to 1. */
  record Span(Journal journal, double from, double length) {
    Span part(double start, double end) {
      return new Span(journal, from + start * length, (end - start) * length);
    }

    Span share(long index, long count) {
      return part((double) index / (double) count, (double) (index + 1) / (double) count);
    }

    /** Reports progress, and is where a run notices that it was cancelled. */
    void reach(double fraction) {
      journal.report(from + fraction * length);
    }
  }

  Journal(DoubleConsumer listener) {
    this.listener = listener;
  }

  Span all() {
    return new Span(this, 0, 1);
  }

  /** The first piece speaks for the others, except that a second route is named too. */
  void note(Step step, String text) {
    steps.merge(
        step,
        text,
        (first, next) ->
            step == Step.SOLVE && !first.contains(next.substring(0, next.indexOf(' ')))
                ? first + "; elsewhere " + next
                : first);
  }

  Map<Step, String> steps() {
    return Collections.unmodifiableMap(steps);
  }

  private void report(double fraction) {
    if (Thread.currentThread().isInterrupted()) {
      throw new CancellationException("the reconstruction was cancelled");
    }
    if (fraction > reported && !Ledger.skipsWork()) {
      reported = Math.min(fraction, 1);
      listener.accept(reported);
    }
  }
}
