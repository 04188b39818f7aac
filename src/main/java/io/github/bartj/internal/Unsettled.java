package io.github.bartj.internal;

import java.util.List;

/**
 * Says that the data leave open what only the caller can settle. The command line adds its flags.
 */
public final class Unsettled extends IllegalArgumentException {
  private static final long serialVersionUID = 1;

  private final String[] options;

  /** The options are named as {@code recon} names them, without dashes. */
  public Unsettled(String message, String... options) {
    super(message);
    this.options = options.clone();
  }

  public List<String> options() {
    return List.of(options);
  }
}
