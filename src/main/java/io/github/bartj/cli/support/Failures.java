package io.github.bartj.cli.support;

import io.github.bartj.bart.BartException;
import io.github.bartj.internal.Divergence;
import io.github.bartj.internal.Unsettled;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.UncheckedIOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.NoSuchFileException;
import java.util.Optional;

/** Turns an exception into what the user of the command line reads. */
public final class Failures {
  private static final int STATUS = 1;

  private Failures() {}

  /** Prints a failure as one line, unless it is a defect, and returns the status. */
  public static int report(Throwable failure, PrintWriter err) {
    describe(failure)
        .ifPresentOrElse(text -> err.println("bartj: " + text), () -> failure.printStackTrace(err));
    return STATUS;
  }

  /** The cause in words, or nothing for a defect. */
  public static Optional<String> describe(Throwable failure) {
    return switch (failure) {
      case UncheckedIOException e when e.getCause() != null -> describe(e.getCause());
      case ExceptionInInitializerError e when e.getCause() != null -> describe(e.getCause());
      case NoSuchFileException e -> Optional.of(e.getFile() + ": no such file");
      case AccessDeniedException e -> Optional.of(e.getFile() + ": permission denied");
      case Unsettled e when !e.options().isEmpty() ->
          Optional.of(e.getMessage() + " (--" + String.join(", --", e.options()) + ")");
      case IOException _,
          BartException _,
          Divergence _,
          IllegalArgumentException _,
          IllegalStateException _,
          UnsupportedOperationException _,
          OutOfMemoryError _ ->
          Optional.of(String.valueOf(failure.getMessage()));
      default -> Optional.empty();
    };
  }
}
