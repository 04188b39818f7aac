package io.github.bartj.cli;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.ParseResult;

/** One combination of swept values: the options of recon, and what they add to an image's name. */
record Variant(List<String> options, String suffix) {
  private static final int MOST_VARIANTS = 10_000;

  static List<Variant> allOf(ParseResult line, List<String> sweeps) {
    List<Variant> variants = List.of(new Variant(sharedOptions(line), ""));
    for (String sweep : sweeps) {
      String[] sides = sweep.replaceFirst("^--", "").split("=", 2);
      String name = sides[0].strip();
      OptionSpec option = line.commandSpec().findOption("--" + name);
      if (sides.length < 2 || option == null || FolderOptions.NAMES.contains("--" + name)) {
        throw new IllegalArgumentException(
            "--sweep takes an option of recon and its values, as in lambda=0.001,0.01, not "
                + sweep);
      }
      List<String> values = Stream.of(sides[1].split(",", -1)).map(String::strip).toList();
      if (values.contains("") || (long) variants.size() * values.size() > MOST_VARIANTS) {
        throw new IllegalArgumentException(
            "--sweep "
                + name
                + " has an empty value, or makes over "
                + MOST_VARIANTS
                + " images of a scan");
      }
      List<Variant> product = new ArrayList<>();
      for (Variant earlier : variants) {
        for (String value : values) {
          List<String> options = new ArrayList<>(earlier.options);
          options.add(word(option, value));
          product.add(
              new Variant(options, earlier.suffix + "_" + name + "-" + value.replace('/', '-')));
        }
      }
      variants = product;
    }
    // A wrong value is one message now, and not a failure for each scan.
    variants.forEach(variant -> new ReconTask("in", "out", variant.options).command());
    return variants;
  }

  private static List<String> sharedOptions(ParseResult line) {
    List<String> words = new ArrayList<>();
    for (OptionSpec option : line.matchedOptionsSet()) {
      String name = option.longestName();
      if (FolderOptions.NAMES.contains(name) || name.equals("--quiet")) {
        continue;
      }
      if (option.arity().max() == 0) {
        words.add(name);
      } else {
        option.originalStringValues().forEach(value -> words.add(word(option, value)));
      }
    }
    return words;
  }

  /** A task may run in another folder. */
  private static String word(OptionSpec option, String value) {
    boolean file = option.type() == Path.class;
    return option.longestName()
        + "="
        + (file ? Path.of(value).toAbsolutePath().normalize() : value);
  }
}
