package io.github.bartj.cli;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options of {@code recon} that make OUT a folder of images. */
final class FolderOptions {
  static final List<String> NAMES = List.of("--format", "--sweep");

  @Option(
      names = "--format",
      paramLabel = "EXTENSION",
      description = "If IN is a folder, so is OUT, with images of this kind. The default is nii.")
  @Nullable String format;

  @Option(
      names = "--sweep",
      paramLabel = "OPTION=A,B",
      description = "Make one image in the folder OUT for each value, as in lambda=0.001,0.01.")
  List<String> sweeps = new ArrayList<>();

  boolean applyTo(Path input) {
    boolean namesPair = Files.exists(Path.of(input + ".hdr"));
    return format != null || !sweeps.isEmpty() || (Files.isDirectory(input) && !namesPair);
  }
}
