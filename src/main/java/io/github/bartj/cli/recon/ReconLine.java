package io.github.bartj.cli.recon;

import io.github.bartj.cli.support.Parsers;
import io.github.bartj.internal.files.CflPair;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.ParseResult;

/** The words that follow {@code recon}. */
@SuppressWarnings("NullAway.Init")
public final class ReconLine {
  /** The options that say nothing of one image. */
  static final List<String> OF_THE_RUN = List.of("--format", "--sweep", "--quiet");

  @Parameters(index = "0", paramLabel = "IN", description = "Twix, MRD, fastMRI or an array.")
  public Path input;

  @Parameters(
      index = "1",
      paramLabel = "OUT",
      description = "The image: .nii, .nii.gz, .dcm, .mrd, .cfl, .npy, .mat, .png or .gif.")
  public Path output;

  @Mixin public ReconOptions options = new ReconOptions();

  @Option(
      names = {"-q", "--quiet"},
      description = "Print no summary and no progress.")
  public boolean quiet;

  @Option(
      names = "--format",
      paramLabel = "EXTENSION",
      description = "If IN is a folder, so is OUT, with images of this kind. The default is nii.")
  public @Nullable String format;

  @Option(
      names = "--sweep",
      paramLabel = "OPTION=A,B",
      description = "Make one image in the folder OUT for each value, as in lambda=0.001,0.01.")
  List<String> sweeps = new ArrayList<>();

  /** Throws {@link IllegalArgumentException} if the words are wrong. */
  public static ParseResult parse(List<String> words) {
    try {
      return Parsers.of(new ReconLine()).parseArgs(words.toArray(new String[0]));
    } catch (ParameterException e) {
      throw new IllegalArgumentException(e.getMessage(), e);
    }
  }

  public static ReconLine of(ParseResult parsed) {
    return (ReconLine) parsed.commandSpec().userObject();
  }

  /** Whether OUT is a folder of images. */
  public boolean makesFolder() {
    return format != null
        || !sweeps.isEmpty()
        || (!CflPair.isStem(input) && ScanSearch.takes(input));
  }
}
