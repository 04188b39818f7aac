package io.github.bartj.cli.support;

import java.util.Objects;

/** Which bartj this is. */
public final class Release {
  private Release() {}

  public static String version() {
    return Objects.requireNonNullElse(
        Release.class.getPackage().getImplementationVersion(), "(not from its jar)");
  }
}
