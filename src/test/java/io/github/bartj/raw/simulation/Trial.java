package io.github.bartj.raw.simulation;

import io.github.bartj.internal.memory.Workspace;
import io.github.bartj.raw.Recon;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Locale;

/**
 * What became of one simulated scan.
 *
 * @param error of the image, or NaN if the scan was refused
 * @param said the summary, or the refusal
 */
record Trial(Protocol protocol, double error, double zeroFilling, String said) {
  /** A fully sampled scan's image is zero filling's, but for rounding. */
  private static final double ROUNDING = 1e-4;

  static Trial of(Protocol protocol, Path folder) throws IOException {
    try (Workspace owner = new Workspace()) {
      Measurement scan = Measurement.of(protocol, owner);
      double zeroFilling = scan.error(scan.zeroFilled());
      try (Recon.Result result = new Export(scan, owner).recon(folder).run()) {
        return new Trial(protocol, scan.error(result.image()), zeroFilling, result.summary());
      } catch (IllegalArgumentException refusal) {
        return new Trial(protocol, Double.NaN, zeroFilling, String.valueOf(refusal.getMessage()));
      }
    }
  }

  boolean isRefused() {
    return Double.isNaN(error);
  }

  boolean isWrong() {
    return error > Math.min(protocol.bound(), zeroFilling + ROUNDING);
  }

  @Override
  public String toString() {
    return String.format(
        Locale.ROOT,
        "%s: error %.4f, bound %.4f, zero filling %.4f%n%s",
        protocol,
        error,
        protocol.bound(),
        zeroFilling,
        said);
  }
}
