package io.github.bartj.cli;

import io.github.bartj.internal.files.PendingFile;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.Serializable;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.CancellationException;

/**
 * One image of a {@link FolderRecon}. It may be sent to any process that sees the same files.
 *
 * @param input the scan's absolute path
 * @param output the image's absolute path
 * @param options those of {@code bartj recon}, each as one word, with absolute paths
 */
public record ReconTask(String input, String output, List<String> options) implements Serializable {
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

  /** Copies the options. */
  public ReconTask {
    options = List.copyOf(options);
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
      StringWriter text = new StringWriter();
      Dispatcher.report(e, new PrintWriter(text));
      message = text.toString().lines().findFirst().orElse("").replaceFirst("^bartj: ", "");
      message = message.replace(input + ": ", "");
    }
    return new Outcome(this, status, (System.nanoTime() - start) * 1e-9, message);
  }

  ReconCommand command() {
    List<String> words = new ArrayList<>(options);
    words.addAll(List.of("--", input, output));
    return (ReconCommand) FolderRecon.parseRecon(words).commandSpec().userObject();
  }

  /** The record is gone while the image changes, so it never vouches for another image. */
  private Status reconstruct() throws IOException {
    Path image = Path.of(output);
    Path record = Path.of(output + ".txt");
    String recipe = recipe();
    if (Files.exists(image)
        && Files.exists(record)
        && Files.readString(record).startsWith(recipe)) {
      return Status.SKIPPED;
    }
    Files.deleteIfExists(record);
    Files.createDirectories(image.getParent());

    PendingFile.writeText(
        record, recipe + command().reconstruct(Path.of(input), image, ProgressBar.hidden()));
    return Status.DONE;
  }

  /** All that the image depends on. A file counts as changed if its size or time is another. */
  private String recipe() throws IOException {
    List<String> lines = new ArrayList<>();
    lines.add("bartj " + OwnCommands.Version.own() + " recon " + String.join(" ", options));
    for (Path file : filesRead()) {
      lines.add(file + ", " + Files.size(file) + " bytes, " + Files.getLastModifiedTime(file));
    }
    return String.join("\n", lines) + "\n\n";
  }

  /** The input and the files that options name, with both halves of BART's pairs. */
  List<Path> filesRead() {
    List<String> names = new ArrayList<>(List.of(input));
    for (String option : options) {
      if (option.matches("(?s)[-\\w]+=/.*")) {
        names.add(option.substring(option.indexOf('=') + 1));
      }
    }
    return names.stream()
        .map(name -> name.replaceFirst("\\.(cfl|hdr)$", ""))
        .flatMap(name -> List.of(name, name + ".cfl", name + ".hdr").stream())
        .map(Path::of)
        .filter(Files::isRegularFile)
        .toList();
  }
}
