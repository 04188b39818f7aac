package io.github.bartj.cli.recon;

import java.io.File;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.ParseResult;

/**
 * One combination of swept values.
 *
 * @param words the options as they were spelled, each as one word, with absolute paths
 * @param suffix what they add to an image's name
 */
public record Variant(ReconOptions options, List<String> words, String suffix) {
  private static final int MOST_VARIANTS = 10_000;

  public static List<Variant> allOf(ParseResult line) {
    List<Variant> variants = List.of(of(sharedOptions(line), ""));
    for (String sweep : ReconLine.of(line).sweeps) {
      String[] sides = sweep.replaceFirst("^--", "").split("=", 2);
      String name = sides[0].strip();
      OptionSpec option = line.commandSpec().findOption("--" + name);
      if (sides.length < 2 || option == null || ReconLine.OF_THE_RUN.contains("--" + name)) {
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
          List<String> options = new ArrayList<>(earlier.words);
          options.add(word(option, value));
          product.add(of(options, earlier.suffix + "_" + name + "-" + value.replace('/', '-')));
        }
      }
      variants = product;
    }
    return variants;
  }

  /** A wrong value is one message now, and not a failure for each scan. */
  private static Variant of(List<String> words, String suffix) {
    List<String> line = Stream.concat(words.stream(), Stream.of("--", "in", "out")).toList();
    return new Variant(ReconLine.of(ReconLine.parse(line)).options, List.copyOf(words), suffix);
  }

  private static List<String> sharedOptions(ParseResult line) {
    List<String> words = new ArrayList<>();
    for (OptionSpec option : line.matchedOptionsSet()) {
      String name = option.longestName();
      if (ReconLine.OF_THE_RUN.contains(name)) {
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
    boolean file = option.type() == File.class;
    return option.longestName()
        + "="
        + (file ? Path.of(value).toAbsolutePath().normalize() : value);
  }
}
