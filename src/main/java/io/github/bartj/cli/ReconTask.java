package io.github.bartj.cli;

import io.github.bartj.cli.recon.ImageRecord;
import io.github.bartj.cli.recon.ReconOptions;
import io.github.bartj.cli.recon.Variant;
import io.github.bartj.cli.support.Failures;
import io.github.bartj.cli.support.ProgressBar;
import io.github.bartj.raw.reader.ScanFormats;
import java.io.IOException;
import java.io.Serializable;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.CancellationException;
import java.util.stream.Stream;

/** One image of a {@link FolderRecon}. It may be sent to any process that sees the same files. */
public final class ReconTask implements Serializable {
  private static final long serialVersionUID = 1;

  /** How a task ended. */
  public enum Status {
    /** The image was made. */
    DONE,
    /** An earlier run made the image from the same files and options. */
    SKIPPED,
    /** The message says why there is no new image. */
    FAILED
  }

  /** A row of the table of results. */
  public record Outcome(ReconTask task, Status status, double seconds, String message)
      implements Serializable {
    /** Returns a line such as {@code done /images/a.nii}. */
    @Override
    public String toString() {
      String subject = status == Status.FAILED ? task.input + ": " + message : task.output;
      return String.format("%-8s%s", status.name().toLowerCase(Locale.ROOT), subject);
    }
  }

  private final String input;
  private final String output;
  private final ReconOptions options;
  private final String[] words;
  private final String obstacle;

  /** The obstacle is why the input cannot be read, or empty. */
  ReconTask(Path input, Path output, Variant variant, String obstacle) {
    this.obstacle = obstacle;
    this.input = input.toString();
    this.output = output.toString();
    options = variant.options();
    words = variant.words().toArray(new String[0]);
  }

  /** Returns the scan's absolute path. */
  public String input() {
    return input;
  }

  /** Returns the image's absolute path. */
  public String output() {
    return output;
  }

  /** Returns the options as {@code bartj recon} spells them, each as one word. */
  public List<String> options() {
    return List.of(words);
  }

  /**
   * Makes the image unless that is done, and beside it a record named like it plus {@code .txt}. A
   * failure is an outcome and not an exception.
   *
   * @throws CancellationException if this thread is interrupted
   */
  public Outcome run() {
    long start = System.nanoTime();
    Status status = Status.FAILED;
    String message = "";
    try {
      status = reconstruct();
    } catch (CancellationException e) {
      throw e;
    } catch (IOException | RuntimeException | OutOfMemoryError e) {
      if (Thread.currentThread().isInterrupted()) {
        throw new CancellationException("interrupted while reconstructing " + input);
      }
      message = Failures.describe(e).orElseGet(e::toString).lines().findFirst().orElse("");
      message = message.replace(input + ": ", "");
    }
    return new Outcome(this, status, (System.nanoTime() - start) * 1e-9, message);
  }

  private Status reconstruct() throws IOException {
    if (!obstacle.isEmpty()) {
      throw new IOException(obstacle);
    }
    Path image = Path.of(output);
    List<Path> read =
        Stream.concat(ScanFormats.filesOf(Path.of(input)).stream(), options.files().stream())
            .toList();
    ImageRecord record = new ImageRecord(image, options(), read);
    if (record.holds()) {
      return Status.SKIPPED;
    }
    Files.createDirectories(image.getParent());
    record.write(options.reconstruct(Path.of(input), image, ProgressBar.hidden()));
    return Status.DONE;
  }
}
