package io.github.bartj.internal;

import java.util.Locale;
import java.util.stream.Stream;

/** What may compute a non-uniform transform. Each is spelled as {@code BARTJ_NUFFT} takes it. */
public enum NufftChoice {
  AUTO,
  FINUFFT,
  BATCHED,
  BART;

  /** Throws with the choices in its message. */
  public static NufftChoice parse(String text) {
    String[] choices = Stream.of(values()).map(NufftChoice::toString).toArray(String[]::new);
    return valueOf(Settings.oneOf(text, choices).toUpperCase(Locale.ROOT));
  }

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }
}
