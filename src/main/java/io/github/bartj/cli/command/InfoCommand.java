package io.github.bartj.cli.command;

import io.github.bartj.cli.recon.InputOptions;
import io.github.bartj.internal.pulseq.Schedule;
import io.github.bartj.internal.pulseq.Sequence;
import io.github.bartj.io.ArrayFiles;
import io.github.bartj.raw.Scan;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/** Describes a file from its headers. */
@Command(
    name = "info",
    description = "Describes a scan, a sequence or an array, but never the patient.")
@SuppressWarnings("NullAway.Init")
final class InfoCommand implements Callable<Integer> {
  @Spec CommandSpec spec;

  @Parameters(paramLabel = "FILE", description = "Any file that bartj reads.")
  Path file;

  @Mixin InputOptions selection = new InputOptions();

  @Override
  public Integer call() throws IOException {
    if (Sequence.recognises(file)) {
      Sequence sequence = Sequence.read(file);
      new Schedule(sequence, sequence.acquisitions()).facts().forEach(this::print);
      return 0;
    }
    Optional<Scan> scan = selection.scan(file);
    if (scan.isPresent()) {
      scan.get().describe().forEach(this::print);
      return 0;
    }
    List<ArrayFiles.Entry> entries =
        selection.variable.isEmpty()
            ? ArrayFiles.list(file)
            : List.of(ArrayFiles.find(file, selection.variable));
    print("format", ArrayFiles.format(file));
    for (ArrayFiles.Entry entry : entries) {
      print(
          "array",
          (entry.name().isEmpty() ? "" : entry.name() + ": ") + entry.shape() + " " + entry.type());
      entry.geometry().ifPresent(geometry -> print("voxels", geometry.toString()));
    }
    return 0;
  }

  private void print(String label, String text) {
    spec.commandLine().getOut().printf("%-12s %s%n", label, text);
  }
}
