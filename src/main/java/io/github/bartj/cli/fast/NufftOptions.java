package io.github.bartj.cli.fast;

import io.github.bartj.fft.NufftPolicy;
import io.github.bartj.internal.NufftChoice;
import io.github.bartj.internal.Settings;
import java.util.List;
import java.util.OptionalDouble;
import java.util.stream.Stream;

/** The policy that a command line asks for. Embedded BART reads the same options the same way. */
final class NufftOptions {
  /** BART's default. A width counts cells of that grid, so it brings this ratio with it. */
  private static final double BARTS_OVERSAMPLING = 2;

  /** Sub-options that choose between ways to compute the same result. */
  private static final List<String> IMMATERIAL =
      List.of(
          "r",
          "no-toeplitz",
          "P",
          "periodic",
          "lowmem",
          "no-precomp",
          "real-psf",
          "upper-triag-psf",
          "compress-psf",
          "decomposed-psf");

  private OptionalDouble oversampling = OptionalDouble.empty();
  private OptionalDouble width = OptionalDouble.empty();

  private NufftOptions() {}

  /**
   * Reads {@code --nufft-conf}, and the options that were declared as {@code oversampling} and
   * {@code width}.
   */
  static NufftPolicy policy(BartOptions options) throws NotCovered {
    return policy(options, NufftPolicy.getDefault());
  }

  /** As {@link #policy(BartOptions)}, for a command that usually has another policy. */
  static NufftPolicy policy(BartOptions options, NufftPolicy usual) throws NotCovered {
    if (Settings.NUFFT.get() == NufftChoice.BART) {
      throw new NotCovered("BART's gridder was asked for");
    }
    NufftOptions given = new NufftOptions();
    for (BartOptions.Option option : options.given()) {
      switch (option.name()) {
        case "oversampling", "width" -> given.read(option.name() + "=" + option.value());
        case "nufft-conf" -> {
          for (String setting : option.value().split(",", -1)) {
            given.read(setting);
          }
        }
        default -> {}
      }
    }
    return given.appliedTo(usual);
  }

  /** Whether {@code -P} or its like asks BART to wrap the samples beyond the matrix. */
  static boolean isPeriodic(BartOptions options) {
    return options.has("P") || hasSetting(options, "P", "periodic");
  }

  /** Whether BART would solve with a Toeplitz product, unless its command has a switch for that. */
  static boolean isToeplitz(BartOptions options) {
    return !options.has("no-toeplitz") && !hasSetting(options, "r", "no-toeplitz");
  }

  private static boolean hasSetting(BartOptions options, String... names) {
    return options.values("nufft-conf").stream()
        .flatMap(list -> Stream.of(list.split(",", -1)))
        .anyMatch(List.of(names)::contains);
  }

  private void read(String setting) throws NotCovered {
    String value = setting.substring(setting.indexOf('=') + 1);
    switch (setting.substring(0, setting.length() - value.length())) {
      case "o=", "oversampling=" -> oversampling = OptionalDouble.of(BartOptions.parseReal(value));
      case "w=", "width=" -> width = OptionalDouble.of(BartOptions.parseReal(value));
      default -> {
        if (!IMMATERIAL.contains(setting)) {
          throw new NotCovered("the NUFFT option '" + setting + "' is not covered");
        }
      }
    }
  }

  private NufftPolicy appliedTo(NufftPolicy usual) throws NotCovered {
    if (width.orElse(2) < 2) {
      throw new NotCovered("the kernel is narrower than 2 cells");
    }
    try {
      return new NufftPolicy(
          usual.tolerance(),
          oversampling.orElse(width.isPresent() ? BARTS_OVERSAMPLING : usual.oversampling()),
          (int) Math.ceil(width.orElse(usual.kernelWidth())));
    } catch (IllegalArgumentException outOfRange) {
      throw new NotCovered(String.valueOf(outOfRange.getMessage()));
    }
  }
}
