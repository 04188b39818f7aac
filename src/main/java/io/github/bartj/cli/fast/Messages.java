package io.github.bartj.cli.fast;

import io.github.bartj.cli.support.ProgressBar;
import java.io.PrintWriter;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** Where one run of a fast path prints its lines and, on a terminal, draws its progress. */
public final class Messages implements AutoCloseable {
  /** A bar appears only after this long without a line, so short runs do not flicker. */
  private static final Duration PATIENCE = Duration.ofMillis(500);

  private final PrintWriter writer;
  private long quietSince = System.nanoTime();
  private @Nullable ProgressBar bar;

  public Messages(PrintWriter writer) {
    this.writer = writer;
  }

  synchronized void line(String text) {
    close();
    writer.append(text).append('\n').flush();
    quietSince = System.nanoTime();
  }

  synchronized void progress(double fraction) {
    if (bar == null && System.nanoTime() - quietSince >= PATIENCE.toNanos()) {
      bar = ProgressBar.on(writer);
    }
    if (bar != null) {
      bar.accept(Math.clamp(fraction, 0, 1));
    }
  }

  /** Takes the bar away. */
  @Override
  public synchronized void close() {
    if (bar != null) {
      bar.close();
      bar = null;
    }
  }
}
