package io.github.bartj.cli.recon;

import io.github.bartj.io.ArrayFiles;
import io.github.bartj.io.ImageHeader;
import io.github.bartj.io.Label;
import java.io.Serializable;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import picocli.CommandLine.Option;

/** The texts that a command writes into an image's header. */
public final class LabelOptions implements Serializable {
  private static final long serialVersionUID = 1;

  @Option(
      names = "--label",
      paramLabel = "NAME=TEXT",
      description =
          "Text for DICOM or MRD, such as description=T1, comment=..., or patient-id=sub-01.")
  ArrayList<String> given = new ArrayList<>();

  /** Returns the labels, or throws if the output cannot hold them. Call it before the work. */
  public Map<Label, String> forOutput(Path output) {
    Map<Label, String> labels = new EnumMap<>(Label.class);
    for (String word : given) {
      requireHolder(output, "--label");
      String[] sides = word.split("=", 2);
      List<String> names = Arrays.stream(Label.values()).map(Label::label).toList();
      if (sides.length < 2 || !names.contains(sides[0])) {
        throw new IllegalArgumentException(
            "--label takes NAME=TEXT, and the names are " + String.join(", ", names));
      }
      if (word.indexOf('\ufffd') >= 0) {
        throw new IllegalArgumentException(
            "--label " + sides[0] + " has bytes that are no text in this locale's encoding");
      }
      labels.put(Label.values()[names.indexOf(sides[0])], sides[1]);
    }
    return ImageHeader.of(null).with(labels).labels();
  }

  static void requireHolder(Path output, String option) {
    if (!ArrayFiles.holdsLabels(output)) {
      throw new IllegalArgumentException(
          option + " is for DICOM and MRD outputs (.dcm, .mrd, .h5), and not for " + output);
    }
  }
}
