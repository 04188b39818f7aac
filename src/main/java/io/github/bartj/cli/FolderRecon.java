package io.github.bartj.cli;

import io.github.bartj.cli.ReconTask.Outcome;
import io.github.bartj.cli.ReconTask.Status;
import io.github.bartj.cli.recon.ReconLine;
import io.github.bartj.cli.recon.ScanSearch;
import io.github.bartj.cli.recon.Variant;
import io.github.bartj.internal.files.PendingFile;
import io.github.bartj.io.ArrayFiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import picocli.CommandLine.ParseResult;

/**
 * {@code bartj recon FOLDER OUTFOLDER}, as tasks that any scheduler can run.
 *
 * {@snippet :
 * FolderRecon job = FolderRecon.of(List.of("scans", "images", "--sweep", "lambda=0.001,0.01"));
 * job.finish(job.tasks().stream().map(ReconTask::run).toList());
 * }
 */
public final class FolderRecon {
  private final Path outputs;
  private final List<ReconTask> tasks = new ArrayList<>();

  private FolderRecon(ParseResult line) throws IOException {
    ReconLine command = ReconLine.of(line);
    Path input = command.input.toAbsolutePath().normalize();
    outputs = command.output.toAbsolutePath().normalize();
    String extension = extension(Objects.requireNonNullElse(command.format, "nii"));
    List<Variant> variants = Variant.allOf(line);
    boolean single = !ScanSearch.takes(input);
    Path root = single ? Objects.requireNonNull(input.getParent()) : input;
    if (Files.exists(outputs) && (!Files.isDirectory(outputs) || Files.isSameFile(root, outputs))) {
      throw sharedFolder();
    }
    Map<Path, String> obstacles =
        single ? Map.of(input, "") : ScanSearch.below(root, outputs, variants);
    Set<Path> scans = obstacles.keySet();
    // Scans that differ only in their extension keep it.
    Map<String, Long> stems =
        scans.stream().collect(Collectors.groupingBy(ScanSearch::stem, Collectors.counting()));
    for (Path scan : scans) {
      Path named =
          stems.getOrDefault(ScanSearch.stem(scan), 0L) > 1 ? scan : Path.of(ScanSearch.stem(scan));
      for (Variant variant : variants) {
        Path image = outputs.resolve(root.relativize(named) + variant.suffix() + extension);
        tasks.add(new ReconTask(scan, image, variant, obstacles.getOrDefault(scan, "")));
      }
    }
    if (tasks.stream().map(ReconTask::output).distinct().count() < tasks.size()) {
      throw new IllegalArgumentException("two scans or two swept values give one image's name");
    }

    if (tasks.stream().anyMatch(task -> scans.contains(Path.of(task.output())))) {
      throw sharedFolder();
    }
    ArrayFiles.requireWritable(Files.createDirectories(outputs).resolve("image" + extension));
  }

  /**
   * Finds the scans and makes the output folder.
   *
   * @param arguments what follows {@code bartj recon}
   * @throws IllegalArgumentException if they are wrong
   */
  public static FolderRecon of(List<String> arguments) throws IOException {
    return new FolderRecon(ReconLine.parse(arguments));
  }

  /** Returns one task for each scan and each combination of swept values. */
  public List<ReconTask> tasks() {
    return List.copyOf(tasks);
  }

  /**
   * Writes {@code results.csv} into the output folder, and returns a line that counts the outcomes.
   *
   * @throws IOException also if every task failed, once the table is written
   */
  public String finish(List<Outcome> outcomes) throws IOException {
    StringBuilder table = new StringBuilder("input,output,options,status,seconds,message\n");
    for (Outcome row : outcomes) {
      ReconTask task = row.task();
      table.append(
          Stream.of(
                  task.input(),
                  task.output(),
                  String.join(" ", task.options()).replaceAll("(^| )--", "$1"),
                  row.status().name().toLowerCase(Locale.ROOT),
                  String.format(Locale.ROOT, "%.3f", row.seconds()),
                  row.message())
              .map(cell -> '"' + cell.replace("\"", "\"\"") + '"')
              .collect(Collectors.joining(",", "", "\n")));
    }
    Path file = outputs.resolve("results.csv");
    PendingFile.writeText(file, table.toString());
    Function<Status, Long> count =
        status -> outcomes.stream().filter(row -> row.status() == status).count();
    String summary =
        count.apply(Status.DONE)
            + " done, "
            + count.apply(Status.SKIPPED)
            + " skipped, "
            + count.apply(Status.FAILED)
            + " failed: see "
            + file;
    if (count.apply(Status.FAILED) == outcomes.size()) {
      throw new IOException(summary);
    }
    return summary;
  }

  private IOException sharedFolder() {
    return new IOException(outputs + ": the images need a folder other than that of the scans");
  }

  private static String extension(String format) {
    String extension = (format.startsWith(".") ? format : "." + format).toLowerCase(Locale.ROOT);
    if (!ArrayFiles.extensions().contains(extension)) {
      throw new IllegalArgumentException(
          "--format " + format + " is not one of " + String.join(", ", ArrayFiles.extensions()));
    }
    return extension;
  }
}
