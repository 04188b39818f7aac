package io.github.bartj.cli.command;

import java.util.List;

/** Runs typical command lines in the working folder, for the JVM's ahead-of-time cache to see. */
final class StartupTraining {
  private static final List<String> LINES =
      List.of(
          "version",
          "phantom -x32 -s4 -k kspace",
          "ecalib -m1 -r16 kspace maps",
          "pics -i2 kspace.cfl maps.cfl image.npy",
          "pics -i2 -l1 -r0.01 kspace maps image",
          "pics -i2 -RT:3:0:0.01 kspace maps image",
          "nlinv -i2 kspace image",
          "traj -r -x32 -y8 trajectory",
          "nufft trajectory maps samples",
          "pics -i2 -t trajectory samples maps image",
          "recon -q --method=sense --iterations=2 kspace image.nii",
          "selftest");

  private StartupTraining() {}

  static void main() {
    int failures = 0;
    for (String line : LINES) {
      failures += Main.run(List.of(line.split(" "))).status() == 0 ? 0 : 1;
    }
    System.exit(failures);
  }
}
